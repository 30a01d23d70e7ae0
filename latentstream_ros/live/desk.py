"""The queue of requests in front of a worker."""

import dataclasses
import threading
import time
from collections.abc import Callable

from latentstream_ros.config import QueryConfig
from latentstream_ros.live.ticket import Ticket
from latentstream_ros.live.worker import QUESTION, Worker
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.query.coverage import backlog_message
from latentstream_ros.query.resources import Hooks

Solve = Callable[[Request, Hooks, Ticket], Answer]


class Desk:
    """Bounded, and in order of deadline: an urgent request runs between the steps of another."""

    def __init__(
        self, config: QueryConfig, solve: Solve, seconds_to_index: Callable[[int], float]
    ) -> None:
        self.worker = Worker()
        self._config, self._solve, self._seconds_to_index = config, solve, seconds_to_index
        self._lock = threading.Lock()
        self._tickets: list[Ticket] = []
        self._awaiting_frame: list[Ticket] = []
        self._awaiting_backlog: list[tuple[Ticket, Answer]] = []

    def __len__(self) -> int:
        return sum(not ticket.done for ticket in self._tickets)

    def submit(self, ticket: Ticket) -> None:
        with self._lock:
            self._tickets = [other for other in self._tickets if not other.done]
            admitted = len(self._tickets) <= self._config.max_queue
            if admitted:
                self._tickets.append(ticket)
        if admitted:
            ticket.allow(ticket.request.timeout or self._config.timeout)
            self._enqueue(ticket)
        else:
            ticket.refuse(Status.BUSY, f"{self._config.max_queue} requests are waiting already")

    def on_frame(self) -> None:
        """Tries again those that were waiting for a fresher frame."""
        with self._lock:
            waiting, self._awaiting_frame = self._awaiting_frame, []
        for ticket in waiting:
            self._enqueue(ticket)
        self.check_backlog()

    def check_backlog(self) -> None:
        """Tries again those whose frames have been indexed, and ends those that have no hope."""
        with self._lock:
            waiting, self._awaiting_backlog = self._awaiting_backlog, []
        for ticket, unsure in waiting:
            self._await_backlog(ticket, unsure)

    def end_all(self, status: Status, message: str) -> None:
        with self._lock:
            tickets, self._tickets = self._tickets, []
        for ticket in tickets:
            ticket.refuse(status, message)

    def _enqueue(self, ticket: Ticket) -> None:
        self.worker.submit((QUESTION, ticket.deadline), lambda: self._serve(ticket))

    def _serve(self, ticket: Ticket) -> None:
        if ticket.done:
            return
        request = ticket.request

        def checkpoint() -> None:
            self.worker.give_way((QUESTION, ticket.deadline))
            ticket.check()

        if request.max_age:
            # Freshness counts from when it was asked, however long it has waited since.
            waited = time.perf_counter() - ticket.received
            request = dataclasses.replace(request, max_age=request.max_age + waited)
            with self._lock:
                self._awaiting_frame = [t for t in self._awaiting_frame if not t.done] + [ticket]
        result = self._solve(request, Hooks(checkpoint, ticket.on_text), ticket)
        if request.max_age and result.status in (Status.CAMERA_STALE, Status.NO_FRAMES):
            ticket.fallback = result
        elif result.still_waiting:
            with self._lock:
                self._awaiting_frame = [t for t in self._awaiting_frame if t is not ticket]
            self._await_backlog(ticket, result)
        else:
            ticket.finish(result)

    def _await_backlog(self, ticket: Ticket, unsure: Answer) -> None:
        if ticket.done or not unsure.still_waiting:
            return
        # Counted under the lock, so that the last frame cannot slip by before the ticket is listed.
        with self._lock:
            count = unsure.still_waiting()
            in_time = time.perf_counter() + self._seconds_to_index(count) < ticket.deadline
            if count and in_time:
                self._awaiting_backlog.append((ticket, unsure))
        if not count:
            ticket.fallback = None
            self._enqueue(ticket)
            return
        ticket.fallback = dataclasses.replace(unsure, message=backlog_message(count))
        if not in_time:
            ticket.finish(ticket.fallback)
