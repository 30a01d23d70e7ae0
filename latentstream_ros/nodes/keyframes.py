"""Between keyframes and the messages that carry them over the tether."""

import array
import logging
from typing import Any

from latentstream_ros import msg
from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.camera.viewpoint import Viewpoint
from latentstream_ros.errors import InputError
from latentstream_ros.nodes.conversions import from_pose, from_time, to_pose, to_time

_log = logging.getLogger(__name__)


def to_keyframe(keyframe: Keyframe, now: int) -> msg.Keyframe:
    pose, viewpoint = to_pose(keyframe.pose), keyframe.viewpoint
    pose.map_id = pose.map_id or keyframe.map_id or ""
    return msg.Keyframe(
        **keyframe.id._asdict(),
        stamp=to_time(keyframe.stamp),
        captured=keyframe.captured,
        age=now - keyframe.captured,
        jpeg=array.array("B", keyframe.jpeg),
        pose=pose,
        viewpoint=array.array("B", viewpoint.to_bytes() if viewpoint else b""),
        oldest_held=keyframe.held[0] if keyframe.held else 0,
        newest_held=keyframe.held[-1] if keyframe.held else 0,
    )


def frame_id_of(message: Any) -> FrameId:
    return FrameId(message.camera, message.run, message.seq)


def from_keyframe(message: msg.Keyframe) -> Keyframe:
    stamp, jpeg, pose = from_time(message.stamp), bytes(message.jpeg), from_pose(message.pose)
    held = range(message.oldest_held, message.newest_held + 1) if message.newest_held else range(0)
    place = _viewpoint_of(message), message.pose.map_id
    return Keyframe(frame_id_of(message), stamp, message.captured, jpeg, pose, held, *place)


def _viewpoint_of(message: msg.Keyframe) -> Viewpoint | None:
    """A frame is worth keeping without it, and one that was refused would be sent for ever."""
    try:
        return Viewpoint.from_bytes(bytes(message.viewpoint)) if message.viewpoint else None
    except InputError as error:
        _log.warning("a keyframe of %s loses its viewpoint: %s", message.camera, error)
        return None
