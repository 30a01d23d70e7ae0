"""The thread that makes stored frames searchable, without waiting for the VLM."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.store import Frame, FrameGoneError
from latentstream_ros.query.inquiry import Models

_log = logging.getLogger(__name__)

_LIVE = 3 * SECOND


class Indexer:
    """Takes live frames first, so that no backlog can keep the present out of the memory."""

    def __init__(self, memory: Memory, on_embedded: Callable[[Frame, bool], None]) -> None:
        self._memory = memory
        self._on_embedded = on_embedded
        self._live: deque[tuple[int, int]] = deque()
        self._backlog: deque[int] = deque()
        self._changed = threading.Condition()
        self._models: Models | None = None
        self._stopping = self._full = False
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._thread.start()

    def __len__(self) -> int:
        return len(self._live) + len(self._backlog) + len(self._memory.unembedded)

    def use(self, models: Models | None) -> None:
        """Frames wait while no models are loaded."""
        with self._changed:
            self._models = models
            self._changed.notify()

    def submit(self, frame: Frame) -> None:
        with self._changed:
            if self._is_live(frame.time):
                self._live.append((frame.id, frame.time))
            else:
                self._backlog.append(frame.id)
            self._changed.notify()

    def make_room(self) -> None:
        with self._changed:
            self._full = True
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    def _is_live(self, time: int) -> bool:
        return self._memory.timeline.now() - time < _LIVE

    def _run(self) -> None:
        while self._step():
            pass

    def _step(self) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: self._stopping or self._full or (self._models and len(self))
            )
            if self._stopping:
                return False
            models, full, self._full = self._models, self._full, False
            while self._live and not self._is_live(self._live[0][1]):
                self._backlog.append(self._live.popleft()[0])
            frame_id = None if full else self._next()
        try:
            if frame_id is None or not models:
                self._memory.make_room()
            else:
                frame = self._memory.store.get(frame_id)
                self._on_embedded(frame, self._memory.embed(frame, models.encoder))
        except FrameGoneError:
            pass
        except InputError as error:
            _log.warning("%s", error)
        except Exception:
            _log.exception("a frame could not be embedded")
        return True

    def _next(self) -> int:
        if self._live:
            return self._live.popleft()[0]
        return self._backlog.popleft() if self._backlog else self._memory.unembedded.popleft()
