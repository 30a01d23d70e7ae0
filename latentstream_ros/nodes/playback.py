"""Publishing a recording as if it were live cameras."""

import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions

from latentstream_ros.clock import SECOND
from latentstream_ros.nodes.subscription import message_class
from latentstream_ros.replay.recording import Recording

_WAIT_FOR_LISTENER = 5.0


def play(
    recording: Recording,
    rate: float,
    loop: bool,
    rename: str,
    on_progress: Callable[[float], object],
) -> None:
    """Frames keep their topics, unless `rename` gives one, and their stamps."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("latentstream_play")
    publishers: dict[str, Any] = {}
    try:
        while True:
            began = time.monotonic()
            for shot in recording.shots():
                kind, data = shot.message()
                topic = rename or shot.camera
                if not publishers:
                    publishers[topic] = node.create_publisher(message_class(kind), topic, 10)
                    _await_listener(publishers[topic])
                    began = time.monotonic() - (shot.time - recording.start) / SECOND / rate
                elif topic not in publishers:
                    publishers[topic] = node.create_publisher(message_class(kind), topic, 10)
                seconds = (shot.time - recording.start) / SECOND
                time.sleep(max(0, began + seconds / rate - time.monotonic()))
                publishers[topic].publish(data)
                on_progress(seconds)
            time.sleep(min(0.5, 1 / rate))
            if not loop:
                return
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


def _await_listener(publisher: Any) -> None:
    """Discovery takes a moment, and the first frames should not be lost to it."""
    give_up = time.monotonic() + _WAIT_FOR_LISTENER
    while not publisher.get_subscription_count() and time.monotonic() < give_up:
        time.sleep(0.05)
    time.sleep(0.1)
