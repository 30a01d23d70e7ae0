"""The one thread that owns the VLM."""

import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable

_log = logging.getLogger(__name__)

Priority = tuple[int, float]
"""A class of work, then a deadline within the class. The lower goes first."""

QUESTION, SETUP, WATCH, INGEST = range(4)
"""Loading and unloading come after questions, so that they never run inside one. HSM is only a
cache, so it gets the time that is left."""


class Worker:
    """Runs jobs by priority. A long job calls `give_way` between its steps."""

    def __init__(self) -> None:
        self._jobs: list[tuple[Priority, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._changed = threading.Condition()
        self._stopping = False
        self._step_began: float | None = None
        self._thread = threading.Thread(target=self._run, name="model", daemon=True)
        self._thread.start()

    @property
    def seconds_in_step(self) -> float:
        """Since the running job last gave way."""
        began = self._step_began
        return 0.0 if began is None else time.monotonic() - began

    def begin_step(self) -> None:
        self._step_began = time.monotonic()

    def submit(self, priority: Priority, job: Callable[[], None]) -> None:
        with self._changed:
            heapq.heappush(self._jobs, (priority, next(self._order), job))
            self._changed.notify()

    def give_way(self, priority: Priority) -> None:
        """Runs, here and now, every waiting job that is more urgent."""
        while True:
            self.begin_step()
            with self._changed:
                if self._stopping or not self._jobs or self._jobs[0][0] >= priority:
                    return
                job = heapq.heappop(self._jobs)[2]
            try:
                job()
            except Exception:
                _log.exception("a job failed")

    def stop(self, timeout: float) -> bool:
        """Drops the waiting jobs. Returns whether the running one ended in time."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def _run(self) -> None:
        while not self._stopping:
            self.give_way((2**31, 0))
            self._step_began = None
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._stopping)
