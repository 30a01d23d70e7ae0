"""What RViz shows. Nothing is drawn unless something subscribes."""

import array
from collections.abc import Iterator

from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from latentstream_ros.live.engine import Engine
from latentstream_ros.messages import Answer
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.markers import answer_markers, name_markers, place_markers
from latentstream_ros.nodes.names import PREFIX
from latentstream_ros.query.caption import captioned


class Display:
    def __init__(self, node: ManagedNode, engine: Engine) -> None:
        self._node, self._engine = node, engine
        self._pictures = node.create_publisher(Image, PREFIX + "evidence", 1)
        self._markers = node.create_publisher(MarkerArray, PREFIX + "markers", 1)
        self._answer: Answer | None = None
        self._sighted: Answer | None = None
        self._viewers = 0
        node.every(1.0, self._refresh)

    def show_answer(self, answer: Answer) -> None:
        self._answer = self._sighted = answer
        if self._pictures.get_subscription_count():
            self._node.call_soon(self._publish_picture)

    def show_sightings(self, found: Answer) -> None:
        self._sighted = found

    def clear(self) -> None:
        self._answer = self._sighted = None

    def _refresh(self) -> None:
        viewers, self._viewers = self._viewers, self._pictures.get_subscription_count()
        if self._viewers > viewers:
            self._publish_picture()
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=list(self._all_markers())))

    def _publish_picture(self) -> None:
        if self._answer:
            sheet = captioned(self._answer)
            message = Image(
                width=sheet.width, height=sheet.height, encoding="rgb8", step=3 * sheet.width
            )
            message.data = array.array("B", sheet.tobytes())
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._pictures.publish(message)

    def _all_markers(self) -> Iterator[Marker]:
        yield Marker(action=Marker.DELETEALL)
        if recorder := self._engine.recorder:
            memory = recorder.memory
            yield from place_markers(memory.snapshot().history, memory.map_id)
            yield from name_markers(memory.names.all(), memory.map_id)
        if self._sighted:
            yield from answer_markers(self._sighted, self._engine.config.camera.map_frame)
