"""A picture's patches, merged into a few regions and packed into about 3 kB.

One vector for a whole picture hides everything but its main subject. Regions keep the rest.
"""

from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.fft import dct
from torch import Tensor

from latentstream_ros.messages import Box

Regions = NDArray[np.void]
"""(..., COUNT) records of `region_type`."""
_Floats = NDArray[np.floating[Any]]

COUNT = 32
_NEARNESS = 0.5
"""The weight of two patches' distance in the picture, beside that of their vectors."""
_SIGNS_OF_BYTES = 2.0 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) - 1
_EVEN_SPREAD = 12**0.5
"""The width of an even distribution, in standard deviations."""


def region_type(width: int) -> np.dtype[np.void]:
    """A region's vector is about `along` x the picture's vector + `across` x `signs`.

    Most of a region's vector is what the whole picture shares. The signs are of what is left, so
    that none of the bits is wasted on that.
    """
    return np.dtype(
        [("signs", np.uint8, width // 8), ("along", "<f2"), ("across", "<f2"), ("box", np.uint8, 4)]
    )


def merge_patches(whole: Tensor, patches: Tensor) -> Regions:
    """From the picture's unit vector (width,) and those of its patches (rows, columns, width)."""
    rows, columns, width = patches.shape
    cell = np.array([1 / columns, 1 / rows])
    centres = (np.indices((columns, rows)).T.reshape(-1, 2) + 0.5) * cell
    patches = patches.reshape(-1, width)
    labels = _cluster(torch.hstack([patches, _NEARNESS * torch.from_numpy(centres).float()]))
    members = labels == np.resize(np.unique(labels), COUNT)[:, None]

    # Large products are left to torch, since NumPy's threads would then compete with its own.
    vectors = torch.nn.functional.normalize(torch.from_numpy(members).float() @ patches)
    along = vectors @ whole
    rest = _evened((vectors - along[:, None] * whole).numpy())
    regions = np.empty(COUNT, region_type(width))
    regions["along"] = along.numpy()
    regions["signs"] = np.packbits(rest > 0, axis=1)
    # With this length, a product with the signs estimates the true product without bias.
    regions["across"] = np.pi / 2 * np.abs(rest).mean(1)
    regions["box"] = [np.round(255 * _box_round(centres[each], cell)) for each in members]
    return regions


def cosines(regions: Regions, query: _Floats, of_pictures: Any) -> _Floats:
    """(..., COUNT): of each region to `query`, given (...) that of its whole picture."""
    by_byte = (_evened(query).reshape(-1, 8) @ _SIGNS_OF_BYTES.T).astype(np.float32)
    signs = regions["signs"]
    products = np.zeros(regions.shape, np.float32)
    for at, table in enumerate(by_byte):
        products += table.take(signs[..., at])
    return _combined(regions, products, of_pictures)


def rough_cosines(regions: Regions, query: _Floats, of_pictures: Any) -> _Floats:
    """As `cosines`, from the query's signs alone: ten times as quick, and noisier."""
    query, signs = _evened(query), regions["signs"].reshape(-1, len(query) // 8)
    differing, _ = cv2.batchDistance(
        signs, np.packbits(query > 0)[None], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1
    )
    agreement = len(query) - 2 * differing.reshape(regions.shape).astype(np.float32)
    return _combined(regions, np.abs(query).mean() * agreement, of_pictures)


def box_of(region: np.void) -> Box:
    return Box(*(region["box"] / 255).tolist())


def _evened(vectors: _Floats) -> _Floats:
    """A rotation that spreads a vector's few large components over all, so that signs lose less."""
    return np.asarray(dct(vectors, norm="ortho"))


def _combined(regions: Regions, products: _Floats, of_pictures: Any) -> _Floats:
    shared = regions["along"] * np.asarray(of_pictures, np.float32)[..., None]
    return np.asarray(shared + regions["across"] * products)


def _cluster(points: Tensor) -> NDArray[np.integer[Any]]:
    """Ward's method. One matrix product gives the distances far sooner than SciPy's own loop."""
    products = (points @ points.T).numpy()
    lengths = products.diagonal()
    squares = (lengths[:, None] + lengths - 2 * products)[np.triu_indices(len(points), 1)]
    return np.asarray(fcluster(linkage(np.sqrt(squares.clip(0)), "ward"), COUNT, "maxclust"))


def _box_round(centres: _Floats, cell: _Floats) -> _Floats:
    """A stray patch far from the others barely widens it."""
    middle = np.median(centres, 0)
    reach = (_EVEN_SPREAD * centres.std(0) + cell) / 2
    low = np.maximum(middle - reach, centres.min(0) - cell / 2)
    high = np.minimum(middle + reach, centres.max(0) + cell / 2)
    return np.concatenate([low, high])
