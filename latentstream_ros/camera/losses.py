"""How many of a camera's recent frames were lost on their way here."""

from collections import deque

_WINDOW = 20.0
_FEWEST = 3
_TOLERATED = 0.2


class Losses:
    """Times are seconds on a steady clock."""

    def __init__(self) -> None:
        self.total = 0
        self._recent: deque[tuple[float, int, int]] = deque()

    def count(self, now: float, *, arrived: int = 0, lost: int = 0) -> None:
        self.total += lost
        self._recent.append((now, arrived, lost))
        self._expire(now)

    def complaint(self, now: float) -> str:
        """Empty while the losses are few."""
        self._expire(now)
        lost = sum(lost for _, _, lost in self._recent)
        sent = lost + sum(arrived for _, arrived, _ in self._recent)
        if lost < _FEWEST or lost <= _TOLERATED * sent:
            return ""
        return f"{lost} of the last {sent} frames were lost on the way"

    def _expire(self, now: float) -> None:
        while self._recent and self._recent[0][0] < now - _WINDOW:
            self._recent.popleft()
