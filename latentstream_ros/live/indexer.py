"""The thread that makes stored frames searchable, without waiting for the VLM."""

import logging
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from latentstream_ros.errors import InputError
from latentstream_ros.live.loop import Loop
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.store import Frame, FrameGoneError
from latentstream_ros.query.resources import Models

_log = logging.getLogger(__name__)

_BACKLOG = None
"""The turn that is no camera's."""
_FIRST_REST, _LONGEST_REST = 0.25, 60.0
_LONGEST_PAUSE = 2.0


class _Retry(NamedTuple):
    due: float
    rest: float


class Indexer:
    """Takes turns: the newest frame of each camera, and then one frame of the backlog.

    So however far behind it falls, no camera's present waits for more than a round.
    """

    def __init__(self, memory: Memory, on_embedded: Callable[[Frame, bool], None]) -> None:
        self.fault = ""
        """Why a frame that is waiting to be tried again failed."""
        self._memory = memory
        self._on_embedded = on_embedded
        self._last_turn: dict[str | None, float] = {}
        self._retries: dict[int, _Retry] = {}
        self._failures_in_a_row = 0
        self._durations: deque[float] = deque(maxlen=20)
        self._models: Models | None = None
        self._loop = Loop("indexer", self._step, nap=0.5)
        self._loop.start()

    def least_seconds_for(self, frames: int) -> float:
        """At the best pace of late."""
        return frames * min(list(self._durations), default=0.0)

    def use(self, models: Models | None) -> None:
        """Frames wait while no models are loaded."""
        self._models = models
        self.wake()

    def wake(self) -> None:
        self._loop.wake()

    def catch_up(self, seconds: float) -> None:
        """Waits until every frame is indexed, if that should take no longer than `seconds`."""
        waiting = len(self._memory.backlog)
        if waiting and self.least_seconds_for(waiting) < seconds:
            self._loop.idle.wait(seconds)

    def stop(self) -> None:
        self._loop.stop()

    def _step(self) -> bool:
        """Returns whether there was a frame to try."""
        models = self._models
        if not models:
            return False
        if (frame_id := self._next()) is None:
            return self._add_old_regions(models)
        began = time.monotonic()
        try:
            frame = self._memory.frame(frame_id)
            wants_tokens = self._memory.embed(frame, models.encoder)
        except FrameGoneError:
            self._memory.discard([frame_id])
        except InputError as error:
            _log.warning("%s", error)
        except Exception as error:
            self._try_again_later(frame_id, error)
        else:
            self._durations.append(time.monotonic() - began)
            self._failures_in_a_row = 0
            self._on_embedded(frame, wants_tokens)
        return True

    def _add_old_regions(self, models: Models) -> bool:
        """Only while no frame waits, so nobody who waits for the backlog waits for this."""
        if not (models.encoder and self._memory.lacking_regions):
            return False
        self._loop.idle.set()
        self._memory.gain_regions(models.encoder)
        return True

    def _next(self) -> int | None:
        snapshot, now = self._memory.snapshot(), time.monotonic()
        backlog = snapshot.backlog
        if self._retries:
            failed = backlog.only(list(self._retries)).ids
            self._retries = {frame_id: self._retries[frame_id] for frame_id in failed}
            self.fault = self.fault if failed else ""
            backlog = backlog.without([each for each in failed if self._retries[each].due > now])
        if not len(backlog):
            return None
        present: dict[str | None, int] = {}
        for camera, rows in backlog.tracks.items():
            indexed = snapshot.cameras[camera].newest_indexed
            if indexed is None or rows["time"][-1] > indexed:
                present[camera] = int(rows["id"][-1])
        turns = [*present, _BACKLOG] if len(backlog) > len(present) else [*present]
        turn = min(turns, key=lambda each: self._last_turn.get(each, -1))
        self._last_turn[turn] = now
        if turn is _BACKLOG:
            return backlog.without(list(present.values())).farthest_from(snapshot.history)
        return present[turn]

    def _try_again_later(self, frame_id: int, error: Exception) -> None:
        if not self.fault:
            _log.exception("a frame could not be embedded, and will be tried again")
        self.fault = str(error) or type(error).__name__
        before = self._retries.get(frame_id)
        rest = min(2 * before.rest, _LONGEST_REST) if before else _FIRST_REST
        self._retries[frame_id] = _Retry(time.monotonic() + rest, rest)
        # An encoder that fails on everything must not keep a core busy.
        self._failures_in_a_row += 1
        self._loop.pause(min(0.01 * self._failures_in_a_row, _LONGEST_PAUSE))
