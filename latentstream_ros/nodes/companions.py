"""The camera node's subscriptions to tf, calibration and depth."""

from collections.abc import Mapping

from latentstream_ros.camera.calibration import INFO_TYPE
from latentstream_ros.camera.companions import (
    AUTO,
    DEPTH_TYPES,
    NONE,
    Choice,
    Role,
    Source,
    camera_sources,
    choices,
    tf_sources,
)
from latentstream_ros.camera.optics import DEPTHS_KEPT
from latentstream_ros.camera.rig import Rig
from latentstream_ros.camera.transforms import TF_TYPE
from latentstream_ros.clock import Timeline
from latentstream_ros.errors import InputError
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.subscription import MatchedSubscription, QueuedSubscription
from latentstream_ros.replay.record import Record

_QUEUES: Mapping[Role, tuple[tuple[str, ...], int]] = {
    Role.TF: ((TF_TYPE,), 1000),
    Role.TF_STATIC: ((TF_TYPE,), 100),
    Role.INFO: ((INFO_TYPE,), 1),
    Role.DEPTH_INFO: ((INFO_TYPE,), 1),
    Role.DEPTH: (DEPTH_TYPES, DEPTHS_KEPT),
}
"""For each role, the types that it takes, and how many messages may wait."""
_KINDS = {kind for kinds, _ in _QUEUES.values() for kind in kinds}
_LATCHED = (Role.TF_STATIC, Role.INFO, Role.DEPTH_INFO)


class Companions:
    """Finds the topics in the graph, and passes their messages to a rig in batches."""

    def __init__(self, node: ManagedNode, timeline: Timeline, topics: Mapping[str, str]) -> None:
        self._node, self._timeline = node, timeline
        self._choices = {
            camera: Choice(*map(self._resolved, choice))
            for camera, choice in choices(node.config.camera, topics).items()
        }
        self._remapped_tf = [
            Source(self._resolved(name), role)
            for role in (Role.TF, Role.TF_STATIC)
            for name in (role.value, f"/{role.value}")
        ]
        self._subscriptions: dict[Source, QueuedSubscription] = {}

    def refresh(self, rig: Rig) -> None:
        """Follows the publishers as they come and go."""
        sources = self._find(located=rig.pose is not None)
        for source in self._subscriptions.keys() - set(sources):
            self._subscriptions.pop(source).close()
        for source in sources:
            if source not in self._subscriptions:
                self._subscriptions[source] = QueuedSubscription(
                    self._node, source.topic, *_QUEUES[source.role], source.role in _LATCHED
                )
            self._subscriptions[source].refresh()
        rig.use(sources)

    def deliver(self, rig: Rig, *, only_tf: bool = False) -> None:
        """Depth and calibration are needed only for a sampled frame. Until then DDS drops them."""
        arrival, clock = self._timeline.now(), self._node.clock_reading()
        for source, subscription in self._subscriptions.items():
            if only_tf and source.camera:
                continue
            for data in subscription.take():
                # `rosbags` parses a transform several times faster than rclpy, and copies no image.
                record = Record(source.topic, subscription.type_name, arrival, data, ros1=False)
                try:
                    message = record.parse()
                except InputError as error:
                    rig.troubles.tell_once(f"{source.topic} has a malformed message: {error}")
                else:
                    rig.hear(source, arrival, clock, message)

    def close(self) -> None:
        while self._subscriptions:
            self._subscriptions.popitem()[1].close()

    def _find(self, *, located: bool) -> list[Source]:
        types = {
            topic: kinds[0]
            for topic, kinds in self._node.get_topic_names_and_types()
            if kinds and kinds[0] in _KINDS and self._node.count_publishers(topic)
        }
        sources = tf_sources(types, [choice.image for choice in self._choices.values()])
        sources += [source for source in self._remapped_tf if types.get(source.topic) == TF_TYPE]
        # A driver makes depth only while it has a subscriber, and without a pose it has no use.
        tracked = any(source.role == Role.TF for source in sources)
        if located or tracked or self._node.config.camera.pose_topic:
            for camera, choice in self._choices.items():
                sources += camera_sources(camera, choice, types)
        return list(dict.fromkeys(sources))

    def _resolved(self, topic: str) -> str:
        return topic if topic in (AUTO, NONE) else MatchedSubscription.resolve(self._node, topic)
