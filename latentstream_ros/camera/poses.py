"""Where the robot was at any recent moment, from a pose topic."""

import bisect
import math
from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from latentstream_ros.camera.decode import stamp_of
from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.sampler import capture_time
from latentstream_ros.clock import SECOND

POSE_TYPES = (
    "nav_msgs/msg/Odometry",
    "geometry_msgs/msg/PoseStamped",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
)
_CLOSE = 2 * SECOND
"""Poses further apart than this have a stop between them, not a steady motion."""
_LEAST_STEP = SECOND // 100
_ODOMETRY_SILENCE = 5 * SECOND


class PoseTrack:
    def __init__(self, map_id: str) -> None:
        self._map_id = map_id
        self._poses: deque[tuple[int, Pose]] = deque(maxlen=2048)
        self._streams = False

    def add(self, arrival: int, clock: int, message: Any) -> None:
        """Takes a message that came at `arrival` on the timeline, when the clock read `clock`."""
        inner = getattr(message.pose, "pose", message.pose)
        pose = Pose.of(inner, message.header.frame_id.lstrip("/"), self._map_id)
        if not all(map(math.isfinite, (*pose.position, *pose.orientation))) or not any(
            pose.orientation
        ):
            return
        self._streams = hasattr(message, "twist")
        time = capture_time(arrival, clock - stamp_of(message))
        while self._poses and self._poses[-1][0] >= time:
            self._poses.pop()
        if len(self._poses) > 1 and time - self._poses[-2][0] < _LEAST_STEP:
            self._poses.pop()
        self._poses.append((time, pose))

    def at(self, time: int) -> Pose | None:
        """None before the first pose, and when odometry, which never pauses, has fallen silent."""
        after = bisect.bisect_right(self._poses, time, key=lambda entry: entry[0])
        if after == 0:
            soon = self._poses and self._poses[0][0] - time < _CLOSE // 4
            return self._poses[0][1] if soon else None
        start, pose = self._poses[after - 1]
        if after < len(self._poses):
            end, following = self._poses[after]
            if end - start <= _CLOSE and following.frame_id == pose.frame_id:
                return _between(pose, following, (time - start) / (end - start))
        return None if self._streams and time - start > _ODOMETRY_SILENCE else pose


def _between(a: Pose, b: Pose, share: float) -> Pose:
    position = (1 - share) * np.array(a.position) + share * np.array(b.position)
    # q and -q are the same rotation; take the short way round.
    towards = math.copysign(share, np.dot(a.orientation, b.orientation))
    orientation = (1 - share) * np.array(a.orientation) + towards * np.array(b.orientation)
    orientation /= np.linalg.norm(orientation)
    return replace(a, position=tuple(position.tolist()), orientation=tuple(orientation.tolist()))
