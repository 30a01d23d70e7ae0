"""A memory and its models, serving any number of callers."""

import dataclasses
import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.live.indexer import Indexer
from latentstream_ros.live.ticket import Ticket
from latentstream_ros.live.worker import INGEST, QUESTION, SETUP, Worker
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status
from latentstream_ros.models.hardware import release_heap
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query.answering import answer
from latentstream_ros.query.inquiry import Hooks, Models
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.startup import load_models, warm_up

_log = logging.getLogger(__name__)

_MOST_AWAITING_TOKENS = 64


class Engine:
    """Every method returns at once. The memory and the models come and go independently."""

    def __init__(self, config: Config, on_fatal: Callable[[str], None]) -> None:
        self.config = config
        self.memory: Memory | None = None
        self.models: Models | None = None
        self._on_fatal = on_fatal
        self._worker = Worker()
        self._indexer: Indexer | None = None
        self._lock = threading.Lock()
        self._tickets: list[Ticket] = []
        self._awaiting_frame: list[Ticket] = []
        # HSM is a cache. If the VLM cannot keep up, the oldest frames go without tokens.
        self._awaiting_tokens: deque[Frame] = deque(maxlen=_MOST_AWAITING_TOKENS)

    def open_memory(self, timeline: Timeline) -> None:
        self.memory = Memory(
            self.config.memory, POLICIES[self.config.query.policy].ingest, timeline
        )
        self._indexer = Indexer(self.memory, self._on_embedded)
        self._indexer.use(self.models)

    def close_memory(self) -> None:
        self.memory = None
        if self._indexer is not None:
            self._indexer.stop()
            self._indexer = None
        self._awaiting_tokens.clear()

    def load_models(self) -> None:
        self._worker.submit((SETUP, 0), self._load)

    def unload_models(self) -> None:
        self._end_all(Status.NOT_READY, "the models were unloaded")
        self._worker.submit((SETUP, 0), self._unload)

    def stop(self) -> bool:
        """Replies to everyone. Returns whether the worker has ended."""
        self._end_all(Status.NOT_READY, "the server is shutting down")
        self.close_memory()
        return self._worker.stop(timeout=3)

    def add(self, keyframe: Keyframe, age: int) -> None:
        if self.memory and self._indexer is not None:
            if frame := self.memory.add(keyframe, age):
                self._indexer.submit(frame)
            else:
                self._retry_waiting()

    def ask(self, ticket: Ticket) -> None:
        try:
            ticket.request.check()
        except InputError as error:
            return ticket.refuse(Status.INVALID, str(error))
        if not self.models:
            return ticket.refuse(Status.NOT_READY, "the models are not loaded yet")
        if not self.memory:
            return ticket.refuse(Status.NOT_READY, "the memory node is not configured")
        with self._lock:
            self._tickets = [other for other in self._tickets if not other.done]
            busy = len(self._tickets) > self.config.query.max_queue
            if not busy:
                self._tickets.append(ticket)
        if busy:
            return ticket.refuse(
                Status.BUSY, f"{self.config.query.max_queue} questions are waiting"
            )
        ticket.allow(ticket.request.timeout or self.config.query.timeout)
        return self._enqueue(ticket)

    def _enqueue(self, ticket: Ticket) -> None:
        self._worker.submit((QUESTION, ticket.deadline), lambda: self._answer(ticket))

    def _answer(self, ticket: Ticket) -> None:
        memory, models, request = self.memory, self.models, ticket.request
        if ticket.done or not (memory and models):
            return ticket.refuse(Status.NOT_READY, "the server is not configured")

        def checkpoint() -> None:
            self._worker.give_way((QUESTION, ticket.deadline))
            ticket.check()

        if request.max_age:
            # Freshness counts from when it was asked, however long it has waited since.
            waited = time.perf_counter() - ticket.received
            request = dataclasses.replace(request, max_age=request.max_age + waited)
            with self._lock:
                self._awaiting_frame.append(ticket)
        try:
            hooks = Hooks(checkpoint, ticket.on_text)
            result = answer(request, memory, models, self.config, hooks, ticket.received)
        except Exception as error:
            _log.exception("a question failed")
            return ticket.refuse(Status.FAILED, f"{type(error).__name__}: {error}")
        if request.max_age and result.status in (Status.CAMERA_STALE, Status.NO_FRAMES):
            ticket.fallback = result
            return None
        return ticket.finish(result)

    def _retry_waiting(self) -> None:
        with self._lock:
            waiting, self._awaiting_frame = self._awaiting_frame, []
        for ticket in waiting:
            if not ticket.done:
                self._enqueue(ticket)

    def _on_embedded(self, frame: Frame, wants_tokens: bool) -> None:
        self._retry_waiting()
        if wants_tokens:
            full = len(self._awaiting_tokens) == _MOST_AWAITING_TOKENS
            self._awaiting_tokens.append(frame)
            if not full:
                self._worker.submit((INGEST, 0), self._consolidate)

    def _consolidate(self) -> None:
        memory, models = self.memory, self.models
        if self._awaiting_tokens:
            frame = self._awaiting_tokens.popleft()
            if memory and models and isinstance(models.vlm, LatentModel):
                memory.consolidate(frame, models.vlm)

    def _load(self) -> None:
        try:
            models = warm_up(load_models(self.config, [self.config.query.policy]), self.config)
        except InputError as error:
            return self._on_fatal(str(error))
        except Exception as error:
            _log.exception("the models could not be loaded")
            return self._on_fatal(f"the models could not be loaded: {error}")
        self.models = models
        if self._indexer is not None:
            self._indexer.use(models)
        return _log.info("ready: %s, policy %s", models.vlm.name, self.config.query.policy)

    def _unload(self) -> None:
        self.models = None
        if self._indexer is not None:
            self._indexer.use(None)
        release_heap()

    def _end_all(self, status: Status, message: str) -> None:
        with self._lock:
            tickets, self._tickets = self._tickets, []
        for ticket in tickets:
            ticket.refuse(status, message)
