"""What a camera hands to the memory."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from latentstream_ros.camera.rigid import Rigid
from latentstream_ros.camera.viewpoint import Viewpoint


class FrameId(NamedTuple):
    """Unique for all time: `run` changes whenever the camera node starts."""

    camera: str
    run: str
    seq: int


@dataclass(frozen=True)
class Pose:
    """Where the robot stood: metres, and an x, y, z, w quaternion, in `frame_id` of `map_id`."""

    frame_id: str
    map_id: str
    position: tuple[float, ...]
    orientation: tuple[float, ...]

    @classmethod
    def of(cls, pose: Any, frame_id: str, map_id: str) -> "Pose":
        """From a `geometry_msgs/Pose`."""
        position = tuple(float(getattr(pose.position, axis)) for axis in "xyz")
        orientation = tuple(float(getattr(pose.orientation, axis)) for axis in "xyzw")
        return cls(frame_id, map_id, position, orientation)

    @property
    def rigid(self) -> Rigid:
        return Rigid(self.position, self.orientation)


@dataclass(frozen=True)
class Keyframe:
    """One sampled frame. A frame too dark to see has no `jpeg`, and only reports that fact."""

    id: FrameId
    stamp: int
    """The image's own header stamp, in nanoseconds."""
    captured: int
    """When it was taken, on the camera node's timeline."""
    jpeg: bytes
    pose: Pose | None = None
    held: range = range(0)
    """From the lowest to the highest `seq` of this camera that its sender can send again."""
    viewpoint: Viewpoint | None = None
    """In the frame and map of `pose`. None without intrinsics, or without tf for the camera."""
    map_id: str | None = None
    """The map that the robot is on, which its sender knows even where it has no pose."""
