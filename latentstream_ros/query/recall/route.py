"""The whole of the `default` policy: read the question, settle its scope, and look it up."""

import dataclasses
from collections.abc import Callable
from datetime import datetime

from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.language.periods import Period, find_period
from latentstream_ros.language.reader import Reader
from latentstream_ros.language.reading import Reading
from latentstream_ros.language.subjects import Subjects
from latentstream_ros.language.writing import asks_what_it_says, words_claimed, words_sought
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall import details, limits, presence, timing
from latentstream_ros.query.recall.change import change
from latentstream_ros.query.recall.place import revisit
from latentstream_ros.query.recall.reading_out import read_out
from latentstream_ros.query.recall.summary import listing, summary
from latentstream_ros.query.seeing.colour import keep_to_colour, require_colour
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.sight import restrict

_Window = tuple[int | None, int | None]

_WAYS: dict[str, Callable[[Inquiry, Reading], Finding]] = {
    "now": details.now,
    "present": presence.present,
    "past": details.past,
    "seen": presence.seen,
    "when": timing.when,
    "lasting": timing.how_long,
    "often": timing.how_often,
    "where": timing.where,
    "order": timing.order,
    "beside": timing.beside,
    "summary": summary,
    "listing": listing,
    "change": change,
    "revisit": revisit,
}
_OF_SIGHTINGS = ("when", "lasting", "often", "where")
_IN_THE_PAST = {"now": "past", "present": "seen"}
_IN_THE_PRESENT = {
    "seen": "present",
    "where": "now",
    "past": "now",
    "summary": "now",
    "listing": "now",
}


def recall(inquiry: Inquiry) -> Finding:
    reader, choices = inquiry.models.reader, inquiry.request.choices
    assert reader
    question = reader.gist(inquiry.request.question)
    reading = _read(inquiry, reader, question)
    limits.require_visible(inquiry, reading, question)
    keep_to_colour(inquiry)
    finding = _look_up(inquiry, limits.without_excluded_choices(inquiry, reading), question)
    require_colour(inquiry, finding.frames)
    if inquiry.request.choices == choices:
        return finding
    return dataclasses.replace(finding, choice=choices.index(finding.text))


def _look_up(inquiry: Inquiry, reading: Reading, question: str) -> Finding:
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
    affirmed, now = reading.affirmed, kind in ("now", "present")
    if affirmed.place:
        presence.keep_to(inquiry, affirmed.place, now=now)
    affirmed = affirmed.at_one_moment() if now else affirmed
    reading = dataclasses.replace(reading, kind=kind, affirmed=affirmed)
    limits.require_separable(inquiry, reading)
    claim = words_claimed(question) if reading.polar else ""
    # A forced choice is left to the VLM, which always has one.
    if (claim or asks_what_it_says(question)) and inquiry.may_decline:
        inquiry.scope = "now" if now else inquiry.scope
        return read_out(inquiry, reading, claim)
    return _WAYS[kind](inquiry, reading)


def _read(inquiry: Inquiry, reader: Reader, question: str) -> Reading:
    """Also narrows the inquiry to the time that the wording names, unless the request names one."""
    request, today = inquiry.request, inquiry.memory.date_of(inquiry.snapshot.now)
    period = today and find_period(question, today)
    reading = reader.read(period.rest if period else question, request.choices)
    reading = _about_words(reading, period.rest if period else question)
    if inquiry.scope or request.scope:
        return reading

    def narrow(window: _Window | None) -> None:
        if window:
            # A change since some time ago still has now as its other end.
            restrict(inquiry, window[0], None if reading.kind == "change" else window[1])

    if today and period:
        narrow(_window_of_period(period, reading, today, inquiry.snapshot.now))
    narrow(_window_of_duration(inquiry, reading))
    return reading


def _about_words(reading: Reading, question: str) -> Reading:
    """A question that looks for "room 214", or for given words, has those as its subject."""
    words, kind = words_sought(question), reading.kind
    of_presence = reading.polar and len(reading.subjects.phrases()) < 2 and not reading.amount
    if not words or not (of_presence or kind in _OF_SIGHTINGS or not reading.subjects.whole):
        return reading
    if reading.polar:
        kind = {"now": "present", "past": "seen"}.get(kind, kind)
    return dataclasses.replace(reading, kind=kind, subjects=Subjects.just(f'"{words}"'))


def _window_of_period(
    period: Period, reading: Reading, today: datetime, now: int
) -> _Window | None:
    since, until = (
        None if end is None else now + nanoseconds(end.timestamp() - today.timestamp())
        for end in (period.since, period.until)
    )
    under_way = since is not None and until is not None and since <= now < until
    # "Is the door open today?" is about now.
    return None if under_way and reading.about_now > 0.5 else (since, until)


def _stays(inquiry: Inquiry, reading: Reading) -> bool:
    """WRWS's choice between staying and retrieving, with the wording as its prior."""
    if inquiry.scope or inquiry.request.scope:
        return inquiry.scope == "now"
    prior = reading.about_now
    # A yes from the past to a question about now could set a robot moving.
    if not (0.1 < prior < 0.9 and reading.subjects.whole) or reading.polar:
        return prior > 0.5
    alpha = min(max(Search(inquiry, reading.subjects.whole).uncertainty, 0.25), 0.75)
    return prior * alpha > (1 - prior) * (1 - alpha)


def _window_of_duration(inquiry: Inquiry, reading: Reading) -> _Window | None:
    if reading.duration is None:
        return None
    length, now = nanoseconds(reading.duration), inquiry.snapshot.now
    slack = max(length // 4, 2 * SECOND)
    windows: dict[str, _Window] = {
        "within": (now - length, None),
        "ago": (now - length - slack, now - length + slack),
        "older": (None, now - length),
        "opening": (None, int(inquiry.history.times[0]) + length),
    }
    return windows[reading.sense]
