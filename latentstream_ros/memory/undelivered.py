"""The frames that a camera node holds and the memory lacks, as after an outage."""

import numpy as np

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND
from latentstream_ros.memory.spans import Times

_MOST = 100_000
_SILENCE = 10 * SECOND


class Undelivered:
    """Follows one camera. Each keyframe says which sequence numbers its sender still holds."""

    def __init__(self, period: int) -> None:
        self._period = period
        self._run = ""
        self._highest_seq = 0
        self._heard = 0
        self._times: dict[int, int] = {}
        """By sequence number. They are estimates, from the time of a frame that did come."""

    def hear(self, keyframe: Keyframe, age: int, now: int) -> None:
        """Takes note of any keyframe, whether or not the memory can take it."""
        _, run, seq = keyframe.id
        if run != self._run:
            self._run, self._highest_seq, self._times = run, 0, {}
        held = (keyframe.held or range(seq, seq + 1))[-_MOST:]
        self._times = {each: time for each, time in self._times.items() if each >= held.start}
        for each in range(max(held.start, self._highest_seq + 1), held.stop):
            self._times[each] = min(now, now - age + max(each - seq, -_MOST) * self._period)
        self._highest_seq, self._heard = max(self._highest_seq, held.stop - 1), now

    def deliver(self, keyframe: Keyframe) -> None:
        self._times.pop(keyframe.id.seq, None)

    def times(self, now: int) -> Times:
        """Empty once the sender has gone quiet, since it is then not about to deliver."""
        coming = now - self._heard <= max(_SILENCE, 2 * self._period)
        return np.fromiter(self._times.values() if coming else (), np.int64)
