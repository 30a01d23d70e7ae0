"""Placing keyframes in memory time, though they come from another clock over a slow link."""

from collections import deque

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND

_WINDOW = 60
_LATE = SECOND


class Arrivals:
    """Follows one camera.

    A keyframe tells when it was sent, on its sender's timeline. The least recent difference
    between that and our own is the one least inflated by delay, so it is the offset between them.
    """

    def __init__(self) -> None:
        self.newest: int | None = None
        """Memory time of the latest capture."""
        self.dark = False
        self._run = ""
        self._seq = 0
        self._offsets: dict[str, deque[int]] = {}

    def recall(self, time: int) -> None:
        """Takes the time of the newest frame of a saved memory, unless one has arrived since."""
        if not self._offsets:
            self.newest = time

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
            self._run, self._seq = run, -1
        self._offsets[run].append(now - age - keyframe.captured)
        time = keyframe.captured + min(self._offsets[run])
        if self.newest is not None and (run != self._run or seq <= self._seq):
            return min(time, self.newest - 1)
        if self.newest is not None and time < self.newest - _LATE:
            return time  # Older than a saved frame, and sent again after a restart.
        self.newest = time if self.newest is None else max(time, self.newest + 1)
        self._seq, self.dark = seq, not keyframe.jpeg
        return self.newest
