"""Which frames a full memory can best do without."""

from collections.abc import Callable

import numpy as np
import torch

from latentstream_ros.memory.backlog import Backlog
from latentstream_ros.memory.budget import THIN_FROM
from latentstream_ros.memory.index import Floats, History, Indices
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import FrameStore

_SHARE = 0.1
_BACKLOG_SHARE = 0.02
"""The part of a full memory that a backlog may take, and the most that one plan drops from it."""
_URGENT = 0.96
_STAND_INS = 1024
_BLOCK = 2048
_ROUNDS = 8
_TIMING = 0.1
"""The weight of blurring when something came, beside that of losing sight of it."""
_EVENNESS = 0.002


def due_thinning(
    store: FrameStore,
    fills: tuple[float, float],
    index_bytes: int,
    take_snapshot: Callable[[], Snapshot],
    spared: list[int],
) -> list[int]:
    """The ids to drop now, given the fills of the RAM and the disk. None is among `spared`."""
    ram, disk = fills
    # What the last plan dropped counts towards the disk's fill until it has been swept.
    fill = ram if store.sweeping else max(ram, disk)
    if fill < THIN_FROM:
        return []
    snapshot = take_snapshot()
    history = snapshot.history[~np.isin(snapshot.history.ids, spared)]
    backlog = snapshot.backlog.without(spared)
    # With a full disk, the few frames that spilled into RAM may be what fills it.
    if ram >= THIN_FROM and store.used_bytes()[0] > index_bytes:
        in_ram = store.ids_in_ram()
        history, backlog = history[np.isin(history.ids, in_ram)], backlog.only(in_ram)
    elif ram >= THIN_FROM:
        backlog = Backlog()  # It is on the disk, so thinning it would free no RAM.
    return plan_thinning(history, backlog, fill)


def plan_thinning(history: History, backlog: Backlog, fill: float) -> list[int]:
    """The ids to drop from a memory that is that full. A backlog never displaces the history."""
    share = max(1, round(_BACKLOG_SHARE * (len(history) + len(backlog))))
    # The frames that are merely next in line are no backlog.
    excess = len(backlog) - max(share, 2 * len(backlog.tracks))
    if excess <= 0:
        indexed = cheapest(history, max(1, round(_SHARE * len(history))))
        return indexed.tolist() or most_crowded(backlog, 1)
    # After a change of encoder the backlog is the history, so it gets as long as it can.
    if len(backlog) > len(history) and fill < _URGENT:
        return []
    return most_crowded(backlog, min(excess, share))


def most_crowded(backlog: Backlog, count: int) -> list[int]:
    """The ids of up to `count` frames whose loss leaves the shortest holes.

    Nothing is known yet of what they show. No two are neighbours, and each camera keeps its first
    and its newest.
    """
    candidates: list[tuple[int, int]] = []
    for rows in backlog.tracks.values():
        holes = rows["time"][2:] - rows["time"][:-2]
        every_other = slice(int(holes.argmin()) % 2 if len(holes) else 0, None, 2)
        ids = rows["id"][1:-1]
        candidates += zip(holes[every_other].tolist(), ids[every_other].tolist(), strict=True)
    return [frame_id for _, frame_id in sorted(candidates)[:count]]


def cheapest(history: History, count: int) -> Indices:
    """The ids of up to `count` frames to drop.

    Redundant frames come in runs, of which one round can take only every other. Further rounds
    share its costly search, so that a plan frees about as much however old the memory is.
    """
    tracks = [_Track(own) for own in map(history.of_camera, history.cameras) if len(own) > 2]
    chosen: list[int] = []
    for _ in range(_ROUNDS):
        if not tracks or len(chosen) >= count:
            break
        costs = [track.costs() for track in tracks]
        # Where few are redundant, drop few and look again, rather than drop the distinct.
        ceiling = np.sort(np.concatenate(costs))[: count - len(chosen)][-1]
        for track, cost in zip(tracks, costs, strict=True):
            # Of two neighbours only the cheaper may go, since each may stand in for the other.
            inner = cost[1:-1]
            goes = (inner <= ceiling) & (inner <= cost[:-2]) & (inner < cost[2:])
            chosen += track.drop(1 + np.flatnonzero(goes)).tolist()
    return np.array(chosen, np.int64)


class _Track:
    """One camera's frames, less those dropped so far."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._rng = np.random.default_rng(len(history))
        self._steps = self._steps_after(np.arange(len(history) - 1))
        self._later = self._distances_to_later()

    def costs(self) -> Floats:
        """What dropping each frame would lose. The first and the newest are kept.

        Only a later frame can stand in for it, so the last sight of anything is dear, which "when
        did you last see it" depends on. One that is unlike the frame before marks when something
        came.
        """
        before, after = self._steps[:-1], self._steps[1:]
        content = np.minimum(after, self._later[1:-1])
        gap = (self._history.times[2:] - self._history.times[:-2]) / 1e9
        cost = content + _TIMING * before + _EVENNESS * np.log1p(gap)
        # A little noise breaks ties, as among the frames of a still scene.
        return np.concatenate([[np.inf], cost + self._rng.random(len(cost)) * 1e-6, [np.inf]])

    def drop(self, places: Indices) -> Indices:
        """Returns the ids of the frames at those places, which must not be neighbours."""
        ids = self._history.ids[places]
        self._history = self._history[np.delete(np.arange(len(self._history)), places)]
        self._steps, self._later = np.delete(self._steps, places), np.delete(self._later, places)
        joins = places - np.arange(len(places)) - 1
        self._steps[joins] = self._steps_after(joins)
        return ids

    def _steps_after(self, places: Indices) -> Floats:
        """How far each of those frames is from the next."""
        steps = np.empty(len(places))
        for start in range(0, len(places), _BLOCK):
            block = places[start : start + _BLOCK]
            products = self._history[block].vectors() * self._history[block + 1].vectors()
            steps[start : start + _BLOCK] = 1 - products.sum(1).numpy()
        return steps

    def _distances_to_later(self) -> Floats:
        """How far each frame is from the nearest later one, in a sample of those opening events."""
        history = self._history
        openers = np.flatnonzero(history.ids == history.events)
        sample = np.sort(self._rng.choice(openers, min(len(openers), _STAND_INS), replace=False))
        stand_ins, places = history[sample].vectors(), torch.from_numpy(sample)
        later = np.ones(len(history))
        for start in range(0, sample.max(initial=0), _BLOCK):
            vectors = history[start : start + _BLOCK].vectors()
            rows = torch.arange(start, start + len(vectors))
            first = np.searchsorted(sample, start, side="right")
            likeness = vectors @ stand_ins[first:].T
            likeness.masked_fill_(places[first:] <= rows[:, None], 0)
            later[start : start + _BLOCK] = 1 - likeness.amax(1).numpy()
        return later
