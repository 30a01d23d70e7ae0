"""The SigLIP cache: an embedding for each frame, and the events that the frames fall into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.rigid import yaw_of
from latentstream_ros.camera.viewpoint import Gaze
from latentstream_ros.memory.record import Record
from latentstream_ros.memory.spans import EARLIEST, Times

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

_WHOLE = ("id", "time", "camera", "event", "slot", "map")
_WHERE = [("place", np.float32, 2), ("heading", np.float32), ("gaze", np.float32, 3)]
_ROW = np.dtype([*((name, np.int64) for name in _WHOLE), *_WHERE])


@dataclass(frozen=True)
class History:
    """Some frames, oldest first. It never changes, whatever is added to the index later."""

    rows: NDArray[Any]
    cameras: tuple[str, ...]
    maps: tuple[tuple[str, str], ...]
    """The (frame_id, map_id) pairs that the rows' `map` counts through; -1 is no pose."""
    all_vectors: Tensor
    record: Record = field(default_factory=Record)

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
    def places(self) -> Floats:
        """(frames, 2): the robot's x and y."""
        return self.rows["place"]

    @property
    def headings(self) -> Floats:
        """(frames,): the robot's yaw, in radians. Like the places, it is 0 without a pose."""
        return self.rows["heading"]

    @property
    def gazes(self) -> Floats:
        """(frames, 3): the camera's x, y and yaw or, without a viewpoint, the robot's."""
        return self.rows["gaze"]

    @property
    def events(self) -> Indices:
        """For each frame, the id of the frame that opened its event."""
        return self.rows["event"]

    @cached_property
    def spells(self) -> Indices:
        """For each frame, a number that it shares with those its camera took without a gap."""
        spells = self.rows["camera"].copy()
        for camera in self.cameras:
            own = self._is_of(camera)
            gaps_before = np.searchsorted(self.record.resumptions(camera), self.times[own], "right")
            spells[own] += gaps_before * len(self.cameras)
        return np.asarray(spells)

    def of_camera(self, camera: str) -> "History":
        return self[self._is_of(camera)]

    def times_of(self, camera: str) -> Indices:
        return np.asarray(self.times[self._is_of(camera)])

    def in_map(self, frame_id: str, map_id: str) -> "History":
        """The frames whose pose is in that frame of that map."""
        known = (frame_id, map_id) in self.maps
        return self[self.rows["map"] == (self.maps.index((frame_id, map_id)) if known else -2)]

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

    def _is_of(self, camera: str) -> Any:
        return self.rows["camera"] == (self.cameras.index(camera) if camera in self.cameras else -1)


class FrameIndex:
    """Arrays that are only appended to or replaced, so a `History` can share them."""

    def __init__(self, novelty: float) -> None:
        self._novelty = novelty
        self._count = 0
        self._rows = np.empty(0, _ROW)
        self._vectors = torch.empty(0, 0, dtype=torch.float16)
        self._cameras: dict[str, int] = {}
        self._maps: dict[tuple[str, str], int] = {}
        self._newest: dict[int, tuple[int, int, Tensor]] = {}
        """For each camera: its newest frame's time and event, and the vector that opened that."""
        self._in_order = True
        self._history: History | None = None

    @property
    def nbytes(self) -> int:
        return self._count * (_ROW.itemsize + 2 * self._vectors.shape[1])

    def add(
        self,
        frame_id: int,
        camera: str,
        time: int,
        pose: Pose | None,
        vector: Tensor,
        event: int | None = None,
        gaze: Gaze | None = None,
    ) -> int:
        """Returns the frame's event, which is its own id if it is novel."""
        code = self._cameras.setdefault(camera, len(self._cameras))
        newest, current, opener = self._newest.get(code, (time, frame_id, vector))
        if event is None:
            if time < newest:
                current, opener = self._event_before(code, time) or (frame_id, vector)
            event = current if opener.float() @ vector.float() >= self._novelty else frame_id
        if time >= newest:
            self._newest[code] = (time, event, opener if event == current else vector)
        slot = self._count
        if slot == len(self._rows):
            self._repack(np.arange(slot), max(256, slot * 5 // 4), len(vector))
        self._rows[slot] = (frame_id, time, code, event, slot, *self._whereabouts(pose, gaze))
        self._vectors[slot] = vector
        self._in_order &= slot == 0 or bool(self._rows["time"][slot - 1] <= time)
        self._count += 1
        self._history = None
        return event

    def newest(self, camera: str) -> int | None:
        """The time of the newest frame that the camera has had here."""
        entry = self._newest.get(self._cameras.get(camera, -1))
        return entry[0] if entry else None

    def shift(self, shifts_of: Callable[[Indices], Times]) -> None:
        """Moves each frame in time, by an amount that follows from its id."""
        self._rows, self._history = self._rows.copy(), None
        rows = self._rows[: self._count]
        rows["time"] += shifts_of(rows["id"])
        self._in_order = bool((np.diff(rows["time"]) >= 0).all())
        for code, (_, event, opener) in self._newest.items():
            newest = rows["time"][rows["camera"] == code].max(initial=EARLIEST)
            self._newest[code] = (int(newest), event, opener)

    def remove(self, frame_ids: Sequence[int]) -> None:
        rows = self.history().rows
        gone = np.isin(rows["id"], frame_ids)
        if gone.any():
            self._repack(rows["slot"][~gone], len(self._rows), self._vectors.shape[1])
            self._in_order = True
            # An event whose opener has gone must not live on through that frame's vector.
            self._newest = {
                code: entry if entry[1] not in rows["id"][gone] else (entry[0], 0, 0 * entry[2])
                for code, entry in self._newest.items()
            }

    def history(self) -> History:
        if self._history is None:
            rows, vectors = self._rows[: self._count], self._vectors[: self._count]
            if not self._in_order:
                rows = rows[np.argsort(rows["time"], kind="stable")]
            self._history = History(rows, tuple(self._cameras), tuple(self._maps), vectors)
        return self._history

    def _whereabouts(self, pose: Pose | None, gaze: Gaze | None) -> tuple[Any, ...]:
        """A row's map, place, heading and gaze."""
        if pose is None:
            return -1, (0, 0), 0, (0, 0, 0)
        number = self._maps.setdefault((pose.frame_id, pose.map_id), len(self._maps))
        place, heading = pose.position[:2], yaw_of(pose.orientation)
        return number, place, heading, gaze or (*place, heading)

    def _event_before(self, code: int, time: int) -> tuple[int, Tensor] | None:
        rows = self._rows[: self._count]
        earlier = np.flatnonzero((rows["camera"] == code) & (rows["time"] <= time))
        if not len(earlier):
            return None
        event = int(rows["event"][earlier[rows["time"][earlier].argmax()]])
        return event, self._vectors[int((rows["event"] == event).argmax())]

    def _repack(self, slots: Indices, size: int, width: int) -> None:
        rows, vectors = np.empty(size, _ROW), torch.empty(size, width, dtype=torch.float16)
        self._count = count = len(slots)
        if count:
            rows[:count] = self._rows[slots]
            rows["slot"][:count] = np.arange(count)
            torch.index_select(self._vectors, 0, torch.from_numpy(slots), out=vectors[:count])
        self._rows, self._vectors, self._history = rows, vectors, None
