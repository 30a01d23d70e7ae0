"""The regions of as many frames as fit in RAM, and the search through them."""

import threading
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from latentstream_ros.memory.index import Floats, Indices
from latentstream_ros.models import regions as region
from latentstream_ros.models.regions import Regions

_FREE = -1
_LATEST_SHARE = 0.1
"""The part of a full cache that goes to the latest frames, whether or not they show much new."""
_KEPT_SHARE = 0.95
_SHORTLIST = 512
_FROM_STORE = 128


def most_useful(ids: Indices, novel: Indices, count: int) -> Indices:
    """The places of `count` frames: the latest, then those that open events, then the others."""
    newest_first = np.argsort(-ids)
    rank = np.where(novel[newest_first], 1, 2)
    rank[: round(_LATEST_SHARE * count)] = 0
    return newest_first[np.argsort(rank, kind="stable")[:count]]


class RegionCache:
    """Safe to use from any thread. Its arrays never move, so it never takes more than its room."""

    def __init__(self, room: float, load: Callable[[Sequence[int]], Mapping[int, bytes]]) -> None:
        """`room` is in bytes. `load` reads the saved regions of some frames."""
        self._room, self._load = room, load
        self._lock = threading.Lock()
        self._ids = np.empty(0, np.int64)
        self._novel = np.empty(0, bool)
        self._regions = np.empty((0, region.COUNT), region.region_type(0))
        self._used = 0
        """No slot from this one on has ever been written to."""

    def fill(self, ids: Indices, novel: Indices, width: int) -> None:
        """Loads the most useful of those saved frames."""
        self._allocate(width)
        chosen = most_useful(ids, novel, len(self._ids))
        for block in np.array_split(chosen, 1 + len(chosen) // _SHORTLIST):
            saved = self._saved(ids[block].tolist())
            for at in block:
                if ids[at] in saved:
                    self._put(self._used, ids[at], novel[at], saved[ids[at]])

    def add(self, frame_id: int, novel: bool, regions: Regions) -> None:
        with self._lock:
            self._allocate(8 * regions["signs"].shape[-1])
            if self._ids.min() != _FREE:
                kept = most_useful(self._ids, self._novel, int(_KEPT_SHARE * len(self._ids)))
                self._ids[np.delete(np.arange(len(self._ids)), kept)] = _FREE
            self._put(int(self._ids.argmin()), frame_id, novel, regions)

    def remove(self, frame_ids: Sequence[int]) -> None:
        with self._lock:
            gone = np.isin(self._ids, frame_ids)
            self._ids[gone], self._regions[gone] = _FREE, 0

    def get(self, frame_id: int) -> Regions | None:
        with self._lock:
            for slot in np.flatnonzero(self._ids == frame_id):
                return np.array(self._regions[slot])
        return self._saved([frame_id]).get(frame_id)

    def search(self, ids: Indices, query: Floats, whole: Floats) -> Floats:
        """The cosine of each frame's best region; NaN where its regions are not at hand.

        `whole` is each frame's own cosine to `query`. In a long history only the likeliest and the
        latest frames are scored exactly, and only the likeliest are read from the store.
        """
        scores = np.full(len(ids), np.nan, np.float32)
        with self._lock:
            _, held, slots = np.intersect1d(ids, self._ids, return_indices=True)
            if len(held) > _SHORTLIST:
                of_slots = np.zeros(self._used, np.float32)
                of_slots[slots] = whole[held]
                rough = region.rough_cosines(self._regions[: self._used], query, of_slots)
                scores[held] = rough.max(1)[slots]
                likeliest = np.argsort(-(scores + whole)[held])[:_SHORTLIST]
                exact = np.union1d(likeliest, np.argsort(-held)[: _SHORTLIST // 8])
                held, slots = held[exact], slots[exact]
            regions = self._regions[slots]
        if len(held):
            scores[held] = region.cosines(regions, query, whole[held]).max(1)
        lacking = np.flatnonzero(np.isnan(scores))
        lacking = lacking[np.argsort(-whole[lacking])[:_FROM_STORE]]
        saved = self._saved(ids[lacking].tolist())
        if found := [at for at in lacking if ids[at] in saved]:
            regions = np.stack([saved[ids[at]] for at in found])
            scores[found] = region.cosines(regions, query, whole[found]).max(1)
        return scores

    def _allocate(self, width: int) -> None:
        """The system hands out zeroed pages only as they are written to."""
        if not len(self._ids):
            kind = region.region_type(width)
            count = max(1, int(self._room // (region.COUNT * kind.itemsize)))
            self._ids, self._novel = np.full(count, _FREE), np.zeros(count, bool)
            self._regions = np.zeros((count, region.COUNT), kind)

    def _put(self, slot: int, frame_id: int, novel: bool, regions: Regions) -> None:
        self._ids[slot], self._novel[slot], self._regions[slot] = frame_id, novel, regions
        self._used = max(self._used, slot + 1)

    def _saved(self, ids: Sequence[int]) -> dict[int, Regions]:
        kind = self._regions.dtype
        return {
            frame_id: np.frombuffer(data, kind)
            for frame_id, data in (self._load(ids) if ids else {}).items()
            if len(data) == region.COUNT * kind.itemsize
        }
