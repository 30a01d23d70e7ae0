"""What the latest answers were about, so that a follow-up can say "it"."""

import threading
from typing import NamedTuple

from cachetools import LRUCache

MOST_KEPT = 256


class Subject(NamedTuple):
    things: tuple[str, ...]
    frame_id: int | None
    """Of the answer's first evidence."""


class Subjects:
    """Safe to use from any thread. They are not saved, and hold nothing from any picture."""

    def __init__(self) -> None:
        self._by_answer: LRUCache[str, Subject] = LRUCache(MOST_KEPT)
        self._lock = threading.Lock()

    def keep(self, answer_id: str, subject: Subject) -> None:
        with self._lock:
            self._by_answer[answer_id] = subject

    def of(self, answer_id: str) -> Subject | None:
        with self._lock:
            return self._by_answer.get(answer_id)
