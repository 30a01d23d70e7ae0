"""Memory time: integer nanoseconds that never run backwards, whatever the clock does."""

import threading
import time
from collections.abc import Callable

SECOND = 1_000_000_000
YEAR_2000 = 946_684_800 * SECOND
"""A clock that reads less, as in a video or a simulation, tells no date."""
_JUMP = SECOND

Clock = Callable[[], int]


def nanoseconds(seconds: float) -> int:
    return round(seconds * SECOND)


def time_since_boot() -> int:
    """A steady clock that counts a suspend too, so that waking up is no jump."""
    return time.clock_gettime_ns(time.CLOCK_BOOTTIME)


class Timeline:
    """Follows a clock, but carries on smoothly across its jumps, each of which opens an epoch.

    `steady` measures the time that really passed, which exposes forward jumps too. Leave it out
    for a simulated clock, which may run at any speed. With `starts_late`, a reading of zero means
    that the clock has not begun, and its first real reading is a jump.
    """

    def __init__(
        self, clock: Clock, steady: Clock | None = None, *, starts_late: bool = False
    ) -> None:
        self._clock = clock
        self._steady = steady
        self._starts_late = starts_late
        self._lock = threading.Lock()
        self._reading = self._now = clock()
        self._steady_reading = steady() if steady else 0
        self.epoch = 0

    @property
    def offset(self) -> int:
        """Memory time less the clock's. It changes only when the clock jumps."""
        with self._lock:
            return self._now - self._reading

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
                began = self._starts_late and self._reading == 0 and reading != 0
                jumped = began or passed < -_JUMP
            if jumped:
                self.epoch += 1
                self._reading, passed = reading, really_passed
            if passed >= 0:
                self._reading = reading
                self._now += passed
            return self._now

    def from_clock(self, reading: int) -> int:
        """The memory time of a reading of the clock as it is set now."""
        self.now()
        with self._lock:
            return self._now + reading - self._reading
