"""The frames that are stored but not yet searchable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latentstream_ros.memory.index import History
from latentstream_ros.memory.spans import Times, distances

_ROW = np.dtype([("id", np.int64), ("time", np.int64)])


@dataclass(frozen=True)
class Backlog:
    """It never changes; each method returns a new one."""

    tracks: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """For each camera that has any, rows of `id` and `time`, oldest first."""

    def __len__(self) -> int:
        return sum(map(len, self.tracks.values()))

    @property
    def ids(self) -> list[int]:
        """Oldest first."""
        rows = np.concatenate([np.empty(0, _ROW), *self.tracks.values()])
        return list(rows["id"][rows["time"].argsort(kind="stable")].tolist())

    def times(self, camera: str) -> Times:
        return self.tracks.get(camera, np.empty(0, _ROW))["time"]

    def with_frames(self, camera: str, frames: list[tuple[int, int]]) -> "Backlog":
        """Each frame is an id and a time."""
        rows = np.array(frames, _ROW)
        if camera in self.tracks:
            rows = np.concatenate([self.tracks[camera], rows])
        return Backlog({**self.tracks, camera: _in_order(rows)})

    def without(self, frame_ids: Any) -> "Backlog":
        return self._keeping(lambda ids: ~np.isin(ids, frame_ids))

    def only(self, frame_ids: Any) -> "Backlog":
        return self._keeping(lambda ids: np.isin(ids, frame_ids))

    def shifted(self, shifts_of: Callable[[Any], Times]) -> "Backlog":
        tracks = {camera: rows.copy() for camera, rows in self.tracks.items()}
        for rows in tracks.values():
            rows["time"] += shifts_of(rows["id"])
        return Backlog({camera: _in_order(rows) for camera, rows in tracks.items()})

    def farthest_from(self, history: History) -> int:
        """The frame that is farthest in time from any indexed one of its camera.

        Taking this one each time indexes a backlog coarsely first, and then ever more finely.
        """
        candidates = []
        for camera, rows in self.tracks.items():
            apart = distances(rows["time"], history.times_of(camera))
            newest_of_farthest = np.flatnonzero(apart == apart.max())[-1]
            candidates.append((apart.max(), int(rows["id"][newest_of_farthest])))
        return max(candidates)[1]

    def _keeping(self, which: Callable[[Any], Any]) -> "Backlog":
        kept = {camera: rows[which(rows["id"])] for camera, rows in self.tracks.items()}
        return Backlog({camera: rows for camera, rows in kept.items() if len(rows)})


def _in_order(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[rows["time"].argsort(kind="stable")]
