"""The memory and its answers as RViz markers."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.index import History
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer
from latentstream_ros.nodes.conversions import to_pose
from latentstream_ros.query.plan_summary import title

_PLACE_SIZE = 0.25
_MOST_PLACES = 5000
_LEAST_DIAMETER = 0.2
_LABEL_HEIGHT = 0.4
_BLUE, _ORANGE, _GREEN = (0.3, 0.6, 1.0), (1.0, 0.5, 0.0), (0.1, 0.8, 0.3)
_WHITE, _YELLOW = (1.0, 1.0, 1.0), (1.0, 0.9, 0.2)


def place_markers(history: History, current_map: str) -> Iterator[Marker]:
    """A dot wherever the robot has stood."""
    for number, (frame_id, map_id) in enumerate(history.maps):
        if map_id == current_map:
            cells = (history.in_map(frame_id, map_id).places / _PLACE_SIZE).round()
            cells = np.unique(cells[:, 0] + 1j * cells[:, 1]) * _PLACE_SIZE
            marker = _marker("places", number, frame_id, Marker.SPHERE_LIST, [0.15] * 3, _BLUE)
            shown = cells[:: 1 + len(cells) // _MOST_PLACES].tolist()
            marker.points = [Point(x=cell.real, y=cell.imag) for cell in shown]
            yield marker


def answer_markers(answer: Answer, map_frame: str) -> Iterator[Marker]:
    """An arrow for each view and for the goal, and a ball as wide as the doubt for each thing."""
    text = title(answer.question, answer.plan)[:60]
    for number, item in enumerate(answer.evidence):
        if item.pose:
            yield _arrow("sightings", number, item.pose, _ORANGE)
        if item.position:
            size = [max(_LEAST_DIAMETER, 2 * item.uncertainty)] * 3
            ball = _marker("things", number, map_frame, Marker.SPHERE, size, _ORANGE)
            ball.pose.position, ball.color.a = _point(item.position), 0.6
            yield ball
            yield _label("labels", number, map_frame, item.position, text, _WHITE)
        elif item.pose:
            yield _label("labels", number, item.pose.frame_id, item.pose.position, text, _WHITE)
    if answer.goal:
        yield _arrow("goal", 0, answer.goal, _GREEN)


def name_markers(names: Iterable[Name], current_map: str) -> Iterator[Marker]:
    """Each name at its thing or, where that is not known, at the spot from which it was given."""
    for number, name in enumerate(names):
        if name.pose and name.pose.map_id == current_map:
            position = name.position or name.pose.position
            yield _label("names", number, name.pose.frame_id, position, name.name, _YELLOW)


def _arrow(group: str, number: int, pose: Pose, colour: Sequence[float]) -> Marker:
    arrow = _marker(group, number, pose.frame_id, Marker.ARROW, (0.6, 0.1, 0.1), colour)
    arrow.pose = to_pose(pose).pose
    return arrow


def _label(
    group: str,
    number: int,
    frame_id: str,
    position: Sequence[float],
    text: str,
    colour: Sequence[float],
) -> Marker:
    label = _marker(group, number, frame_id, Marker.TEXT_VIEW_FACING, (0.0, 0.0, 0.2), colour)
    label.text, label.pose.position = text, _point(position)
    label.pose.position.z += _LABEL_HEIGHT
    return label


def _point(position: Sequence[float]) -> Point:
    return Point(**dict(zip("xyz", map(float, position), strict=True)))


def _marker(
    group: str,
    number: int,
    frame_id: str,
    kind: int,
    size: Sequence[float],
    colour: Sequence[float],
) -> Marker:
    scale = Vector3(**dict(zip("xyz", map(float, size), strict=True)))
    marker = Marker(ns=group, id=number, type=kind, scale=scale)
    marker.color = ColorRGBA(a=1.0, **dict(zip("rgb", colour, strict=True)))
    marker.header.frame_id = frame_id
    return marker
