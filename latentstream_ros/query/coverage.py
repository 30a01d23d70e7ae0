"""An answer may claim only what was watched. These checks end a question that would claim more."""

import math
from collections.abc import Callable
from functools import partial

from latentstream_ros.memory.coverage import Window, count_unglimpsed, count_waiting, coverage_of
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry

_LEAST_WATCHED = 0.8

_Count = Callable[[Snapshot, Window], int]


class BacklogError(UnansweredError):
    """A caller that has time can ask again once `still_waiting` returns zero."""

    def __init__(self, count: int, still_waiting: Callable[[], int]) -> None:
        super().__init__(Status.UNSURE, backlog_message(count))
        self.still_waiting = still_waiting


def backlog_message(count: int) -> str:
    frames = "1 frame of that time is" if count == 1 else f"{count} frames of that time are"
    return f"{frames} still waiting to be indexed"


def require_complete(inquiry: Inquiry) -> None:
    """For an answer that rests on having found nothing: a no, a never or an always."""
    if inquiry.scope != "now":
        require_indexed(inquiry)
        require_watched(inquiry)


def require_indexed(inquiry: Inquiry) -> None:
    """Any one waiting frame might show the thing."""
    _require_none(inquiry, count_waiting, inquiry.window)


def require_glimpsed(inquiry: Inquiry, since: int | None = None, until: int | None = None) -> None:
    """For a first, a last, a count or a summary, which a coarse pass over a backlog can give."""
    _require_none(inquiry, count_unglimpsed, inquiry.window.narrowed(since, until))


def require_watched(inquiry: Inquiry) -> None:
    """Without a named window, a question is about whatever the robot happened to see."""
    if not inquiry.window.is_bounded:
        return
    coverage = coverage_of(inquiry.snapshot, inquiry.window)
    watched = coverage.indexed + coverage.waiting
    if watched < _LEAST_WATCHED:
        raise UnansweredError(
            Status.UNSURE,
            f"only {math.floor(100 * watched + 1e-6)}% of that time was watched; "
            f"{coverage.unrecorded:.0%} was not recorded, and {coverage.dark:.0%} was dark",
        )


def _require_none(inquiry: Inquiry, count: _Count, window: Window) -> None:
    # Frames that came after the question do not count, or a busy camera would never let it end.
    window = window.narrowed(None, inquiry.hooks.asked)
    if waiting := count(inquiry.snapshot, window):
        raise BacklogError(waiting, partial(_count_now, count, inquiry.memory, window))


def _count_now(count: _Count, memory: Memory, window: Window) -> int:
    return count(memory.snapshot(), window)
