"""What RViz shows. Nothing is drawn unless something subscribes."""

import array
from collections.abc import Iterator

import numpy as np
from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from latentstream_ros.live.engine import Engine
from latentstream_ros.messages import Answer
from latentstream_ros.nodes.conversions import to_pose
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.names import PREFIX
from latentstream_ros.query.caption import captioned

_PLACE_SIZE = 0.25
_MOST_PLACES = 5000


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
            markers = [Marker(action=Marker.DELETEALL), *self._places(), *self._sightings()]
            self._markers.publish(MarkerArray(markers=markers))

    def _publish_picture(self) -> None:
        if self._answer:
            sheet = captioned(self._answer)
            message = Image(
                width=sheet.width, height=sheet.height, encoding="rgb8", step=3 * sheet.width
            )
            message.data = array.array("B", sheet.tobytes())
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._pictures.publish(message)

    def _places(self) -> Iterator[Marker]:
        if not (recorder := self._engine.recorder):
            return
        history = recorder.memory.snapshot().history
        for number, (frame_id, map_id) in enumerate(history.maps):
            if map_id == recorder.memory.map_id:
                cells = (history.in_map(frame_id, map_id).places / _PLACE_SIZE).round()
                cells = np.unique(cells[:, 0] + 1j * cells[:, 1]) * _PLACE_SIZE
                marker = _marker(
                    "places",
                    number,
                    frame_id,
                    Marker.SPHERE_LIST,
                    (0.15, 0.15, 0.15),
                    (0.3, 0.6, 1.0),
                )
                shown = cells[:: 1 + len(cells) // _MOST_PLACES].tolist()
                marker.points = [Point(x=cell.real, y=cell.imag) for cell in shown]
                yield marker

    def _sightings(self) -> Iterator[Marker]:
        if not self._sighted:
            return
        for number, item in enumerate(self._sighted.evidence):
            if pose := item.pose:
                arrow = _marker(
                    "sightings",
                    number,
                    pose.frame_id,
                    Marker.ARROW,
                    (0.6, 0.1, 0.1),
                    (1.0, 0.5, 0.0),
                )
                label = _marker(
                    "labels",
                    number,
                    pose.frame_id,
                    Marker.TEXT_VIEW_FACING,
                    (0.0, 0.0, 0.2),
                    (1.0, 1.0, 1.0),
                )
                arrow.pose, label.pose = to_pose(pose).pose, to_pose(pose).pose
                label.pose.position.z += 0.4
                label.text = self._sighted.question[:60]
                yield from (arrow, label)


def _marker(
    group: str,
    number: int,
    frame_id: str,
    kind: int,
    size: tuple[float, ...],
    colour: tuple[float, ...],
) -> Marker:
    marker = Marker(
        ns=group, id=number, type=kind, scale=Vector3(**dict(zip("xyz", size, strict=True)))
    )
    marker.color = ColorRGBA(a=1.0, **dict(zip("rgb", colour, strict=True)))
    marker.header.frame_id = frame_id
    return marker
