"""From a box in a picture to a spot in the map, and from a spot to a pose that faces it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box, Spot
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.sighting import Sighting

GONE = -3.0
"""Log-odds below which a thing is not at a spot that is plainly in view."""
_MIDDLE = np.stack(np.meshgrid(*[np.linspace(0.25, 0.75, 7)] * 2), -1).reshape(-1, 2)
"""Points over the middle of a box, which is the part least likely to be background."""
_ERROR, _ERROR_PER_METRE = 0.15, 0.05
_FOREGROUND, _THICKNESS = 0.2, 0.6
"""A thing covers at least that share of those points, and is up to that many metres deep."""
_LEAST_PARALLAX = math.radians(10)
_FACING = math.radians(25)
_GOOD_DISTANCE = 1.0
_MARGIN = 0.15
"""The share of a picture, on each side, in which a thing is not plainly in view."""
_TRIES = 12


def is_navigable(inquiry: Inquiry, pose: Pose | None) -> bool:
    return pose is not None and (pose.frame_id, pose.map_id) == _current_map(inquiry)


def mapped(inquiry: Inquiry, history: History) -> History:
    return history.in_map(*_current_map(inquiry))


def spot_of(frames: Sequence[Frame]) -> Spot | None:
    """From a few boxed views of one thing: the most central of their spots, or where they cross."""
    spots = [spot for spot in map(_spot_by_depth, frames) if spot]
    if not spots:
        return _spot_by_bearings(frames)
    positions = [spot.position for spot in spots]
    apart = cdist(positions, positions)
    central = int(apart.sum(1).argmin())
    scatter = float(np.median(apart[central]))
    return spots[central]._replace(uncertainty=math.hypot(spots[central].uncertainty, scatter))


def is_same_object(first: Spot, second: Spot) -> bool:
    reach = first.radius + second.radius + math.hypot(first.uncertainty, second.uncertainty)
    return math.dist(first.position, second.position) < reach


def one_for_each_object(sightings: Iterable[Sighting]) -> Iterable[Sighting]:
    """Leaves out each sighting at the spot of an earlier one."""
    spots: list[Spot] = []
    for sighting in sightings:
        spot = sighting.frame.spot
        if not (spot and any(is_same_object(spot, known) for known in spots)):
            spots += [spot] if spot else []
            yield sighting


def bearing_from(pose: Pose, position: Sequence[float]) -> float:
    """In radians to the left of straight ahead."""
    heading = Rotation.from_quat(pose.orientation).as_euler("ZYX")[0]
    return float(_bearings(np.array([[*pose.position[:2], heading]]), position)[0])


def goal_for(inquiry: Inquiry, frame: Frame) -> Pose | None:
    """A pose that the robot held, with the thing close ahead and in plain view.

    If it never faced the thing, it is where it stood when it saw it, turned to face it.
    """
    pose, spot = frame.pose, frame.spot
    if not (pose and is_navigable(inquiry, pose)):
        return None
    if not (spot and frame.box):
        return pose  # There is no one thing to face, as at a named place.
    history = mapped(inquiry, inquiry.snapshot.history)
    turns = np.abs(_bearings(np.column_stack([history.places, history.headings]), spot.position))
    distances = np.hypot(*(history.places - spot.position[:2]).T)
    costs = np.abs(distances - _GOOD_DISTANCE - spot.radius) + turns
    facing = np.flatnonzero(turns < _FACING)
    for held in inquiry.frames(history[facing[np.argsort(costs[facing])[:_TRIES]]]):
        # Without depth, a pose on the other side of a wall would do as well as any.
        if held.id == frame.id or _shows(held, spot):
            return held.pose
    turn = Rotation.from_euler("z", bearing_from(pose, spot.position))
    return replace(pose, orientation=tuple((turn * Rotation.from_quat(pose.orientation)).as_quat()))


def later_views(inquiry: Inquiry, sighting: Sighting) -> list[Frame]:
    """The newest few frames after the sighting that show its spot, from no further away."""
    spot, viewpoint = sighting.frame.spot, sighting.frame.viewpoint
    if not (spot and viewpoint and sighting.frame.box):
        return []
    later = mapped(inquiry, inquiry.history).between(sighting.last.time + 1, None)
    reach = math.dist(viewpoint.origin[:2], spot.position[:2]) + spot.uncertainty
    near = np.hypot(*(later.gazes[:, :2] - spot.position[:2]).T) <= reach
    facing = np.abs(_bearings(later.gazes, spot.position)) < _FACING
    candidates = inquiry.frames(later[near & facing][: -_TRIES - 1 : -1])
    shown = [frame for frame in candidates if _shows(frame, spot)][:3]
    # One frame may be blurred.
    return shown if len(shown) > 1 else []


def _current_map(inquiry: Inquiry) -> tuple[str, str]:
    return inquiry.config.camera.map_frame, inquiry.memory.map_id


def _bearings(poses: Floats, position: Sequence[float]) -> Floats:
    """From each of (poses, 3): x, y and heading."""
    angles = np.arctan2(position[1] - poses[:, 1], position[0] - poses[:, 0]) - poses[:, 2]
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def _shows(frame: Frame, spot: Spot) -> bool:
    """Whether the spot is well inside the picture, and depth shows that nothing hides it."""
    if not frame.viewpoint:
        return False
    where, depth = frame.viewpoint.project(np.array([spot.position]))
    if not (depth[0] > 0 and (np.abs(where - 0.5) < 0.5 - _MARGIN).all()):
        return False
    return bool(frame.viewpoint.depth_at(where)[0] > depth[0] - spot.radius - spot.uncertainty)


def _in_box(box: Box, shares: Floats) -> Floats:
    return np.asarray(box[:2] + shares * np.subtract(box[2:], box[:2]))


def _spot_by_depth(frame: Frame) -> Spot | None:
    if not (frame.viewpoint and frame.box):
        return None
    points = frame.viewpoint.points(_in_box(frame.box, _MIDDLE))
    points = points[np.isfinite(points).all(1)]
    if len(points) < len(_MIDDLE) / 4:
        return None
    # A thing stands in front of its background, which may fill most of a loose box.
    ranges = np.linalg.norm(points - frame.viewpoint.origin, axis=1)
    position = np.median(points[ranges <= np.quantile(ranges, _FOREGROUND) + _THICKNESS], 0)
    distance = math.dist(position, frame.viewpoint.origin)
    return _spot(frame, position, _ERROR + _ERROR_PER_METRE * distance)


def _spot_by_bearings(frames: Sequence[Frame]) -> Spot | None:
    """The point nearest to all lines of sight, if they are far enough from parallel."""
    sights = [(f.viewpoint, f.box, f) for f in frames if f.viewpoint and f.box]
    if len(sights) < 2:
        return None
    origins = np.array([viewpoint.origin for viewpoint, _, _ in sights])
    middle = np.array([[0.5, 0.5]])
    rays = np.vstack([viewpoint.rays(_in_box(box, middle)) for viewpoint, box, _ in sights])
    parallax = math.acos(min(1.0, float((rays @ rays.T).min())))
    if parallax < _LEAST_PARALLAX:
        return None
    across = np.eye(3) - rays[:, :, None] * rays[:, None]
    position = np.linalg.lstsq(across.sum(0), np.einsum("nij,nj->i", across, origins), None)[0]
    along = ((position - origins) * rays).sum(1)
    missed = float(np.linalg.norm(position - origins - along[:, None] * rays, axis=1).max())
    baseline = float(cdist(origins, origins).max())
    if along.min() < _ERROR or missed > baseline / 4:
        return None  # The robot only turned, or the views are of different things.
    error = _ERROR + (missed + _ERROR_PER_METRE * along.mean()) / math.sin(min(parallax, 1.5))
    return _spot(sights[0][2], position, error)


def _spot(frame: Frame, position: Floats, uncertainty: float) -> Spot:
    assert frame.viewpoint and frame.box
    first, second = frame.viewpoint.rays(_in_box(frame.box, np.array([[0, 0.5], [1, 0.5]])))
    radius = math.dist(first, second) * math.dist(position, frame.viewpoint.origin) / 2
    return Spot(tuple(position.tolist()), float(uncertainty), radius)
