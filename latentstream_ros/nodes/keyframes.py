"""Between keyframes and the messages that carry them over the tether."""

import array
from typing import Any

from latentstream_ros import msg
from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.nodes.conversions import from_pose, from_time, to_pose, to_time


def to_keyframe(keyframe: Keyframe, now: int) -> msg.Keyframe:
    return msg.Keyframe(
        **keyframe.id._asdict(),
        stamp=to_time(keyframe.stamp),
        captured=keyframe.captured,
        age=now - keyframe.captured,
        jpeg=array.array("B", keyframe.jpeg),
        pose=to_pose(keyframe.pose),
        oldest_held=keyframe.held[0] if keyframe.held else 0,
        newest_held=keyframe.held[-1] if keyframe.held else 0,
    )


def frame_id_of(message: Any) -> FrameId:
    return FrameId(message.camera, message.run, message.seq)


def from_keyframe(message: msg.Keyframe) -> Keyframe:
    stamp, jpeg, pose = from_time(message.stamp), bytes(message.jpeg), from_pose(message.pose)
    held = range(message.oldest_held, message.newest_held + 1) if message.newest_held else range(0)
    return Keyframe(frame_id_of(message), stamp, message.captured, jpeg, pose, held)
