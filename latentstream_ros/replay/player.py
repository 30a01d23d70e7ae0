"""Feeds a recording to a memory, up to one moment after another."""

import logging
import time
from collections.abc import Callable

from latentstream_ros.clock import SECOND, Timeline, nanoseconds
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.query.resources import Models
from latentstream_ros.replay.recording import Recording, sample

_log = logging.getLogger(__name__)


class Player:
    """The memory's clock is the recording's, and stops at the moment asked for."""

    def __init__(
        self,
        recording: Recording,
        config: Config,
        models: Models,
        ingest: Ingest,
        on_progress: Callable[[float], object] = lambda _: None,
    ) -> None:
        self.frames = 0
        self.ingest_time = 0.0
        self._now = self._start = recording.start
        self.memory = Memory(config, ingest, Timeline(lambda: self._now))
        self._models = models
        self._on_progress = on_progress
        self._stream = sample(recording, config.camera, _log.debug)
        self._next = next(self._stream, None)

    def advance(self, seconds: float | None) -> None:
        """Ingests what was recorded up to `seconds` from the start, or to the end."""
        until = None if seconds is None else self._start + nanoseconds(seconds)
        encoder, model = self._models.encoder, self._models.vlm
        while self._next and (until is None or self._next[0] <= until):
            self._now, keyframe = max(self._now, self._next[0]), self._next[1]
            began = time.perf_counter()
            if keyframe and self.memory.take(
                keyframe, self._now - keyframe.captured, encoder, model
            ):
                self.frames += 1
                self.ingest_time += time.perf_counter() - began
                self._on_progress((self._now - self._start) / SECOND)
            self._next = next(self._stream, None)
        if until is not None:
            self._now = max(self._now, until)
