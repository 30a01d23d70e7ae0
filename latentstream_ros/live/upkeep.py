"""The thread that keeps the memory within its bounds, and on the disk."""

import time
from collections.abc import Callable

from latentstream_ros.camera.keyframe import FrameId
from latentstream_ros.live.loop import Loop
from latentstream_ros.memory.memory import Memory

_RETRY_EVERY = 1.0
_SAVE_EVERY = 30.0


class Upkeep:
    """It needs no model, so it goes on while they load, stall or fall behind."""

    def __init__(self, memory: Memory, on_saved: Callable[[FrameId], None]) -> None:
        """`on_saved` hears of each frame that reaches the disk after a spell in RAM."""
        self._memory, self._on_saved = memory, on_saved
        self._saved_at = time.monotonic()
        self._loop = Loop("upkeep", self._step, _RETRY_EVERY)
        self._loop.start()

    def wake(self) -> None:
        self._loop.wake()

    def stop(self) -> None:
        self._loop.stop()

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
        self._loop.pause(0.002)  # Python's locks are not fair, and recording needs the store's.
        return made_room or bool(saved)
