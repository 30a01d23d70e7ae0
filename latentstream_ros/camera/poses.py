"""Where the robot was at any recent moment, from a pose topic."""

import bisect
from collections import deque
from typing import Any

from latentstream_ros.camera.decode import stamp_of
from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.rigid import CLOSE, between
from latentstream_ros.camera.sampler import capture_time
from latentstream_ros.camera.transforms import frame_name
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig

POSE_TYPES = (
    "nav_msgs/msg/Odometry",
    "geometry_msgs/msg/PoseStamped",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
)
_LEAST_STEP = SECOND // 100
_ODOMETRY_SILENCE = 5 * SECOND
_LOST_ODOMETRY = 9999
"""The variance by which odometry says that it is lost. A smaller one may be no more than drift."""


class PoseTrack:
    def __init__(self, config: CameraConfig) -> None:
        self._config = config
        self._poses: deque[tuple[int, Pose | None]] = deque(maxlen=2048)
        """None stands for a message that said that the robot was lost."""
        self._streams = False
        self.child_frame = ""
        """The frame whose pose the topic gives, if it says."""

    @property
    def is_lost(self) -> bool:
        return bool(self._poses) and self._poses[-1][1] is None

    def add(self, arrival: int, clock: int, message: Any) -> None:
        """Takes a message that came at `arrival` on the timeline, when the clock read `clock`."""
        self._streams = hasattr(message, "twist")
        self.child_frame = frame_name(getattr(message, "child_frame_id", ""))
        time = capture_time(arrival, clock - stamp_of(message))
        while self._poses and self._poses[-1][0] >= time:
            self._poses.pop()
        if len(self._poses) > 1 and self._poses[-1][0] - self._poses[-2][0] < _LEAST_STEP:
            self._poses.pop()
        self._poses.append((time, self._read(message)))

    def clear(self) -> None:
        self._poses.clear()

    def is_behind(self, time: int) -> bool:
        """Whether a pose for that time may be on its way: the first, or the next of a stream."""
        if not self._poses:
            return bool(self._config.pose_topic)
        return self._streams and 0 < time - self._poses[-1][0] <= CLOSE

    def at(self, time: int) -> Pose | None:
        """None before the first pose, while lost, and once odometry, which never pauses, is silent.

        Its `map_id` is left empty.
        """
        after = bisect.bisect_right(self._poses, time, key=lambda entry: entry[0])
        if after == 0:
            soon = self._poses and self._poses[0][0] - time < CLOSE // 4
            return self._poses[0][1] if soon else None
        start, pose = self._poses[after - 1]
        if pose and after < len(self._poses):
            end, following = self._poses[after]
            if following and end - start <= CLOSE and following.frame_id == pose.frame_id:
                halfway = between(pose.rigid, following.rigid, time - start, end - start)
                return Pose(pose.frame_id, "", *halfway)
        return None if self._streams and time - start > _ODOMETRY_SILENCE else pose

    def _read(self, message: Any) -> Pose | None:
        inner = getattr(message.pose, "pose", message.pose)
        pose = Pose.of(inner, frame_name(message.header.frame_id), "")
        localised = pose.frame_id == self._config.map_frame
        limit = self._config.max_pose_error**2 if localised else _LOST_ODOMETRY
        # Only x and y tell: a robot on a floor often gives its other axes a huge variance.
        variances = message.pose.covariance[:8:7] if hasattr(message.pose, "covariance") else ()
        return pose if pose.rigid.is_sound and all(each < limit for each in variances) else None
