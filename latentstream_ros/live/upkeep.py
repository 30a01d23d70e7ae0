"""The thread that keeps the memory within its bounds, and on the disk."""

import logging
import threading
import time
from collections.abc import Callable

from latentstream_ros.camera.keyframe import FrameId
from latentstream_ros.memory.memory import Memory

_log = logging.getLogger(__name__)

_RETRY_EVERY = 1.0
_SAVE_EVERY = 30.0


class Upkeep:
    """It needs no model, so it goes on while they load, stall or fall behind."""

    def __init__(self, memory: Memory, on_saved: Callable[[FrameId], None]) -> None:
        """`on_saved` hears of each frame that reaches the disk after a spell in RAM."""
        self._memory, self._on_saved = memory, on_saved
        self._saved_at = time.monotonic()
        self._woken, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                busy = self._step()
            except Exception:
                _log.exception("the memory's upkeep failed")
                busy = False
            # Python's locks are not fair, so even a busy thread has to let the others in.
            self._woken.wait(0.002 if busy else _RETRY_EVERY)

    def _step(self) -> bool:
        memory = self._memory
        memory.now()  # A correction of the clock is saved even while no frames come.
        if time.monotonic() - self._saved_at > _SAVE_EVERY:
            self._saved_at = time.monotonic()
            memory.save()
        made_room = memory.make_room()
        saved = memory.store.write_back() if memory.fill()[1] < 1 else []
        for frame_id in saved:
            self._on_saved(frame_id)
        return made_room or bool(saved)
