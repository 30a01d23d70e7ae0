"""Which frames a full memory can best do without."""

import numpy as np
import torch

from latentstream_ros.memory.index import Floats, History, Indices

_STAND_INS = 1024
_BLOCK = 2048
_TIMING = 0.25
"""The weight of blurring when something came or went, beside that of losing sight of it."""
_EVENNESS = 0.002


def cheapest(history: History, count: int) -> Indices:
    """The ids of up to `count` frames to drop, none of them next to another."""
    ids, costs = [], []
    for camera in history.cameras:
        own = history.of_camera(camera)
        if len(own) > 2:
            cost = _costs(own)
            # Of two neighbours only the cheaper may go, since each stands in for the other.
            inner = cost[1:-1]
            free = (inner <= cost[:-2]) & (inner < cost[2:])
            ids.append(own.ids[1:-1][free])
            costs.append(inner[free])
    if not ids:
        return np.empty(0, np.int64)
    cost = np.concatenate(costs)
    # Where few are redundant, drop few and look again, rather than drop the distinct.
    count = min(count, max(1, len(cost) // 2))
    return np.concatenate(ids)[np.argsort(cost, kind="stable")[:count]]


def _costs(history: History) -> Floats:
    """What dropping each frame of one camera would lose. The first and the newest are kept.

    A frame is redundant if a neighbour, or any later frame, is like it. But one that is unlike a
    neighbour marks where something came or went, which "when did you last see it" depends on.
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
    content = np.minimum(np.minimum(before, after), later[1:-1])
    gap = (history.times[2:] - history.times[:-2]) / 1e9
    cost = content + _TIMING * np.maximum(before, after) + _EVENNESS * np.log1p(gap)
    # A little noise breaks ties, as among the frames of a still scene.
    return np.concatenate([[np.inf], cost + rng.random(len(cost)) * 1e-6, [np.inf]])
