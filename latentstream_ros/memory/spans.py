"""Stretches of time, as an (n, 2) array of each one's first and last nanosecond, in order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.int64]
Spans = NDArray[np.int64]

EARLIEST, LATEST = -(2**62), 2**62
"""Open ends, with room left in 64 bits to shift them."""


def as_spans(pairs: Any = ()) -> Spans:
    return np.array(pairs, np.int64).reshape(-1, 2)


def starting_at(times: Any, length: int) -> Spans:
    return as_spans(np.add.outer(np.asarray(times, np.int64), [0, length]))


def joined(*parts: Spans, gap: int = 0) -> Spans:
    """All of them together. Spans that are at most `gap` apart become one."""
    spans = np.concatenate([as_spans(), *parts])
    if not len(spans):
        return spans
    spans = spans[spans[:, 0].argsort(kind="stable")]
    reach = np.maximum.accumulate(spans[:, 1])
    breaks = np.flatnonzero(spans[1:, 0] - gap > reach[:-1])
    return np.stack([spans[[0, *breaks + 1], 0], reach[[*breaks, -1]]], 1)


def without(spans: Spans, since: int, until: int) -> Spans:
    before = np.minimum(spans[spans[:, 0] < since], since - 1)
    after = np.maximum(spans[spans[:, 1] > until], until + 1)
    return np.concatenate([before, after])


def longest(spans: Spans, count: int) -> Spans:
    """At most `count` of them. The last is kept whatever its length, as it may still grow."""
    if len(spans) <= count:
        return spans
    kept = np.sort((spans[:-1, 1] - spans[:-1, 0]).argsort(kind="stable")[1 - count :])
    return spans[[*kept, -1]]


def contain(spans: Spans, times: Any) -> NDArray[np.bool_]:
    """Whether each of the times lies in some span."""
    begun = np.searchsorted(spans[:, 0], times, side="right")
    return np.asarray(begun > np.searchsorted(spans[:, 1], times, side="left"))


def distances(times: Any, others: Any) -> NDArray[np.float64]:
    """From each of the times to the nearest of `others`, which are in order; infinite if none."""
    if not len(others):
        return np.full(len(times), np.inf)
    after = np.searchsorted(others, times)
    neighbours = others[np.clip([after - 1, after], 0, len(others) - 1)]
    return np.asarray(np.abs(neighbours - times).min(0), np.float64)
