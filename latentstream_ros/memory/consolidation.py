"""HSM's rules, as pure functions. The distance between two tokens is 1 - cosine.

Only the features of tokens are on the model's device. Cells, counts, spans, scores and masks are on
the host, so that choosing tokens never waits for a GPU. Each `.cpu()` here is one such wait.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import jenkspy
import numpy as np
import torch
from scipy.sparse.csgraph import connected_components
from torch import Tensor
from torch.nn.functional import normalize

from latentstream_ros.models.protocols import VisualTokens

_ROWS = 128

UNRELATED = 2.0
"""The largest distance, given to a token that has no neighbour."""


class Route(IntEnum):
    DROP = 0
    COMPRESS = 1
    PRESERVE = 2


@dataclass(frozen=True, eq=False)
class Block:
    """The tokens that HSM holds at one frame."""

    camera: str
    time: int
    tokens: VisualTokens
    counts: Tensor
    """(tokens,): how many original tokens each is the mean of."""
    spans: Tensor
    """(tokens, 2): the first and last memory time that went into each."""

    @classmethod
    def of_frame(cls, camera: str, time: int, tokens: VisualTokens) -> "Block":
        spans = torch.full((len(tokens), 2), time)
        return cls(camera, time, tokens, torch.ones(len(tokens)), spans)

    def __len__(self) -> int:
        return self.counts.numel()

    def keep(self, mask: Tensor) -> "Block":
        """The tokens where the mask is true."""
        return self if mask.all() else self.take(mask.nonzero()[:, 0])

    def take(self, indices: Tensor) -> "Block":
        """Those tokens, in that order."""
        own = self.tokens
        features = own.features.index_select(0, upload(indices, own))
        cells, counts, spans = (
            each.index_select(0, indices) for each in (own.cells, self.counts, self.spans)
        )
        return Block(self.camera, self.time, VisualTokens(features, cells, own.grid), counts, spans)

    def absorb(self, other: "Block", into: Tensor) -> "Block":
        """Averages each token of `other` into the token of this block that `into` names."""
        own = self.tokens
        counts = self.counts.index_add(0, into, other.counts)
        total = self._sums().index_add(0, upload(into, own), other._sums())
        means = total / upload(counts, own)[:, None, None]
        first = self.spans[:, 0].scatter_reduce(0, into, other.spans[:, 0], "amin")
        last = self.spans[:, 1].scatter_reduce(0, into, other.spans[:, 1], "amax")
        tokens = replace(own, features=means.to(own.features.dtype))
        return replace(self, tokens=tokens, counts=counts, spans=torch.stack([first, last], 1))

    def _sums(self) -> Tensor:
        """(tokens, layers, width): the sum of the original tokens behind each."""
        return self.tokens.features.float() * upload(self.counts, self.tokens)[:, None, None]


def upload(values: Tensor, tokens: VisualTokens) -> Tensor:
    """The values on the tokens' device. A plain `to` would wait for all the work queued there."""
    return values.to(tokens.features.device, non_blocking=True)


def distances(a: Tensor, b: Tensor) -> Tensor:
    """(len(a), len(b))"""
    return 1 - normalize(a.float()) @ normalize(b.float()).T


def adjacent(a: Tensor, b: Tensor) -> Tensor:
    """(len(a), len(b)): whether each cell of b is in the 3 x 3 neighbourhood of each cell of a."""
    return ((a[:, :1] - b[:, 0]).abs() <= 1) & ((a[:, 1:] - b[:, 1]).abs() <= 1)


def best_matches(tokens: VisualTokens, *others: VisualTokens | None) -> tuple[Tensor, Tensor]:
    """Each token's least distance to its neighbourhood in each other frame, and the index there.

    Both are (len(others), len(tokens)).
    """
    least, index = torch.stack([_best_match(tokens, other) for other in others], 1).cpu()
    return least, index.long()


def _best_match(tokens: VisualTokens, other: VisualTokens | None) -> Tensor:
    """(2, len(tokens)), on the device. The indices are floats, so that one copy fetches both."""
    if other is None or not len(other) or other.grid != tokens.grid:
        return upload(torch.tensor([[UNRELATED], [0.0]]), tokens).expand(2, len(tokens))
    near = adjacent(upload(tokens.cells, tokens), upload(other.cells, tokens))
    apart = distances(tokens.embeddings, other.embeddings)
    least, index = apart.masked_fill(~near, UNRELATED).min(1)
    return torch.stack([least, index.float()])


def temporal_scores(
    before: VisualTokens | None, tokens: VisualTokens, after: VisualTokens | None
) -> Tensor:
    """max(s-, s+): high where a token has just appeared, or is about to go."""
    return best_matches(tokens, before, after)[0].amax(0)


def jenks_classes(scores: Tensor, classes: int) -> Tensor | None:
    """Each score's natural-breaks class, from 0; None where too few of them differ."""
    values = scores.double().numpy().round(6)
    if len(np.unique(values)) < classes:
        return None
    upper_bounds = jenkspy.jenks_breaks(values, n_classes=classes)[1:-1]
    return torch.as_tensor(np.searchsorted(upper_bounds, values))


def route(scores: Tensor, floor: float) -> Tensor:
    """Equation 1, with a floor, since Jenks would split a still scene's noise into classes too."""
    routes = jenks_classes(scores, 3)
    if routes is None:
        routes = torch.full_like(scores, Route.PRESERVE, dtype=torch.long)
    return routes.masked_fill(scores < floor, Route.DROP)


def merge_spatially(block: Block) -> Block:
    """Each connected group of like neighbours becomes its mean, at the member nearest that mean."""
    tokens, embeddings = block.tokens, block.tokens.embeddings
    pairs = adjacent(tokens.cells, tokens.cells).triu(1)
    rows, columns = upload(pairs.nonzero(), tokens).T
    classes = jenks_classes(distances(embeddings, embeddings)[rows, columns].cpu(), 2)
    if classes is None:
        return block
    alike = torch.zeros_like(pairs).masked_scatter(pairs, classes == 0)
    count, labels = connected_components(alike.numpy(), directed=False)
    group = torch.as_tensor(labels, dtype=torch.long)
    members = upload(group, tokens) == torch.arange(count, device=embeddings.device)[:, None]
    sums = (members * upload(block.counts, tokens)) @ embeddings.float()
    centres = distances(sums, embeddings).masked_fill(~members, torch.inf).argmin(1).cpu()
    others = torch.ones_like(group, dtype=torch.bool).index_fill(0, centres, False)
    return block.take(centres).absorb(block.keep(others), group[others]).take(centres.argsort())


def most_redundant(embeddings: Tensor, count: int) -> Tensor:
    """Indices of the `count` tokens most like a later one, which then stands in for them."""
    unit = normalize(embeddings)
    order = torch.arange(len(unit), device=unit.device)
    # A few rows at a time: whole matrices, each of a new size, would fragment the heap.
    likeness = [
        (rows @ unit.T).masked_fill_(order <= own[:, None], -2).amax(1)
        for rows, own in zip(unit.split(_ROWS), order.split(_ROWS), strict=True)
    ]
    return torch.cat(likeness).topk(count).indices.cpu()
