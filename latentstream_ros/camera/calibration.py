"""What a `CameraInfo` message says of its camera."""

from typing import Any, NamedTuple

from latentstream_ros.camera.transforms import frame_name
from latentstream_ros.camera.viewpoint import Intrinsics
from latentstream_ros.errors import InputError

INFO_TYPE = "sensor_msgs/msg/CameraInfo"


class Calibration(NamedTuple):
    frame: str
    intrinsics: Intrinsics
    aspect: float
    """The width of the picture over its height."""

    @classmethod
    def of(cls, info: Any, *, rectified: bool) -> "Calibration":
        """A `rectified` picture follows the projection matrix, and a raw one the camera matrix."""
        # ROS 1 spells the matrices in capitals.
        k, p = (info.k, info.p) if hasattr(info, "k") else (info.K, info.P)
        projection = (rectified and p[0] > 0) or not k[0]
        fx, fy, cx, cy = (p[0], p[5], p[2], p[6]) if projection else (k[0], k[4], k[2], k[5])
        width, height = info.roi.width or info.width, info.roi.height or info.height
        if width and height:
            # ROS counts from the centre of the first pixel, and shares count from its corner.
            cx, cy = cx + 0.5 - info.roi.x_offset, cy + 0.5 - info.roi.y_offset
            intrinsics = Intrinsics(*map(float, (fx / width, fy / height, cx / width, cy / height)))
            if intrinsics.is_sound:
                return cls(frame_name(info.header.frame_id), intrinsics, width / height)
        raise InputError("its camera_info has no focal length or no size; calibrate the camera")
