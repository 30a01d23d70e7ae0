"""The queue of requests in front of a worker."""

import dataclasses
import threading
import time
from collections.abc import Callable

from latentstream_ros.config import QueryConfig
from latentstream_ros.live.pending_request import PendingRequest
from latentstream_ros.live.worker import QUESTION, Worker
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.query.coverage import backlog_message
from latentstream_ros.query.resources import Hooks

Solve = Callable[[Request, Hooks, PendingRequest], Answer]


class RequestQueue:
    """Bounded, and in order of deadline: an urgent request runs between the steps of another."""

    def __init__(
        self, config: QueryConfig, solve: Solve, seconds_to_index: Callable[[int], float]
    ) -> None:
        self.worker = Worker()
        self._config, self._solve, self._seconds_to_index = config, solve, seconds_to_index
        self._lock = threading.Lock()
        self._admitted: list[PendingRequest] = []
        self._awaiting_frame: list[PendingRequest] = []
        self._awaiting_backlog: list[tuple[PendingRequest, Answer]] = []

    def __len__(self) -> int:
        return sum(not pending.done for pending in self._admitted)

    def submit(self, pending: PendingRequest) -> None:
        with self._lock:
            self._admitted = [other for other in self._admitted if not other.done]
            has_room = len(self._admitted) <= self._config.max_queue
            if has_room:
                self._admitted.append(pending)
        if has_room:
            pending.allow(pending.request.timeout or self._config.timeout)
            self._enqueue(pending)
        else:
            pending.refuse(Status.BUSY, f"{self._config.max_queue} requests are waiting already")

    def on_frame(self) -> None:
        """Tries again those that were waiting for a fresher frame."""
        with self._lock:
            waiting, self._awaiting_frame = self._awaiting_frame, []
        for pending in waiting:
            self._enqueue(pending)
        self.check_backlog()

    def check_backlog(self) -> None:
        """Tries again those whose frames have been indexed, and ends those that have no hope."""
        with self._lock:
            waiting, self._awaiting_backlog = self._awaiting_backlog, []
        for pending, unsure in waiting:
            self._await_backlog(pending, unsure)

    def end_all(self, status: Status, message: str) -> None:
        with self._lock:
            admitted, self._admitted = self._admitted, []
        for pending in admitted:
            pending.refuse(status, message)

    def _enqueue(self, pending: PendingRequest) -> None:
        self.worker.submit((QUESTION, pending.deadline), lambda: self._serve(pending))

    def _serve(self, pending: PendingRequest) -> None:
        if pending.done:
            return
        request = pending.request

        def checkpoint() -> None:
            self.worker.give_way((QUESTION, pending.deadline))
            pending.check()

        if request.max_age:
            # Freshness counts from when it was asked, however long it has waited since.
            waited = time.perf_counter() - pending.received
            request = dataclasses.replace(request, max_age=request.max_age + waited)
            with self._lock:
                self._awaiting_frame = [each for each in self._awaiting_frame if not each.done] + [
                    pending
                ]
        result = self._solve(request, Hooks(checkpoint, pending.on_text), pending)
        if request.max_age and result.status in (Status.CAMERA_STALE, Status.NO_FRAMES):
            pending.fallback = result
        elif result.still_waiting:
            with self._lock:
                self._awaiting_frame = [
                    each for each in self._awaiting_frame if each is not pending
                ]
            self._await_backlog(pending, result)
        else:
            pending.finish(result)

    def _await_backlog(self, pending: PendingRequest, unsure: Answer) -> None:
        if pending.done or not unsure.still_waiting:
            return
        # Counted under the lock, so that the last frame cannot slip by before this is listed.
        with self._lock:
            count = unsure.still_waiting()
            in_time = time.perf_counter() + self._seconds_to_index(count) < pending.deadline
            if count and in_time:
                self._awaiting_backlog.append((pending, unsure))
        if not count:
            pending.fallback = None
            self._enqueue(pending)
            return
        pending.fallback = dataclasses.replace(unsure, message=backlog_message(count))
        if not in_time:
            pending.finish(pending.fallback)
