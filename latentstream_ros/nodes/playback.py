"""Publishing a recording as if it were live cameras, with their tf, calibration and depth."""

import importlib.util
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from latentstream_ros.camera.companions import Role, Source, without_transport
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.nodes.subscription import message_class
from latentstream_ros.replay.shots import Reading, Recording, Shot

_WAIT_FOR_LISTENER = 5.0
_WAIT_FOR_THE_REST = 2.0
_OPENING = 2 * SECOND
_LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_BESIDE = {
    Role.INFO: "camera_info",
    Role.DEPTH: "depth/image_raw",
    Role.DEPTH_INFO: "depth/camera_info",
}


def play(
    recording: Recording,
    rate: float,
    loop: bool,
    rename: str,
    on_progress: Callable[[float], object],
) -> None:
    """Frames keep their topics, unless `rename` gives one, and their stamps."""
    sources = _sources(recording, rename)
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("latentstream_play")
    publishers: dict[str, Any] = {}

    def publisher(item: Shot | Reading, kind: str) -> Any:
        topic = _topic(item, rename)
        if topic not in publishers:
            latched = isinstance(item, Reading) and item.source.role == Role.TF_STATIC
            qos = _LATCHED if latched else 10
            publishers[topic] = node.create_publisher(message_class(kind), topic, qos)
        return publishers[topic]

    try:
        others = [publisher(each, each.record.type) for each in _opening(recording, sources)]
        if first := next(recording.shots(), None):
            _await_listeners([publisher(first, first.message()[0])], _WAIT_FOR_LISTENER)
        _await_listeners(others, _WAIT_FOR_THE_REST)
        while True:
            began = None
            for item in recording.read(sources):
                kind, data = item.message() if isinstance(item, Shot) else item.record.as_ros2()
                seconds = max(0, item.time - recording.start) / SECOND
                began = time.monotonic() - seconds / rate if began is None else began
                time.sleep(max(0, began + seconds / rate - time.monotonic()))
                publisher(item, kind).publish(data)
                on_progress(seconds)
            time.sleep(min(0.5, 1 / rate))
            if not loop:
                return
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


def _sources(recording: Recording, rename: str) -> list[Source]:
    """Several cameras under one name can have no one calibration."""
    if not importlib.util.find_spec("tf2_msgs"):
        return []
    merged = bool(rename) and len(recording.cameras) > 1
    return [each for each in recording.sources(CameraConfig()) if not (merged and each.camera)]


def _opening(recording: Recording, sources: Sequence[Source]) -> Iterator[Reading]:
    """The first messages of those topics, which tell their types."""
    for item in recording.read(sources) if sources else ():
        if item.time > recording.start + _OPENING:
            return
        if isinstance(item, Reading):
            yield item


def _topic(item: Shot | Reading, rename: str) -> str:
    """A renamed camera's calibration and depth move with it, to where they are looked for."""
    if isinstance(item, Shot):
        return rename or item.camera
    if not (rename and item.source.camera):
        return item.source.topic
    return "/".join([*without_transport(rename).split("/")[:-1], _BESIDE[item.source.role]])


def _await_listeners(publishers: Sequence[Any], seconds: float) -> None:
    """Discovery takes a moment, and the first frames should not be lost to it."""
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up and not all(p.get_subscription_count() for p in publishers):
        time.sleep(0.05)
    if publishers:
        time.sleep(0.1)
