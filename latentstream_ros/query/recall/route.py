"""The whole of the `default` policy: read the question, settle its scope, and look it up."""

import dataclasses
from collections.abc import Callable

from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.language.reader import Reading
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall import details, timing
from latentstream_ros.query.recall.change import change
from latentstream_ros.query.recall.search import Search
from latentstream_ros.query.recall.summary import summary
from latentstream_ros.query.sight import restrict

_WAYS: dict[str, Callable[[Inquiry, Reading], Finding]] = {
    "now": details.now,
    "present": details.present,
    "past": details.past,
    "seen": details.seen,
    "when": timing.when,
    "where": timing.where,
    "order": timing.order,
    "beside": timing.beside,
    "summary": summary,
    "change": change,
}
_IN_THE_PAST = {"now": "past", "present": "seen"}
_IN_THE_PRESENT = {"seen": "present", "where": "now", "past": "now", "summary": "now"}


def recall(inquiry: Inquiry) -> Finding:
    assert inquiry.models.reader
    reading = inquiry.models.reader.read(inquiry.request.question, inquiry.request.choices)
    if not (inquiry.scope or inquiry.request.scope) and reading.duration is not None:
        _narrow_to_wording(inquiry, reading)
    if _stays(inquiry, reading):
        kind = _IN_THE_PRESENT.get(reading.kind, reading.kind)
    else:
        kind = _IN_THE_PAST.get(reading.kind, reading.kind)
        kind = (
            "summary"
            if reading.kind == "now" and not (reading.subjects.whole or reading.polar)
            else kind
        )
    if kind == "summary" and reading.end and inquiry.request.choices and not inquiry.scope:
        kind = "order"
    inquiry.scope = inquiry.scope or "past"
    return _WAYS[kind](inquiry, dataclasses.replace(reading, kind=kind))


def _stays(inquiry: Inquiry, reading: Reading) -> bool:
    """WRWS's choice between staying and retrieving, with the wording as its prior."""
    if inquiry.scope or inquiry.request.scope:
        return inquiry.scope == "now"
    prior = reading.about_now
    if not (0.1 < prior < 0.9 and reading.subjects.whole):
        return prior > 0.5
    alpha = min(max(Search(inquiry, reading.subjects.whole).uncertainty, 0.25), 0.75)
    return prior * alpha > (1 - prior) * (1 - alpha)


def _narrow_to_wording(inquiry: Inquiry, reading: Reading) -> None:
    assert reading.duration is not None
    length, now = nanoseconds(reading.duration), inquiry.snapshot.now
    slack = max(length // 4, 2 * SECOND)
    windows = {
        "within": (now - length, None),
        "ago": (now - length - slack, now - length + slack),
        "older": (None, now - length),
        "opening": (None, int(inquiry.history.times[0]) + length),
    }
    since, until = windows[reading.sense]
    # A change since some time ago still has now as its other end.
    restrict(inquiry, since, None if reading.kind == "change" else until)
