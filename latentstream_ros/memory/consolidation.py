"""HSM's rules, as pure functions. The distance between two tokens is 1 - cosine."""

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
        device = tokens.features.device
        spans = torch.full((len(tokens), 2), time, device=device)
        return cls(camera, time, tokens, torch.ones(len(tokens), device=device), spans)

    def __len__(self) -> int:
        return len(self.tokens)

    def keep(self, which: Tensor) -> "Block":
        tokens = VisualTokens(
            self.tokens.features[which], self.tokens.cells[which], self.tokens.grid
        )
        return replace(self, tokens=tokens, counts=self.counts[which], spans=self.spans[which])

    def absorb(self, other: "Block", into: Tensor) -> "Block":
        """Averages each token of `other` into the token of this block that `into` names."""
        own = self.tokens.features
        counts = self.counts.index_add(0, into, other.counts)
        total = (own.float() * self.counts[:, None, None]).index_add(
            0, into, other.tokens.features.float() * other.counts[:, None, None]
        )
        first = self.spans[:, 0].scatter_reduce(0, into, other.spans[:, 0], "amin")
        last = self.spans[:, 1].scatter_reduce(0, into, other.spans[:, 1], "amax")
        tokens = replace(self.tokens, features=(total / counts[:, None, None]).to(own.dtype))
        return replace(self, tokens=tokens, counts=counts, spans=torch.stack([first, last], 1))


def distances(a: Tensor, b: Tensor) -> Tensor:
    """(len(a), len(b))"""
    return 1 - normalize(a.float()) @ normalize(b.float()).T


def adjacent(a: VisualTokens, b: VisualTokens) -> Tensor:
    """(len(a), len(b)): whether the cell of b is in the 3 x 3 neighbourhood of the cell of a."""
    return (a.cells[:, None] - b.cells[None]).abs().amax(-1) <= 1


def best_match(tokens: VisualTokens, other: VisualTokens | None) -> tuple[Tensor, Tensor]:
    """For each token, the least distance to its neighbourhood in `other`, and its index."""
    if other is None or not len(other) or other.grid != tokens.grid:
        nowhere = torch.zeros_like(tokens.cells[:, 0])
        return nowhere + UNRELATED, nowhere
    apart = distances(tokens.embeddings, other.embeddings)
    least, index = apart.masked_fill(~adjacent(tokens, other), UNRELATED).min(1)
    return least, index


def temporal_scores(
    before: VisualTokens | None, tokens: VisualTokens, after: VisualTokens | None
) -> Tensor:
    """max(s-, s+): high where a token has just appeared, or is about to go."""
    return torch.maximum(best_match(tokens, before)[0], best_match(tokens, after)[0])


def jenks_classes(scores: Tensor, classes: int) -> Tensor | None:
    """Each score's natural-breaks class, from 0; None where too few of them differ."""
    values = scores.double().cpu().numpy().round(6)
    if len(np.unique(values)) < classes:
        return None
    upper_bounds = jenkspy.jenks_breaks(values, n_classes=classes)[1:-1]
    return torch.as_tensor(np.searchsorted(upper_bounds, values), device=scores.device)


def route(scores: Tensor, floor: float) -> Tensor:
    """Equation 1, with a floor, since Jenks would split a still scene's noise into classes too."""
    routes = jenks_classes(scores, 3)
    if routes is None:
        routes = torch.full_like(scores, Route.PRESERVE, dtype=torch.long)
    return routes.masked_fill(scores < floor, Route.DROP)


def merge_spatially(block: Block) -> Block:
    """Each connected group of like neighbours becomes its mean, at the member nearest that mean."""
    embeddings = block.tokens.embeddings
    pairs = adjacent(block.tokens, block.tokens).triu(1)
    classes = jenks_classes(distances(embeddings, embeddings)[pairs], 2)
    if classes is None:
        return block
    alike = torch.zeros_like(pairs).masked_scatter(pairs, classes == 0)
    count, labels = connected_components(alike.cpu().numpy(), directed=False)
    group = torch.as_tensor(labels, dtype=torch.long, device=pairs.device)
    members = group == torch.arange(count, device=pairs.device)[:, None]
    sums = (members * block.counts) @ embeddings.float()
    centres = distances(sums, embeddings).masked_fill(~members, torch.inf).argmin(1)
    others = torch.ones_like(group, dtype=torch.bool).index_fill(0, centres, False)
    return block.keep(centres).absorb(block.keep(others), group[others]).keep(centres.argsort())


def most_redundant(embeddings: Tensor, count: int) -> Tensor:
    """Indices of the `count` tokens most like a later one, which then stands in for them."""
    unit = normalize(embeddings)
    order = torch.arange(len(unit), device=unit.device)
    # A few rows at a time: whole matrices, each of a new size, would fragment the heap.
    likeness = [
        (rows @ unit.T).masked_fill_(order <= own[:, None], -2).amax(1)
        for rows, own in zip(unit.split(_ROWS), order.split(_ROWS), strict=True)
    ]
    return torch.cat(likeness).topk(count).indices
