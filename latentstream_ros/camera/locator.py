"""Where the robot and its cameras were at a picture's moment, from tf and any pose topic."""

import contextlib
import itertools
from dataclasses import replace

import numpy as np

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.poses import PoseTrack
from latentstream_ros.camera.rigid import Matrix, Rigid
from latentstream_ros.camera.transforms import (
    Moment,
    TransformError,
    TransformTree,
    frame_name,
    is_odometry,
)
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig

_BASES = ("base_link", "base_footprint", "base", "body")
_OPTICAL = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float64)
"""An optical frame (z ahead, y down) within a body's frame (x ahead, z up)."""
_UPRIGHT = 0.7
"""The cosine within which a frame's z axis counts as pointing up."""
_STARTING = SECOND


class Locator:
    def __init__(self, config: CameraConfig) -> None:
        self.tree, self.poses = TransformTree(), PoseTrack(config)
        self._config = config
        self.map_id = config.map_id

    def change_map(self, map_id: str) -> None:
        """A pose that was held from the old map means nothing on the new one."""
        if map_id != self.map_id:
            self.map_id = map_id
            self.poses.clear()

    def is_behind(self, moment: Moment, camera_frame: str, *, expects_tf: bool) -> bool:
        """Whether messages that bear on that moment are likely to be on their way."""
        if self.poses.is_behind(moment.captured):
            return True
        with contextlib.suppress(TransformError):
            if base := self._base(camera_frame):
                fixed = self._fixed_frames(base)
                joined = camera_frame and self.tree.connects(base, camera_frame)
                ends = [*fixed[:1], camera_frame] if joined else fixed[:1]
                if any(self.tree.is_behind(end, base, moment) for end in ends):
                    return True
                if self._config.map_frame in fixed and (joined or not camera_frame):
                    return False
        # The tree's parts come from several publishers, so at first some are missing.
        first = self.tree.first_heard
        return expects_tf and (first is None or moment.captured < first + _STARTING)

    def robot(self, moment: Moment, camera_frame: str) -> tuple[Pose | None, str]:
        """The robot's pose, and if it is no use for a goal, the reason."""
        try:
            pose, trouble = (
                self._from_topic(moment)
                if self._config.pose_topic
                else self._from_tf(moment, camera_frame)
            )
        except TransformError as error:
            pose, trouble = None, str(error)
        if pose is None:
            return None, trouble and f"frames have no pose: {trouble}"
        if trouble:
            trouble = f"poses are in {pose.frame_id}, so goals are impossible: {trouble}"
        return replace(pose, map_id=self.map_id), trouble

    def camera(self, moment: Moment, camera_frame: str, robot: Pose) -> Matrix:
        """The camera's optical pose, in the frame of the robot's."""
        # tf is preferred, since a localiser's topic holds still between its updates.
        with contextlib.suppress(TransformError):
            return self.optical(robot.frame_id, camera_frame, moment)
        base = self.poses.child_frame or self._base(camera_frame)
        if not base:
            raise TransformError(f"tf does not connect {camera_frame} to the robot's base")
        return robot.rigid.matrix() @ self.optical(base, camera_frame, moment)

    def optical(self, outer: str, camera_frame: str, moment: Moment) -> Matrix:
        """A camera's optical frame within `outer`.

        Gazebo labels pictures with the frame of the camera's body. Such a frame is known by its
        z axis, which points up.
        """
        pose = self.tree.lookup(outer, camera_frame, moment)
        if "optical" in camera_frame:
            return pose
        level = self._base(camera_frame) or self.tree.lineage(camera_frame)[-1]
        upright = self.tree.lookup(level, camera_frame, moment)[2, 2] > _UPRIGHT
        return pose @ _OPTICAL if upright else pose

    def _from_topic(self, moment: Moment) -> tuple[Pose | None, str]:
        pose, topic = self.poses.at(moment.captured), self._config.pose_topic
        if pose is None:
            state = "says that the robot is lost" if self.poses.is_lost else "is silent"
            return None, f"{topic} {state}"
        if pose.frame_id == self._config.map_frame:
            return pose, ""
        return pose, (
            f"{topic} is not in map_frame ({self._config.map_frame}), and odometry drifts; "
            "name a localiser's topic, or leave pose_topic empty to use tf"
        )

    def _from_tf(self, moment: Moment, camera_frame: str) -> tuple[Pose | None, str]:
        wanted = self._config.map_frame
        if not (base := self._base(camera_frame)):
            return None, "tf has no frame such as base_link; set base_frame" if self._has_tf else ""
        trouble = (
            f"tf does not connect {base} to map_frame ({wanted}); "
            "start a localiser or SLAM, or set map_frame to a frame that does not drift"
        )
        for fixed in self._fixed_frames(base):
            try:
                pose = self.tree.lookup(fixed, base, moment)
            except TransformError as error:
                trouble = str(error)
                continue
            # A camera that is carried by hand has no base but itself.
            pose = pose @ _OPTICAL.T if "optical" in base else pose
            return Pose(fixed, "", *Rigid.of(pose)), "" if fixed == wanted else trouble
        return None, trouble

    @property
    def _has_tf(self) -> bool:
        """A camera's driver publishes static transforms even where nothing tracks the robot."""
        return self.tree.first_heard is not None

    def _base(self, camera_frame: str) -> str:
        """The robot's own frame. It is empty if tf has none."""
        if self._config.base_frame != "auto":
            return frame_name(self._config.base_frame)
        lineage = self.tree.lineage(camera_frame)
        # Where robots share a tree, only the one that carries the camera will do.
        for frames in (lineage, self.tree.frames):
            for name in _BASES:
                found = [each for each in frames if each.rpartition("/")[2] == name]
                if len(found) == 1 or name in found:
                    return name if name in found else found[0]
            for child, parent in itertools.pairwise(lineage):
                if is_odometry(parent) or parent == self._config.map_frame:
                    return child
        return ""

    def _fixed_frames(self, base: str) -> list[str]:
        """The frames that the robot moves in, the best first."""
        wanted, above = self._config.map_frame, self.tree.lineage(base)[1:]
        frames = [wanted] if self.tree.connects(wanted, base) else []
        frames += [each for each in above if is_odometry(each)]
        return frames or [each for each in above[-1:] if self.tree.moves(each, base)]
