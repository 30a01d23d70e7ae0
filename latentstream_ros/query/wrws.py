"""WRWS: relevance or recency, according to how uncertain the retrieval is."""

import numpy as np
from scipy.special import entr, expit, softmax

from latentstream_ros.memory.index import Floats, Indices

_EPSILON = 1e-6


def calibrate(cosines: Floats) -> Floats:
    """c: relevance from 0 to 1, comparable between questions."""
    return np.asarray(expit((cosines - cosines.mean()) / (cosines.std() + _EPSILON)))


def uncertainty(relevance: Floats) -> float:
    """alpha: 0 where one frame stands out, 1 where none does."""
    if len(relevance) == 1:
        return 0.0
    upper, lower = np.percentile(relevance, (75, 25))
    temperature = upper - lower if upper - lower > _EPSILON else relevance.std()
    if temperature <= _EPSILON:
        return 1.0
    return min(1.0, float(entr(softmax(relevance / temperature)).sum() / np.log(len(relevance))))


def fuse(relevance: Floats, alpha: float) -> Floats:
    """F = (1 - alpha) c + alpha r, for frames given oldest first."""
    return (1 - alpha) * relevance + alpha * np.linspace(0, 1, len(relevance))


def top(scores: Floats, count: int) -> Indices:
    """The best `count`, in time order. The newer wins a tie."""
    return np.sort(np.argsort(scores, kind="stable")[-count:])


def select(cosines: Floats, count: int) -> Indices:
    relevance = calibrate(cosines)
    return top(fuse(relevance, uncertainty(relevance)), count)
