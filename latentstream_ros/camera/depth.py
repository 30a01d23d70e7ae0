"""Depth images, in metres, and as the coarse grid that a colour picture keeps."""

import io
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from latentstream_ros.camera.calibration import Calibration
from latentstream_ros.camera.decode import BadImageError, check_size, label_of
from latentstream_ros.camera.rigid import Matrix, moved
from latentstream_ros.camera.viewpoint import FARTHEST, Grid, Intrinsics, cells_at

_CELLS = 48
"""Along the picture's longer side."""
_SAMPLES = (180, 240)
"""The rows and columns of a depth image that are used, whatever its size."""
_LEAST_SHARE = 0.2
"""A cell with depth for less of its area than this has only specks, which are mostly noise."""
_NEAREST = 0.05
_NUMBERS = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4", "64fc1": "f8"}
_PNG = b"\x89PNG"
_QUANTISATION = struct.Struct("<iff")
"""What `compressedDepth` puts before its PNG: a format, and the two terms of inverse depth."""


def decode_depth(message: Any) -> Grid:
    """(height, width) metres, from an `Image` or a `CompressedImage`. NaN is no reading."""
    values = _unpack(message) if hasattr(message, "step") else _decompress(message)
    # Whole numbers are millimetres, and floats are metres.
    with np.errstate(invalid="ignore", over="ignore"):
        metres = values.astype(np.float32) / np.float32(1 if values.dtype.kind == "f" else 1000)
    metres[~((metres >= _NEAREST) & (metres <= FARTHEST))] = np.nan
    return metres


def coarse_grid(metres: Grid, own: Intrinsics, mount: Matrix, colour: Calibration) -> Grid | None:
    """The median depth in each cell of the colour picture. None if no cell has any.

    `own` are the depth camera's intrinsics, and `mount` is its pose in the colour camera's frame.
    """
    sides = np.array([1, colour.aspect]) / max(1, colour.aspect)
    shape = tuple(np.maximum(1, (_CELLS * sides).round()).astype(int).tolist())
    v, u = ((np.arange(count) + 0.5) / count for count in _SAMPLES)
    rows, columns = (v * metres.shape[0]).astype(int), (u * metres.shape[1]).astype(int)
    sampled = metres[np.ix_(rows, columns)]
    row, column = np.nonzero(np.isfinite(sampled))
    lifted = own.lift(np.column_stack([u[column], v[row]])) * sampled[row, column, None]
    points = moved(mount, lifted)
    inside, cells = cells_at(colour.intrinsics.project(points), shape)
    counts = np.bincount(cells, minlength=shape[0] * shape[1])
    overlap = own.fx * own.fy / (colour.intrinsics.fx * colour.intrinsics.fy)
    known = counts >= max(1, _LEAST_SHARE * overlap * sampled.size / len(counts))
    if not known.any():
        return None
    depths = points[inside, 2]
    by_cell = depths[np.lexsort((depths, cells))]
    # The median is one of the samples, so a cell on an edge lies on one side of it, not in the air.
    middles = np.cumsum(counts) - counts + (counts - 1) // 2
    grid = np.full(len(counts), np.nan, np.float32)
    grid[known] = by_cell[middles[known]]
    return grid.reshape(shape)


def _unpack(message: Any) -> NDArray[Any]:
    if not (number := _NUMBERS.get(message.encoding.strip().lower())):
        raise BadImageError("not depth", f"{message.encoding!r} is neither 16UC1 nor 32FC1")
    check_size(message.width, message.height)
    kind = np.dtype((">" if message.is_bigendian else "<") + number)
    data, step = np.frombuffer(message.data, np.uint8), message.step
    if step < message.width * kind.itemsize:
        raise BadImageError("bad step", f"{step} for a row of {message.width} {message.encoding}")
    if len(data) < message.height * step:
        raise BadImageError("short buffer", f"{len(data)} bytes of {message.height * step}")
    return np.ndarray((message.height, message.width), kind, data, strides=(step, kind.itemsize))


def _decompress(message: Any) -> NDArray[Any]:
    data, label = bytes(message.data), label_of(message)
    start = 0 if data.startswith(_PNG) else _QUANTISATION.size
    if not data.startswith(_PNG, start):
        raise BadImageError("not depth", f"{label!r} holds no PNG; use the raw topic, or png")
    try:
        picture = Image.open(io.BytesIO(data[start:]), formats=("PNG",))
        check_size(*picture.size)
        values = np.asarray(picture)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise BadImageError("undecodable depth", f"{len(data)} bytes, no whole PNG") from error
    if not picture.mode.startswith("I"):
        raise BadImageError("not depth", f"{label!r} is not one channel of 16 bits")
    if "32fc1" not in label.lower():
        return values
    if not start:
        raise BadImageError("undecodable depth", f"{label!r} lacks its quantisation")
    _, scale, offset = _QUANTISATION.unpack_from(data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values > 0, scale / (values.astype(np.float64) - offset), np.nan)
