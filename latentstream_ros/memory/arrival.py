"""Placing keyframes in memory time, though they come from another clock over a slow link."""

from collections import deque

import numpy as np

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND
from latentstream_ros.memory.spans import Times

_WINDOW = 60
_LATE = SECOND
_MOST_HELD = 100_000
_SILENCE = 10 * SECOND
"""A sender that has been quiet for this long, and for two periods, is not about to deliver."""


class Arrivals:
    """Follows one camera.

    A keyframe tells when it was sent, on its sender's timeline. The least recent difference
    between that and our own is the one least inflated by delay, so it is the offset between them.
    """

    def __init__(self, period: int = SECOND) -> None:
        self.newest: int | None = None
        """Memory time of the latest capture."""
        self.dark = False
        self._period = period
        self._heard = 0
        self._held: dict[int, int] = {}
        """By sequence number, the likely times of frames that the sender holds and we lack."""
        self._run = ""
        self._seq = 0
        self._offsets: dict[str, deque[int]] = {}

    def recall(self, time: int) -> None:
        """Takes the time of the newest frame of a saved memory, unless one has arrived since."""
        if not self._offsets:
            self.newest = time

    def held(self, now: int) -> Times:
        """The likely times of frames that were missed, as in an outage, and are still to come."""
        coming = now - self._heard <= max(_SILENCE, 2 * self._period)
        return np.fromiter(self._held.values() if coming else (), np.int64)

    def resynchronise(self) -> None:
        """Forgets the offsets, as our own timeline may have jumped."""
        for offsets in self._offsets.values():
            offsets.clear()

    def place(self, keyframe: Keyframe, age: int, now: int) -> int:
        """The memory time of a keyframe that left `age` after its capture and came at `now`."""
        _, run, seq = keyframe.id
        if run not in self._offsets:
            # The run before may still have frames on their way.
            self._offsets = {self._run: self._offsets.get(self._run, deque(maxlen=_WINDOW))}
            self._offsets[run] = deque(maxlen=_WINDOW)
            self._run, self._seq, self._held = run, -1, {}
        self._offsets[run].append(now - age - keyframe.captured)
        time = keyframe.captured + min(self._offsets[run])
        if run == self._run:
            self._count_held(keyframe, time, now)
        if self.newest is not None and (run != self._run or seq <= self._seq):
            return min(time, self.newest - 1)
        self._seq = seq
        if self.newest is not None and time < self.newest - _LATE:
            return time  # Older than a saved frame, and sent again after a restart.
        self.newest = time if self.newest is None else max(time, self.newest + 1)
        self.dark = not keyframe.jpeg
        return self.newest

    def _count_held(self, keyframe: Keyframe, time: int, now: int) -> None:
        seq = keyframe.id.seq
        oldest = max(keyframe.oldest_held or seq, seq - _MOST_HELD)
        if keyframe.oldest_held or seq > self._seq:
            self._held = {each: at for each, at in self._held.items() if each >= oldest}
        for missed in range(max(oldest, self._seq + 1), seq):
            self._held[missed] = time - (seq - missed) * self._period
        self._held.pop(seq, None)
        self._heard = now
