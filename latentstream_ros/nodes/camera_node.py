"""Image topics in, keyframes out. Needs no torch, so it can run on the smallest robot."""

import dataclasses
import functools
import importlib.util
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn

import cv2

from latentstream_ros import msg
from latentstream_ros.camera.decode import IMAGE_TYPES, RAW_TYPE
from latentstream_ros.camera.feed import Feed
from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.losses import Losses
from latentstream_ros.camera.outbox import Outbox
from latentstream_ros.camera.poses import POSE_TYPES
from latentstream_ros.camera.rig import POSE, Rig
from latentstream_ros.camera.rotation import rotations
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.nodes.companions import Companions
from latentstream_ros.nodes.diagnostics import Health, publish_diagnostics
from latentstream_ros.nodes.keyframes import frame_id_of, to_keyframe
from latentstream_ros.nodes.managed import NO_CLOCK, ManagedNode, read_config, run
from latentstream_ros.nodes.names import PREFIX
from latentstream_ros.nodes.subscription import MatchedSubscription

_TICK = 0.25
_GLANCE = 0.02
"""Seconds between looks at tf and depth, while a frame waits for them."""
_SKEWED = 2.0
_BACKLOG = 5
_PATIENCE = 5.0
_REPEAT = 60.0
_REMEDY = (
    "Best effort loses large images: make the camera reliable, use its compressed topic, or start "
    "its driver with FASTDDS_DEFAULT_PROFILES_FILE (before Kilted, FASTRTPS_DEFAULT_PROFILES_FILE) "
    "set to this package's config/fastdds.xml"
)


class CameraNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("camera")
        self.adopt(read_config([self]), ("camera", "nodes"))
        camera = self.config.camera
        if camera.decoder == "cv_bridge" and not importlib.util.find_spec("cv_bridge"):
            raise InputError("decoder is cv_bridge, which is not installed; use builtin")
        self._timeline = self.new_timeline()
        self._outbox = Outbox(camera.outbox_mb * 2**20)
        self._arrivals: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=30))
        self._losses: dict[str, Losses] = defaultdict(Losses)
        self._awaited_since: dict[str, float] = {}
        self._next_complaint: dict[str, float] = defaultdict(float)
        self._cameras = self._subscribe_to_cameras()
        topics = {name: subscription.topic for name, subscription in self._cameras.items()}
        self._companions = Companions(self, self._timeline, topics)
        angles = rotations(camera, topics, _refuse)
        self._rig = Rig(camera, topics, angles, self._warn, self._tell, self._catch_up)
        self.changeable["map_id"] = self._rig.locator.change_map
        self._feeds = {
            name: Feed(subscription.topic, camera.decoder)
            for name, subscription in self._cameras.items()
        }
        self._pose = (
            MatchedSubscription(self, camera.pose_topic, POSE_TYPES, self._on_pose, latched=True)
            if camera.pose_topic
            else None
        )
        self._keyframes = self.create_publisher(msg.Keyframe, PREFIX + "keyframes", 10)
        self.create_subscription(msg.KeyframeAck, PREFIX + "keyframe_acks", self._on_ack, 100)
        self._ticks = 0
        self.every(_TICK, self._tick)
        self._glances = self.every(_GLANCE, self._glance)
        publish_diagnostics(self, self._examine)

    def deactivate(self) -> None:
        for subscription in self._cameras.values():
            subscription.close()
        self._companions.close()

    def _subscribe_to_cameras(self) -> dict[str, MatchedSubscription]:
        topics, names = self.config.camera.image_topic, self.config.camera.camera_names
        if not topics:
            raise InputError("image_topic must name at least one topic")
        if names and not len(set(names)) == len(names) == len(topics):
            raise InputError("camera_names must give one name of its own to each image_topic")
        names = names or tuple(MatchedSubscription.resolve(self, topic) for topic in topics)
        if len(set(names)) < len(names):
            raise InputError("image_topic names a topic twice")
        return {
            name: MatchedSubscription(
                self,
                topic,
                IMAGE_TYPES,
                functools.partial(self._on_image, name),
                on_lost=functools.partial(self._on_lost, name),
            )
            for name, topic in zip(names, topics, strict=True)
        }

    def _warn(self, message: str) -> None:
        self.get_logger().warning(message, throttle_duration_sec=10)

    def _tell(self, message: str) -> None:
        self.get_logger().warning(message)

    def _catch_up(self) -> None:
        self._companions.deliver(self._rig)

    def _glance(self) -> None:
        self._send(self._rig.release(self._timeline.now()))
        if not self._rig.waiting:
            self._glances.cancel()

    def _on_image(self, camera: str, parse: Callable[[], Any]) -> None:
        self._arrivals[camera].append(time.monotonic())
        self._losses[camera].count(time.monotonic(), arrived=1)
        self._awaited_since.pop(camera, None)
        loads = self._feeds[camera].take(parse, raw=self._cameras[camera].type_name == RAW_TYPE)
        if self.awaits_clock:
            self._warn(NO_CLOCK)
            return
        for load in loads:
            self._send(self._rig.offer(camera, self._timeline.now(), self.clock_reading(), load))

    def _on_lost(self, camera: str, count: int) -> None:
        self._losses[camera].count(time.monotonic(), lost=count)

    def _loss_complaint(self, camera: str) -> str:
        """DDS may report no loss while nothing at all arrives, so silence counts too."""
        subscription, now = self._cameras[camera], time.monotonic()
        if subscription.problem or not subscription.best_effort:
            self._awaited_since.pop(camera, None)
            return ""
        complaint = self._losses[camera].complaint(now)
        silence = now - self._awaited_since.setdefault(camera, now)
        patience = self.config.query.stale_after if self._arrivals[camera] else _PATIENCE
        if not complaint and silence > patience:
            complaint = "no frames arrive from its best-effort publisher"
        return complaint and f"{complaint}. {_REMEDY}"

    def _log_losses(self) -> None:
        for camera in self._cameras:
            complaint = self._loss_complaint(camera)
            if complaint and time.monotonic() >= self._next_complaint[camera]:
                self._next_complaint[camera] = time.monotonic() + _REPEAT
                self.get_logger().warning(f"{camera}: {complaint}")

    def _on_pose(self, parse: Callable[[], Any]) -> None:
        self._rig.locator.poses.add(self._timeline.now(), self.clock_reading(), parse())

    def _send(self, keyframes: Iterable[Keyframe]) -> None:
        for keyframe in keyframes:
            self._outbox.hold(keyframe, time.monotonic_ns())
            self._publish(keyframe)
        if self._rig.waiting and self._glances.is_canceled():
            self._glances.reset()

    def _publish(self, keyframe: Keyframe) -> None:
        keyframe = dataclasses.replace(keyframe, held=self._outbox.range_held(keyframe.id.camera))
        self._keyframes.publish(to_keyframe(keyframe, self._timeline.now()))

    def _on_ack(self, ack: msg.KeyframeAck) -> None:
        self._outbox.acknowledge(frame_id_of(ack))

    def _tick(self) -> None:
        self._ticks += 1
        if self.active:
            if self._ticks % 4 == 1:
                self._companions.refresh(self._rig)
            self._companions.deliver(self._rig, only_tf=True)
            for subscription in filter(None, (self._pose, *self._cameras.values())):
                subscription.refresh()
            self._log_losses()
            self._send(self._rig.flush(self._timeline.now()))
        if self._ticks % 8 == 0 and self._keyframes.get_subscription_count():
            self._outbox.allow()
        for keyframe in self._outbox.overdue(time.monotonic_ns()):
            self._publish(keyframe)

    def _examine(self) -> Iterator[Health]:
        yield from map(self._examine_camera, self._cameras)
        waiting = len(self._outbox)
        overdue = waiting > _BACKLOG * len(self._cameras)
        behind = "the memory node is not acknowledging" if overdue else ""
        yield Health(
            "link", {"unacknowledged": waiting, "dropped: outbox full": self._outbox.lost}, behind
        )
        pose, trouble = self._rig.pose, self._rig.troubles.of(POSE)
        if self._pose and not pose:
            trouble = self._pose.problem or trouble or "no pose"
        if pose or trouble:
            values = {"frame": pose and pose.frame_id, "map": self.config.camera.map_id or None}
            yield Health("pose", values, trouble)

    def _examine_camera(self, camera: str) -> Health:
        sampler, arrivals, now = (
            self._rig.samplers[camera],
            self._arrivals[camera],
            time.monotonic(),
        )
        age = now - arrivals[-1] if arrivals else None
        skew = None if sampler.skew is None else sampler.skew / SECOND
        values = {
            "frame rate (Hz)": (len(arrivals) - 1) / (now - arrivals[0])
            if len(arrivals) > 1
            else 0.0,
            "frame age (s)": age,
            "clock skew (s)": skew,
            **{role.value: topic for role, topic in self._rig.optics[camera].topics.items()},
            "dropped: lost on the way": self._losses[camera].total or None,
            **{
                f"dropped: {cause}": count
                for cause, count in (sampler.skips + sampler.faults).items()
            },
        }
        if not self.active:
            return Health(camera, values, "recording is paused")
        if self.awaits_clock:
            return Health(camera, values, error=NO_CLOCK)
        losses = self._loss_complaint(camera)
        if age is None or age > self.config.query.stale_after:
            return Health(
                camera, values, error=self._cameras[camera].problem or losses or "no frames"
            )
        if sampler.fault:
            return Health(camera, values, error=sampler.fault)
        if losses:
            return Health(camera, values, losses)
        if skew is None or abs(skew) > _SKEWED:
            stamps = (
                "are missing or stuck" if skew is None else f"are {skew:.0f} s behind the clock"
            )
            return Health(camera, values, f"stamps {stamps}; arrival time is used")
        return Health(camera, values, self._rig.troubles.of(camera))


def _refuse(message: str) -> NoReturn:
    raise InputError(message)


def _build() -> tuple[Sequence[ManagedNode], Callable[[], bool]]:
    cv2.setNumThreads(1)
    return [CameraNode()], lambda: True


def main() -> None:
    run(_build)
