"""A memory and its models, serving any number of callers."""

import contextlib
import dataclasses
import logging
import statistics
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from latentstream_ros.camera.keyframe import FrameId
from latentstream_ros.clock import Timeline, nanoseconds
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.live.pending_request import PendingRequest
from latentstream_ros.live.recorder import Recorder
from latentstream_ros.live.request_queue import RequestQueue
from latentstream_ros.live.worker import SETUP, WATCH
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.spans import EARLIEST
from latentstream_ros.memory.store import FrameGoneError
from latentstream_ros.messages import Answer, Request, Status, UnansweredError
from latentstream_ros.models.hardware import release_heap, trim_heap
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.startup import load_models, warm_up
from latentstream_ros.query.watches import Event, Watches

_log = logging.getLogger(__name__)

ERASED = "part of the memory was erased; ask again"
_FAILURES_IN_A_ROW = 3
_TICKS_A_TRIM = 30
_BRIEF_WAIT = 0.5


class Engine:
    """Only `forget` and `open_memory` take long. The memory and the models come and go apart."""

    def __init__(
        self,
        config: Config,
        on_fatal: Callable[[str], None],
        on_event: Callable[[Event], None] = lambda _: None,
    ) -> None:
        self.config = config
        self.recorder: Recorder | None = None
        self.watches: Watches | None = None
        self.models: Models | None = None
        self.questions = RequestQueue(config.query, self._solve, self._seconds_to_index)
        self.searches = RequestQueue(config.query, self._solve, self._seconds_to_index)
        """For requests that do not need the VLM, and so never wait for it."""
        self.serving = True
        """Whether watches are checked."""
        self._on_fatal, self._on_event = on_fatal, on_event
        self._loading = self._looking = False
        self._failures = self._ticks = 0
        self._watches_failed_until = EARLIEST
        self._latencies: deque[float] = deque(maxlen=20)

    @property
    def latency(self) -> float | None:
        """The median time to the first token, of late."""
        return statistics.median(recent) if (recent := list(self._latencies)) else None

    def open_memory(
        self,
        timeline: Timeline,
        folder: Path | None,
        on_saved: Callable[[FrameId], None] = lambda _: None,
    ) -> None:
        worker = self.questions.worker
        recorder = Recorder(self.config, timeline, folder, worker, self._on_frame, on_saved)
        try:
            self.watches = Watches(recorder.memory, self.config, self._on_event)
        except InputError:
            recorder.close()
            raise
        self.recorder, self._watches_failed_until = recorder, EARLIEST
        recorder.use(self.models)

    def close_memory(self, why: str = "the memory was closed") -> None:
        recorder, watches, self.recorder, self.watches = self.recorder, self.watches, None, None
        self._end_all(Status.NOT_READY, why)
        if recorder and watches is not None:
            watches.tick(why)
            recorder.close()

    def load_models(self) -> None:
        self.questions.worker.submit((SETUP, 0), self._load)

    def unload_models(self) -> None:
        self._end_all(Status.NOT_READY, "the models were unloaded")
        self.questions.worker.submit((SETUP, 0), lambda: self._use(None))

    def stop(self) -> bool:
        """Replies to everyone. Returns whether the workers have ended."""
        self._end_all(Status.NOT_READY, "the server is shutting down")
        stopped = [queue.worker.stop(timeout=1.5) for queue in (self.questions, self.searches)]
        self.close_memory("the server is shutting down")
        return all(stopped)

    def ask(self, pending: PendingRequest, *, needs_vlm: bool = True) -> None:
        try:
            pending.request.check()
        except InputError as error:
            return pending.refuse(Status.INVALID, str(error))
        if reason := self._unready():
            return pending.refuse(Status.NOT_READY, reason)
        return (self.questions if needs_vlm else self.searches).submit(pending)

    def forget(
        self, since: int | None, until: int | None, on_gone: Callable[[], None] = lambda: None
    ) -> int:
        """As `Memory.forget`. It also ends whatever is under way, which might cite that time."""
        recorder, watches = self.recorder, self.watches
        if not recorder or watches is None:
            raise InputError("the memory node is not configured")
        if since is not None and until is not None and since > until:
            raise InputError("`since` is later than `until`")

        def withdraw() -> None:
            self._end_all(Status.CANCELLED, ERASED)
            watches.drop_evidence()
            on_gone()

        return recorder.memory.forget(since, until, withdraw)

    def tick(self) -> None:
        """Call this about once a second."""
        self._ticks += 1
        if self._ticks % _TICKS_A_TRIM == 0:
            self.questions.worker.submit((SETUP, 0), trim_heap)
        if recorder := self.recorder:
            recorder.tick()
        for queue in (self.questions, self.searches):
            queue.check_backlog()
        if self.watches is not None:
            self.watches.tick(
                self._unready() or "the query node is not active" * (not self.serving)
            )
        stalled = max(queue.worker.seconds_in_step for queue in (self.questions, self.searches))
        if stalled > self.config.nodes.stall_after and not self._loading:
            self._on_fatal(f"the model has been stuck in one step for {stalled:.0f} s")

    def _unready(self) -> str:
        if not self.models:
            return "the models are not loaded yet"
        return "" if self.recorder else "the memory node is not configured"

    def _solve(self, request: Request, hooks: Hooks, pending: PendingRequest) -> Answer:
        recorder, models = self.recorder, self.models
        if not (recorder and models):
            return Answer(request.question, Status.NOT_READY, self._unready())
        if pending.asked is None:
            pending.asked = recorder.memory.snapshot().latest
            if not pending.policy:
                # A no would have to wait for these frames, and then be worked out a second time.
                recorder.indexer.catch_up(_BRIEF_WAIT)
        hooks = dataclasses.replace(hooks, asked=pending.asked)
        given, broke = self._answer(
            request, recorder.memory, models, self.config, hooks, pending.received, pending.policy
        )
        if broke:
            self._count_failure(given)
        elif given.status == Status.OK and not pending.policy:
            self._failures = 0
            self._latencies.append(given.first_token_time)
        return given

    def _seconds_to_index(self, frames: int) -> float:
        recorder = self.recorder
        return recorder.indexer.least_seconds_for(frames) if recorder else 0.0

    def _answer(
        self,
        request: Request,
        memory: Memory,
        models: Models,
        config: Config,
        hooks: Hooks,
        received: float | None = None,
        policy: Policy | None = None,
    ) -> tuple[Answer, bool]:
        """`answer`, where an exception fails the one question; and whether the model broke."""
        broke = False
        try:
            while True:
                try:
                    given = answer(request, memory, models, config, hooks, received, policy)
                    break
                except FrameGoneError:
                    hooks.checkpoint()
        except UnansweredError as error:
            return Answer(request.question, error.status, str(error)), False
        except Exception as error:
            _log.exception("a question failed")
            given = Answer(request.question, Status.FAILED, f"{type(error).__name__}: {error}")
            # These are torch's. A restart would mend no other, such as one that a wording causes.
            broke = isinstance(error, RuntimeError | MemoryError)
        if given.status == Status.FAILED:
            release_heap()
        return given, broke

    def _count_failure(self, given: Answer) -> None:
        self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW:
            self._on_fatal(
                f"{self._failures} questions in a row failed; the last with {given.message}"
            )

    def _on_frame(self) -> None:
        for queue in (self.questions, self.searches):
            queue.on_frame()
        if self.watches and not self._looking:
            self._looking = True
            self.questions.worker.submit((WATCH, 0), self._look)

    def _look(self) -> None:
        self._looking = False
        watches, models, worker = self.watches, self.models, self.questions.worker
        if not ((recorder := self.recorder) and watches and models and self.serving):
            return
        newest = int(recorder.memory.snapshot().history.times[-1:].max(initial=EARLIEST))
        outcomes: list[tuple[Answer, bool]] = []

        def ask(*arguments: Any) -> Answer:
            outcomes.append(self._answer(*arguments))
            return outcomes[-1][0]

        def checkpoint() -> None:
            # Only questions may cut in, since the models must not be unloaded in mid-look.
            worker.give_way((SETUP, 0))
            if self.watches is not watches:
                raise UnansweredError(Status.NOT_READY, "the memory was closed")

        with contextlib.suppress(UnansweredError):
            watches.look(models, Hooks(checkpoint), ask)
        broken = [given for given, broke in outcomes if broke]
        if any(given.status == Status.OK for given, _ in outcomes):
            self._failures = 0
        elif broken and newest > self._watches_failed_until:
            # One moment's frames count once, however many watches, cameras and looks fail on them.
            self._watches_failed_until = newest + nanoseconds(0.9 / self.config.camera.sample_rate)
            self._count_failure(broken[-1])

    def _load(self) -> None:
        self._loading = True
        try:
            models = warm_up(
                load_models(self.config, [POLICIES[self.config.query.policy]]), self.config
            )
            self._use(models)
            _log.info("ready, with the policy %s", self.config.query.policy)
        except InputError as error:
            self._on_fatal(str(error))
        except Exception as error:
            _log.exception("the models could not be loaded")
            self._on_fatal(f"the models could not be loaded: {error}")
        self.questions.worker.begin_step()
        self._loading = False

    def _use(self, models: Models | None) -> None:
        if recorder := self.recorder:
            recorder.use(models)
        self.models = models
        release_heap()

    def _end_all(self, status: Status, message: str) -> None:
        for queue in (self.questions, self.searches):
            queue.end_all(status, message)
