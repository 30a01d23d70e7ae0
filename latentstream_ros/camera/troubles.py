"""What is wrong with poses and depth, told once and only if it lasts."""

import re
from collections.abc import Callable

from latentstream_ros.clock import SECOND

_PATIENCE = 5 * SECOND
"""A robot's nodes start one after another, so the first frames often lack something."""
_MOST_TOLD = 100


class Troubles:
    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self._current: dict[str, tuple[str, int]] = {}
        self._told: set[str] = set()

    def of(self, part: str) -> str:
        return self._current.get(part, ("", 0))[0]

    def report(self, part: str, trouble: str, now: int) -> None:
        """An empty `trouble` says that the part is well."""
        known, since = self._current.get(part, ("", now))
        since = since if _kind(known) == _kind(trouble) else now
        self._current[part] = (trouble, since)
        if now - since >= _PATIENCE:
            self.tell_once(trouble)

    def finish(self) -> None:
        """Tells whatever is still wrong, however short the recording was."""
        for trouble, _ in self._current.values():
            self.tell_once(trouble)

    def tell_once(self, trouble: str) -> None:
        if trouble and _kind(trouble) not in self._told and len(self._told) < _MOST_TOLD:
            self._told.add(_kind(trouble))
            self._tell(trouble)


def _kind(trouble: str) -> str:
    """Messages that differ only in a count, such as of bytes, tell of one trouble."""
    return re.sub(r" \d+\b", "", trouble)
