"""One serialised message from a bag, and the definitions that parse it."""

import functools
from dataclasses import dataclass
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from latentstream_ros.camera.decode import FFMPEG_TYPE, FOXGLOVE_TYPE
from latentstream_ros.camera.transforms import TF_TYPE
from latentstream_ros.errors import InputError

_FOXGLOVE = "builtin_interfaces/Time timestamp;string frame_id;uint8[] data;string format"
_FFMPEG = (
    "std_msgs/Header header;int32 width;int32 height;string encoding;"
    "uint64 pts;uint8 flags;bool is_bigendian;uint8[] data"
)
_FFMPEG_ROS1 = (
    "std_msgs/Header header;string encoding;uint32 img_width;uint32 img_height;"
    "uint64 pts;uint8 flags;uint8[] data"
)


@functools.cache
def typestore(store: Stores) -> Typestore:
    """The standard messages and the video ones, since many bags hold no definitions."""
    types = get_typestore(store)
    ffmpeg = _FFMPEG_ROS1 if store == Stores.ROS1_NOETIC else _FFMPEG
    for name, fields in ((FOXGLOVE_TYPE, _FOXGLOVE), (FFMPEG_TYPE, ffmpeg)):
        types.register(get_types_from_msg(fields.replace(";", "\n"), name))
    if TF_TYPE not in types.types:
        types.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TF_TYPE))
    return types


@dataclass(frozen=True)
class Record:
    topic: str
    type: str
    time: int
    data: bytes
    ros1: bool

    def parse(self) -> Any:
        try:
            if self.ros1:
                return typestore(Stores.ROS1_NOETIC).deserialize_ros1(self.data, self.type)
            return typestore(Stores.LATEST).deserialize_cdr(self.data, self.type)
        except Exception as error:
            raise InputError(f"{len(self.data)} bytes that are no {self.type}") from error

    def as_ros2(self) -> tuple[str, bytes]:
        """Its type, and the message as ROS 2 serialises it."""
        if self.ros1:
            return self.type, bytes(typestore(Stores.LATEST).ros1_to_cdr(self.data, self.type))
        return self.type, bytes(self.data)
