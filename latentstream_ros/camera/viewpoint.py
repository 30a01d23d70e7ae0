"""The geometry of one picture: where in the map each part of it lies.

Picture coordinates, `uv`, are shares of the width and the height, from the top left corner.
Depths are metres along the optical axis, as in a ROS depth image.
"""

import math
import struct
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latentstream_ros.camera.rigid import Matrix, Rigid, moved
from latentstream_ros.errors import InputError

Grid = NDArray[np.float32]
Gaze = tuple[float, float, float]

FARTHEST = 65.0
"""The greatest depth that is kept, since it is saved as 16 bits of millimetres."""
_HEAD = struct.Struct("<3d4d4d2B")
"""The position, the orientation, the intrinsics, and the grid's rows and columns."""
_QUARTER_TURN = np.array([[0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], np.float64)
"""The optical frame of a picture that was turned clockwise, within that of the original."""


class Intrinsics(NamedTuple):
    """A pinhole camera. `fx` and `cx` are shares of the width; `fy` and `cy`, of the height."""

    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def is_sound(self) -> bool:
        return all(map(math.isfinite, self)) and self.fx > 0 and self.fy > 0

    def lift(self, uv: NDArray[Any]) -> Matrix:
        """(n, 3): the points of the optical frame that show at `uv`, at a depth of 1."""
        return np.column_stack([(uv - (self.cx, self.cy)) / (self.fx, self.fy), np.ones(len(uv))])

    def project(self, points: NDArray[Any]) -> Matrix:
        """(n, 2): where points of the optical frame show. NaN for those that are not in front."""
        depth = np.where(points[:, 2:] > 0, points[:, 2:], np.nan)
        return points[:, :2] / depth * (self.fx, self.fy) + (self.cx, self.cy)


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The camera that took a picture, as that picture is stored.

    `position` and `orientation` are those of its optical frame (x right, y down, z ahead), in the
    frame and the map of the robot's pose at that picture.
    """

    position: tuple[float, ...]
    orientation: tuple[float, ...]
    intrinsics: Intrinsics
    depth: Grid | None = field(default=None, repr=False)
    """(rows, columns) cells that cover the whole picture. NaN where the depth is not known."""

    def __post_init__(self) -> None:
        if not (Rigid(self.position, self.orientation).is_sound and self.intrinsics.is_sound):
            raise InputError(f"no camera can have the viewpoint {self}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Viewpoint) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    @property
    def origin(self) -> Matrix:
        """(3,): the camera's centre, in the map."""
        return np.array(self.position, np.float64)

    @property
    def gaze(self) -> Gaze:
        """The camera's x and y, and the yaw of its optical axis."""
        x, y, _ = self.position
        return x, y, math.atan2(self._matrix[1, 2], self._matrix[0, 2])

    def rays(self, uv: ArrayLike) -> Matrix:
        """(n, 3): unit vectors in the map, from `origin` towards what shows at `uv`."""
        rays = self.intrinsics.lift(_rows(uv, 2)) @ self._matrix[:3, :3].T
        return rays / np.linalg.norm(rays, axis=1, keepdims=True)

    def depth_at(self, uv: ArrayLike) -> Matrix:
        """(n,): NaN outside the picture, and where there is no depth."""
        shares = _rows(uv, 2)
        depths = np.full(len(shares), np.nan)
        if self.depth is not None:
            inside, cells = cells_at(shares, self.depth.shape)
            depths[inside] = self.depth.ravel()[cells]
        return depths

    def points(self, uv: ArrayLike) -> Matrix:
        """(n, 3): where in the map the things at `uv` are. NaN where there is no depth."""
        return moved(self._matrix, self.intrinsics.lift(_rows(uv, 2)) * self.depth_at(uv)[:, None])

    def project(self, points: ArrayLike) -> tuple[Matrix, Matrix]:
        """For (n, 3) points of the map, their `uv` (n, 2) and their depth (n,).

        A point beside the picture has a `uv` outside 0 to 1. One behind the camera has NaN for
        its `uv`, and a negative depth.
        """
        optical = (_rows(points, 3) - self.origin) @ self._matrix[:3, :3]
        return self.intrinsics.project(optical), optical[:, 2]

    def turned(self, degrees: int) -> "Viewpoint":
        """That of the same picture, once it is turned clockwise by a multiple of 90 degrees."""
        if degrees % 360 == 0:
            return self
        fx, fy, cx, cy = self.intrinsics
        depth = None if self.depth is None else np.rot90(self.depth, -1)
        pose = Rigid.of(self._matrix @ _QUARTER_TURN)
        return Viewpoint(*pose, Intrinsics(fy, fx, 1 - cy, cx), depth).turned(degrees - 90)

    def to_bytes(self) -> bytes:
        """90 bytes, and two for each cell of the grid."""
        depth = np.empty((0, 0)) if self.depth is None else self.depth
        millimetres = np.where((depth > 0) & (depth <= FARTHEST), depth, 0) * 1000
        head = _HEAD.pack(*self.position, *self.orientation, *self.intrinsics, *depth.shape)
        return head + millimetres.round().astype("<u2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Viewpoint":
        try:
            *numbers, rows, columns = _HEAD.unpack_from(data)
            millimetres = np.frombuffer(data[_HEAD.size :], "<u2").reshape(rows, columns)
        except (struct.error, ValueError) as error:
            raise InputError(f"{len(data)} bytes that are no viewpoint") from error
        depth = np.where(millimetres > 0, millimetres / 1000, np.nan).astype(np.float32)
        position, orientation = tuple(numbers[:3]), tuple(numbers[3:7])
        return cls(position, orientation, Intrinsics(*numbers[7:]), depth if depth.size else None)

    @cached_property
    def _matrix(self) -> Matrix:
        return Rigid(self.position, self.orientation).matrix()


def cells_at(uv: NDArray[Any], shape: tuple[int, ...]) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Which of `uv` are within the picture, and for those, their cells in a flattened grid."""
    inside = np.logical_and(uv >= 0, uv <= 1).all(axis=1)
    rows, columns = shape
    column, row = np.minimum(uv[inside] * (columns, rows), (columns - 1, rows - 1)).astype(int).T
    return np.asarray(inside), row * columns + column


def _rows(values: ArrayLike, width: int) -> Matrix:
    return np.asarray(values, np.float64).reshape(-1, width)
