"""Image topics in, keyframes out. Needs no torch, so it can run on the smallest robot."""

import functools
import importlib.util
import time
from collections.abc import Callable, Sequence
from typing import Any

from latentstream_ros import msg
from latentstream_ros.camera.decode import IMAGE_TYPES, BadImageError, Pixels, decode, stamp_of
from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.outbox import Outbox
from latentstream_ros.camera.sampler import Sampler
from latentstream_ros.errors import InputError
from latentstream_ros.nodes.conversions import frame_id_of, to_keyframe
from latentstream_ros.nodes.managed import ManagedNode, read_config, run
from latentstream_ros.nodes.names import PREFIX
from latentstream_ros.nodes.subscription import MatchedSubscription

_TICK = 0.25


class CameraNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("camera")
        self.adopt(read_config([self]), ("camera", "nodes"))
        camera = self.config.camera
        if not camera.image_topic:
            raise InputError("image_topic must name at least one topic")
        if camera.decoder == "cv_bridge" and not importlib.util.find_spec("cv_bridge"):
            raise InputError("decoder is cv_bridge, which is not installed; use builtin")
        self._timeline = self.new_timeline()
        self._outbox = Outbox(camera.outbox_mb * 2**20)
        self._inputs: dict[MatchedSubscription, Sampler] = {}
        for topic in camera.image_topic:
            self._add_camera(topic)
        self._keyframes = self.create_publisher(msg.Keyframe, PREFIX + "keyframes", 10)
        self.create_subscription(msg.KeyframeAck, PREFIX + "keyframe_acks", self._on_ack, 100)
        self._ticks = 0
        self.every(_TICK, self._tick)

    def deactivate(self) -> None:
        for subscription in self._inputs:
            subscription.close()

    def _add_camera(self, topic: str) -> None:
        subscription = MatchedSubscription(
            self, topic, IMAGE_TYPES, lambda parse: self._on_image(sampler, parse)
        )
        sampler = Sampler(subscription.topic, self.config.camera, self._warn)
        if all(other.topic != subscription.topic for other in self._inputs):
            self._inputs[subscription] = sampler

    def _warn(self, message: str) -> None:
        self.get_logger().warning(message, throttle_duration_sec=10)

    def _on_image(self, sampler: Sampler, parse: Callable[[], Any]) -> None:
        load = functools.partial(self._load, parse)
        self._send(sampler.offer(self._timeline.now(), self.clock_reading(), load))

    def _load(self, parse: Callable[[], Any]) -> tuple[Pixels, int]:
        try:
            image = parse()
        except RuntimeError as error:
            raise BadImageError("malformed message", str(error)) from error
        return decode(image, self.config.camera.decoder), stamp_of(image)

    def _send(self, keyframe: Keyframe | None) -> None:
        if keyframe:
            self._outbox.hold(keyframe, time.monotonic_ns())
            self._keyframes.publish(to_keyframe(keyframe, self._timeline.now()))

    def _on_ack(self, ack: msg.KeyframeAck) -> None:
        self._outbox.acknowledge(frame_id_of(ack))

    def _tick(self) -> None:
        self._ticks += 1
        if self.active:
            for subscription, sampler in self._inputs.items():
                subscription.refresh()
                self._send(sampler.flush(self._timeline.now()))
            if self.simulated and not self.clock_reading() and self._ticks % 40 == 12:
                self.get_logger().warning("use_sim_time is set, but nothing publishes /clock")
        if self._ticks % 8 == 0 and self._keyframes.get_subscription_count():
            self._outbox.allow()
        for keyframe in self._outbox.overdue(time.monotonic_ns()):
            self._keyframes.publish(to_keyframe(keyframe, self._timeline.now()))


def _build() -> tuple[Sequence[ManagedNode], Callable[[], bool]]:
    return [CameraNode()], lambda: True


def main() -> None:
    run(_build)
