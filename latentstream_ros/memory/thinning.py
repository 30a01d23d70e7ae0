"""Which frames a full memory can best do without."""

import numpy as np
import torch

from latentstream_ros.memory.index import Floats, History, Indices

_STAND_INS = 1024
_BLOCK = 2048
_TIMING = 0.1
"""The weight of blurring when something came, beside that of losing sight of it."""
_EVENNESS = 0.002


def cheapest(history: History, count: int) -> Indices:
    """The ids of up to `count` frames to drop, none of them next to another."""
    cameras = [own for own in map(history.of_camera, history.cameras) if len(own) > 2]
    if not cameras:
        return np.empty(0, np.int64)
    costs = [_costs(own) for own in cameras]
    # Where few are redundant, drop few and look again, rather than drop the distinct.
    ceiling = np.sort(np.concatenate(costs))[:count][-1]
    chosen = []
    for own, cost in zip(cameras, costs, strict=True):
        # Of two neighbours only the cheaper may go, since each may stand in for the other.
        inner = cost[1:-1]
        chosen.append(own.ids[1:-1][(inner <= ceiling) & (inner <= cost[:-2]) & (inner < cost[2:])])
    return np.concatenate(chosen)


def _costs(history: History) -> Floats:
    """What dropping each frame of one camera would lose. The first and the newest are kept.

    Only a later frame can stand in for it, so the last sight of anything is dear, which "when did
    you last see it" depends on. One that is unlike the frame before marks when something came.
    """
    steps, later = np.empty(len(history) - 1), np.empty(len(history))
    openers = np.flatnonzero(history.ids == history.events)
    rng = np.random.default_rng(len(history))
    sample = (
        rng.choice(openers, min(len(openers), _STAND_INS), replace=False) if len(openers) else [0]
    )
    stand_ins, places = history[sample].vectors(), torch.as_tensor(sample)
    for start in range(0, len(history), _BLOCK):
        vectors = history[start : start + _BLOCK + 1].vectors()
        steps[start : start + _BLOCK] = 1 - (vectors[:-1] * vectors[1:]).sum(1).numpy()
        rows = torch.arange(start, start + len(vectors))
        likeness = (vectors @ stand_ins.T).masked_fill_(places <= rows[:, None], 0)
        later[start : start + len(vectors)] = 1 - likeness.amax(1).numpy()
    before, after = steps[:-1], steps[1:]
    content = np.minimum(after, later[1:-1])
    gap = (history.times[2:] - history.times[:-2]) / 1e9
    cost = content + _TIMING * before + _EVENNESS * np.log1p(gap)
    # A little noise breaks ties, as among the frames of a still scene.
    return np.concatenate([[np.inf], cost + rng.random(len(cost)) * 1e-6, [np.inf]])
