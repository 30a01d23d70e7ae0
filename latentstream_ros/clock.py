"""Memory time: integer nanoseconds that never run backwards, whatever the clock does."""

import threading
from collections.abc import Callable

SECOND = 1_000_000_000
YEAR_2000 = 946_684_800 * SECOND
"""A clock that reads less, as in a video or a simulation, tells no date."""
_JUMP = SECOND

Clock = Callable[[], int]


def nanoseconds(seconds: float) -> int:
    return round(seconds * SECOND)


class Timeline:
    """Follows a clock, but carries on smoothly across its jumps, each of which opens an epoch.

    `steady` measures the time that really passed, which exposes forward jumps too. Leave it out
    for a simulated clock, which may run at any speed.
    """

    def __init__(self, clock: Clock, steady: Clock | None = None) -> None:
        self._clock = clock
        self._steady = steady
        self._lock = threading.Lock()
        self._reading = self._now = clock()
        self._steady_reading = steady() if steady else 0
        self._true_offset: int | None = None
        self.epoch = 0

    @property
    def offset(self) -> int | None:
        """Memory time less the clock's, to be saved; None while the clock is known to be wrong."""
        with self._lock:
            return None if self._true_offset is not None else self._now - self._reading

    def resume(self, newest: int, offset: int) -> None:
        """Carries on after a saved memory, whose time was `offset` ahead of the clock.

        A clock that is behind the memory has not been set yet. If it is set later, the time for
        which the robot was off is made up then.
        """
        with self._lock:
            self._now = max(self._reading + offset, newest + 1)
            self._true_offset = offset if self._reading + offset < newest - _JUMP else None

    def now(self) -> int:
        with self._lock:
            reading = self._clock()
            passed = reading - self._reading
            if self._steady:
                steady_reading = self._steady()
                really_passed = steady_reading - self._steady_reading
                self._steady_reading = steady_reading
                jumped = abs(passed - really_passed) > _JUMP
            else:
                really_passed = 0
                jumped = passed < -_JUMP
            if jumped:
                self.epoch += 1
                self._reading, passed = reading, really_passed
                if self._true_offset is not None and reading + self._true_offset > self._now:
                    passed, self._true_offset = reading + self._true_offset - self._now, None
            if passed >= 0:
                self._reading = reading
                self._now += passed
            return self._now

    def from_clock(self, reading: int) -> int:
        """The memory time of a reading of the clock as it is set now."""
        self.now()
        with self._lock:
            return self._now + reading - self._reading
