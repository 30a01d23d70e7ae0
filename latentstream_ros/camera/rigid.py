"""Rigid motions: as a position and a quaternion, and as the 4 x 4 matrix that composes them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from latentstream_ros.clock import SECOND

Matrix = NDArray[np.float64]

CLOSE = 2 * SECOND
"""Poses further apart in time than this have a stop between them, not a steady motion."""
_LEAST_JUMP = 0.5
"""In metres or radians. A smaller step is never taken for a relocalisation."""
_TOP_SPEED = 3.0
"""In metres or radians a second."""
_FARTHEST = 1e8
"""Metres. A UTM coordinate is less."""


class Rigid(NamedTuple):
    """One frame within another: metres, and an x, y, z, w quaternion."""

    position: tuple[float, ...]
    orientation: tuple[float, ...]

    @classmethod
    def of(cls, matrix: Matrix) -> "Rigid":
        orientation = Rotation.from_matrix(matrix[:3, :3]).as_quat(canonical=True)
        return cls(tuple(matrix[:3, 3].tolist()), tuple(orientation.tolist()))

    @property
    def is_sound(self) -> bool:
        """Whether its numbers are finite, and its quaternion stands for a rotation."""
        return math.hypot(*self.position) < _FARTHEST and 0.1 < math.hypot(*self.orientation) < 10

    def matrix(self) -> Matrix:
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(self.orientation).as_matrix()
        matrix[:3, 3] = self.position
        return matrix


def moved(matrix: Matrix, points: NDArray[Any]) -> Matrix:
    """(n, 3) points of the inner frame, in the outer one."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def between(first: Rigid, second: Rigid, passed: int, apart: int) -> Rigid:
    """The pose `passed` nanoseconds after the first of two that are `apart` in time.

    A step that no robot could make in that time is a relocalisation. The robot was never halfway
    along it, so the pose that is nearer in time is taken.
    """
    share = passed / apart
    start = Rotation.from_quat(first.orientation)
    turn = (start.inv() * Rotation.from_quat(second.orientation)).as_rotvec()
    step = np.subtract(second.position, first.position)
    if max(math.hypot(*step), math.hypot(*turn)) > _LEAST_JUMP + _TOP_SPEED * apart / SECOND:
        return first if share < 0.5 else second
    orientation = (start * Rotation.from_rotvec(share * turn)).as_quat()
    return Rigid(tuple((first.position + share * step).tolist()), tuple(orientation.tolist()))


def yaw_of(orientation: tuple[float, ...]) -> float:
    """The direction of a frame's x axis, in radians anticlockwise from the outer frame's."""
    x, y, z, w = orientation
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
