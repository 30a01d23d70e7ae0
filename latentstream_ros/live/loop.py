"""A thread that takes one small step after another, and sleeps when there is none to take."""

import logging
import threading
from collections.abc import Callable

_log = logging.getLogger(__name__)

_LONGEST_STEP = 5.0
"""Seconds after which a step that hangs no longer keeps the memory from being closed."""


class Loop:
    def __init__(self, name: str, step: Callable[[], bool], nap: float) -> None:
        """`step` returns whether it found work. If not, the next comes after `nap` or a `wake`."""
        self.idle = threading.Event()
        self._step, self._nap = step, nap
        self._woken, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self.idle.clear()
        self._woken.set()

    def pause(self, seconds: float) -> None:
        """For use within a step. Only `stop` cuts it short."""
        self._stopping.wait(seconds)

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join(_LONGEST_STEP)

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                if self._step():
                    continue
            except Exception:
                _log.exception("a step of the %s failed", self._thread.name)
            self.idle.set()
            self._woken.wait(self._nap)
