"""A subscription that takes its type and QoS from whoever publishes."""

import contextlib
import importlib.util
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib import import_module
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from latentstream_ros.camera.decode import IMAGE_TYPES, RAW_TYPE
from latentstream_ros.errors import InputError
from latentstream_ros.nodes.names import PREFIX

_PATIENCE = 3.0
_REPEAT = 30.0
_PACKET_QUEUE = 30
"""A topic that may be video needs a queue, since each packet builds on those before it."""

# Humble has the module under its older name.
_events = import_module(
    "rclpy.event_handler" if importlib.util.find_spec("rclpy.event_handler") else "rclpy.qos_event"
)


def message_class(type_name: str) -> Any:
    package, _, name = type_name.split("/")
    return getattr(import_module(f"{package}.msg"), name)


class MatchedSubscription:
    """Calls back with a function that parses the message, so a skipped one costs next to nothing.

    A reliable subscriber hears nothing from a best-effort publisher, while a best-effort one loses
    most large images. So neither will do for every camera.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        types: Collection[str],
        callback: Callable[[Callable[[], Any]], None],
        *,
        latched: bool = False,
        on_lost: Callable[[int], object] | None = None,
    ) -> None:
        self.topic = self.resolve(node, topic)
        self.problem = ""
        self._node, self._types, self._callback, self._latched = node, types, callback, latched
        self._on_lost = on_lost
        self._subscription: Any = None
        self._matched: tuple[str, bool, bool] | None = None
        self._warn_at = time.monotonic() + _PATIENCE

    @property
    def type_name(self) -> str:
        return self._matched[0] if self._matched else ""

    @property
    def best_effort(self) -> bool:
        return self._matched is not None and not self._matched[1]

    @staticmethod
    def resolve(node: Node, topic: str) -> str:
        try:
            return str(node.resolve_topic_name(topic))
        except Exception as error:
            raise InputError(f"{topic!r} is not a valid topic name") from error

    def refresh(self) -> None:
        """Looks at the graph, and subscribes anew if the publishers have changed."""
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        usable = [each for each in publishers if each.topic_type in self._types]
        self.problem = "" if usable else self._explain(publishers)
        if usable and not importlib.util.find_spec(package := usable[0].topic_type.split("/")[0]):
            self.problem = f"{self.topic} needs the message package {package}; install it"
        if self.problem:
            if time.monotonic() > self._warn_at:
                self._warn_at = time.monotonic() + _REPEAT
                self._node.get_logger().warning(self.problem)
            return
        profiles = [each.qos_profile for each in usable]
        wanted = (
            usable[0].topic_type,
            all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in profiles),
            self._latched
            and self._latches(
                [qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in profiles]
            ),
        )
        if wanted != self._matched:
            self.close()
            self._matched = type_name, reliable, latched = wanted
            kind = message_class(type_name)
            qos = QoSProfile(
                depth=_PACKET_QUEUE if type_name in IMAGE_TYPES and type_name != RAW_TYPE else 1,
                reliability=ReliabilityPolicy.RELIABLE
                if reliable
                else ReliabilityPolicy.BEST_EFFORT,
                durability=DurabilityPolicy.TRANSIENT_LOCAL
                if latched
                else DurabilityPolicy.VOLATILE,
            )
            self._subscription = self._subscribe(kind, qos)

    def _latches(self, publishers_latch: Sequence[bool]) -> bool:
        """A latched subscriber hears nothing from a publisher that is not."""
        return all(publishers_latch)

    def _subscribe(self, kind: Any, qos: QoSProfile) -> Any:
        def on_message(data: bytes) -> None:
            self._callback(lambda: deserialize_message(data, kind))

        if (on_lost := self._on_lost) and self.best_effort:
            events = _events.SubscriptionEventCallbacks(
                message_lost=lambda status: on_lost(status.total_count_change)
            )
            with contextlib.suppress(_events.UnsupportedEventTypeError):
                return self._node.create_subscription(
                    kind, self.topic, on_message, qos, raw=True, event_callbacks=events
                )
        return self._node.create_subscription(kind, self.topic, on_message, qos, raw=True)

    def close(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._matched = None

    def _explain(self, publishers: list[Any]) -> str:
        others = [
            name
            for name, types in self._node.get_topic_names_and_types()
            if set(types) & set(self._types)
            and self._node.count_publishers(name)
            and PREFIX not in name
        ]
        found = f"is of type {publishers[0].topic_type}" if publishers else "has no publisher"
        return f"{self.topic} {found}; topics that would do: {', '.join(others) or 'none'}"


class _Parked(ReentrantCallbackGroup):
    """The executor does not wait on the members of this group."""

    def can_execute(self, entity: Any) -> bool:
        return False


class QueuedSubscription(MatchedSubscription):
    """Leaves the newest messages in the middleware's queue until they are taken.

    Waking rclpy's executor costs far more than parsing a transform, and tf comes at hundreds of
    hertz.
    """

    def __init__(
        self, node: Node, topic: str, types: Collection[str], length: int, latched: bool
    ) -> None:
        super().__init__(node, topic, types, lambda _: None, latched=latched)
        self._length = length
        self._group = _Parked()

    def take(self) -> Iterator[bytes]:
        """The serialised messages, oldest first. A fast publisher cannot keep this going."""
        for _ in range(self._length if self._subscription else 0):
            with self._subscription.handle:
                taken = self._subscription.handle.take_message(self._subscription.msg_type, True)
            if taken is None:
                return
            yield taken[0]

    def _latches(self, publishers_latch: Sequence[bool]) -> bool:
        """One publisher that does not latch must not hide the static transforms of the others."""
        return any(publishers_latch)

    def _subscribe(self, kind: Any, qos: QoSProfile) -> Any:
        qos.depth = self._length
        return self._node.create_subscription(
            kind, self.topic, lambda _: None, qos, raw=True, callback_group=self._group
        )
