"""An open memory, and the work of keeping its caches up with it."""

import contextlib
import logging
from collections import deque
from collections.abc import Callable
from pathlib import Path

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.live.indexer import Indexer
from latentstream_ros.live.upkeep import Upkeep
from latentstream_ros.live.worker import INGEST, SETUP, Worker
from latentstream_ros.memory.memory import Memory, MemoryFullError
from latentstream_ros.memory.store import Frame, FrameGoneError, FrameStore
from latentstream_ros.messages import UnansweredError
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Models

_log = logging.getLogger(__name__)

_MOST_AWAITING_TOKENS = 64


class Recorder:
    def __init__(
        self,
        config: Config,
        timeline: Timeline,
        folder: Path | None,
        worker: Worker,
        on_frame: Callable[[], None],
        on_saved: Callable[[FrameId], None],
    ) -> None:
        self.memory = Memory(
            config, POLICIES[config.query.policy].ingest, timeline, FrameStore(folder)
        )
        self.indexer = Indexer(self.memory, self._on_embedded)
        self._upkeep = Upkeep(self.memory, on_saved)
        self._worker, self._on_frame = worker, on_frame
        self._layouts = 0
        self._models: Models | None = None
        # HSM is a cache. If the VLM cannot keep up, the oldest frames go without tokens.
        self._awaiting_tokens: deque[int] = deque(maxlen=_MOST_AWAITING_TOKENS)
        held = len(self.memory.snapshot().history) + len(self.memory.backlog)
        _log.info("the memory is in %s, with %d frames", folder or "RAM", held)

    def use(self, models: Models | None) -> None:
        self._models = models
        self._rebuild_hsm()
        self.indexer.use(models)

    def add(self, keyframe: Keyframe, age: int) -> bool:
        """Returns whether to acknowledge it: it is saved, or the memory has no use for it.

        A frame that a failed disk has put in RAM is reported later, to `on_saved`.
        """
        try:
            frame = self.memory.add(keyframe, age)
        except MemoryFullError:
            return False
        finally:
            self._upkeep.wake()
        if frame:
            self.indexer.wake()
        else:
            self._on_frame()
        return not self.memory.store.is_unsaved(keyframe.id)

    def tick(self) -> None:
        if self._layouts != self.memory.layouts:
            self._layouts = self.memory.layouts
            self._worker.submit((SETUP, 0), self._rebuild_hsm)

    def close(self) -> None:
        self._models = None
        self._upkeep.stop()
        self.indexer.stop()
        self.memory.close()

    def _rebuild_hsm(self) -> None:
        self.memory.drop_tokens()
        self._awaiting_tokens.clear()
        if self._models and isinstance(self._models.vlm, LatentModel):
            for frame_id in self.memory.worth_consolidating(_MOST_AWAITING_TOKENS // 2):
                self._await_tokens(frame_id)

    def _on_embedded(self, frame: Frame, wants_tokens: bool) -> None:
        if wants_tokens:
            self._await_tokens(frame.id)
        self._on_frame()

    def _await_tokens(self, frame_id: int) -> None:
        full = len(self._awaiting_tokens) == _MOST_AWAITING_TOKENS
        self._awaiting_tokens.append(frame_id)
        if not full:
            self._worker.submit((INGEST, 0), self._consolidate)

    def _consolidate(self) -> None:
        models = self._models
        # A frame whose tokens overflow goes without; any question that needs it says so.
        with contextlib.suppress(IndexError, FrameGoneError, UnansweredError):
            frame_id = self._awaiting_tokens.popleft()
            if models and isinstance(models.vlm, LatentModel):
                self.memory.consolidate(self.memory.frame(frame_id), models.vlm)
