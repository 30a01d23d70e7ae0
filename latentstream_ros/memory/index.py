"""The SigLIP cache: an embedding for each frame, and the events that the frames fall into."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

_ROW = np.dtype([(name, np.int64) for name in ("id", "time", "camera", "event", "slot")])


@dataclass(frozen=True)
class History:
    """Some frames, oldest first. It never changes, whatever is added to the index later."""

    rows: NDArray[Any]
    cameras: tuple[str, ...]
    all_vectors: Tensor

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Any) -> "History":
        return replace(self, rows=self.rows[which])

    @property
    def ids(self) -> Indices:
        return self.rows["id"]

    @property
    def times(self) -> Indices:
        return self.rows["time"]

    @property
    def events(self) -> Indices:
        """For each frame, the id of the frame that opened its event."""
        return self.rows["event"]

    def of_camera(self, camera: str) -> "History":
        code = self.cameras.index(camera) if camera in self.cameras else -1
        return self[self.rows["camera"] == code]

    def between(self, since: int | None, until: int | None) -> "History":
        start = None if since is None else np.searchsorted(self.times, since)
        stop = None if until is None else np.searchsorted(self.times, until, side="right")
        return self[start:stop]

    def vectors(self) -> Tensor:
        """(frames, width)"""
        return self.all_vectors[self.rows["slot"].copy()].float()

    def cosines(self, vector: Tensor) -> Floats:
        scores = self.all_vectors @ vector.to(self.all_vectors.dtype)
        return np.asarray(scores.numpy()[self.rows["slot"]], np.float32)


class FrameIndex:
    """Append-only arrays, so that a `History` can share them without a copy."""

    def __init__(self, novelty: float) -> None:
        self._novelty = novelty
        self._count = 0
        self._rows = np.empty(0, _ROW)
        self._vectors = torch.empty(0, 0, dtype=torch.float16)
        self._cameras: dict[str, int] = {}
        self._newest: dict[int, int] = {}
        self._openers: dict[int, int] = {}
        self._in_order = True

    def add(self, frame_id: int, camera: str, time: int, vector: Tensor) -> bool:
        """Returns whether the frame is novel, and so opens an event."""
        code = self._cameras.setdefault(camera, len(self._cameras))
        slot, before = self._count, self._predecessor(code, time)
        event = frame_id
        if before is not None:
            current = int(self._rows["event"][before])
            if self._vectors[self._openers[current]].float() @ vector >= self._novelty:
                event = current
        if slot == len(self._rows):
            self._grow(len(vector))
        self._rows[slot] = (frame_id, time, code, event, slot)
        self._vectors[slot] = vector
        self._openers.setdefault(event, slot)
        if before == self._newest.get(code):
            self._newest[code] = slot
        self._in_order &= slot == 0 or bool(self._rows["time"][slot - 1] <= time)
        self._count += 1
        return event == frame_id

    def history(self) -> History:
        rows = self._rows[: self._count]
        if not self._in_order:
            rows = rows[np.argsort(rows["time"], kind="stable")]
        return History(rows, tuple(self._cameras), self._vectors[: self._count])

    def _predecessor(self, code: int, time: int) -> int | None:
        newest = self._newest.get(code)
        if newest is None or self._rows["time"][newest] <= time:
            return newest
        rows = self._rows[: self._count]
        earlier = rows[(rows["camera"] == code) & (rows["time"] <= time)]
        return int(earlier["slot"][earlier["time"].argmax()]) if len(earlier) else None

    def _grow(self, width: int) -> None:
        size = max(256, self._count * 3 // 2)
        self._rows = np.resize(self._rows, size)
        vectors = torch.empty(size, width, dtype=torch.float16)
        if self._count:
            vectors[: self._count] = self._vectors[: self._count]
        self._vectors = vectors
