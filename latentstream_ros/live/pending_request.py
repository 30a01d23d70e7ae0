"""A question from its arrival to its one and only answer."""

import threading
import time
from collections.abc import Callable

from latentstream_ros.messages import Answer, Request, Status, UnansweredError
from latentstream_ros.query.policies import Policy


class PendingRequest:
    """Whichever comes first ends it: the answer, the deadline, or a cancellation."""

    def __init__(
        self,
        request: Request,
        on_answer: Callable[[Answer], None],
        on_text: Callable[[str], None] = lambda _: None,
        policy: Policy | None = None,
    ) -> None:
        self.policy = policy
        self.request = request
        self.on_text = on_text
        self.received = self.deadline = time.perf_counter()
        self.fallback: Answer | None = None
        """What to reply at the deadline, if something better than "timed out" is known."""
        self.asked: int | None = None
        """The memory time at which it was first taken up."""
        self.done = False
        self._on_answer = on_answer
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def allow(self, seconds: float) -> None:
        self.deadline = self.received + seconds
        # A timer, because the worker may be in the middle of a step when the time is up.
        self._timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._expire, [seconds])
        self._timer.daemon = True
        self._timer.start()

    def finish(self, answer: Answer) -> None:
        with self._lock:
            if self.done:
                return
            self.done = True
        if self._timer:
            self._timer.cancel()
        answer.total_time = time.perf_counter() - self.received
        self._on_answer(answer)

    def refuse(self, status: Status, message: str) -> None:
        self.finish(Answer(self.request.question, status, message))

    def check(self) -> None:
        """Stops work that nobody is waiting for any more."""
        if self.done:
            raise UnansweredError(Status.CANCELLED, "the question has ended")

    def _expire(self, seconds: float) -> None:
        late = Answer(self.request.question, Status.TIMED_OUT, f"no answer within {seconds:g} s")
        self.finish(self.fallback or late)
