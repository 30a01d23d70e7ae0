"""What a question's wording needs of a search: its thing, its first or last sighting, a count."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_glimpsed
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.replies import not_seen
from latentstream_ros.query.seeing.search import ABSENT, Search, Sighting


def sought(inquiry: Inquiry, reading: Reading) -> str:
    """What the question is about or, if it names nothing, the question itself."""
    return reading.subjects.whole or reading.affirmed.question or inquiry.request.question


def search_as_asked(inquiry: Inquiry, reading: Reading) -> Search:
    thing, lacking = sought(inquiry, reading), reading.affirmed.lacking
    return Search(inquiry, thing, lacking=lacking, apart_from=reading.excluded)


def best_in(
    inquiry: Inquiry, thing: str, frames: Sequence[Frame], apart_from: Sequence[str] = ()
) -> Sighting:
    """The thing in any of those frames, such as each camera's newest."""
    window = inquiry.history[np.isin(inquiry.history.ids, [frame.id for frame in frames])]
    return Search(inquiry, thing, window, apart_from=apart_from).best


def at_end(inquiry: Inquiry, search: Search, end: str) -> Sighting:
    """The `first`, `second` or `last` true sighting; if there is none, the nearest miss."""
    in_turn = search.sightings("newest" if end == "last" else "oldest")
    if (found := next(in_turn, None)) is None:
        require_glimpsed(inquiry)
        return search.best
    if end == "second":
        found = next((each for each in in_turn if not each.overlaps(found)), found)
    # A backlog beyond it may hold a later sighting, or an earlier one.
    beyond = (found.last.time, None) if end == "last" else (None, found.first.time)
    require_glimpsed(inquiry, *beyond)
    return found


def occasions(search: Search, most: int) -> list[Sighting]:
    """Up to `most` sightings, the latest first. Cameras that saw it together count once."""
    found: list[Sighting] = []
    for each in itertools.islice(search.sightings("newest"), 2 * most):
        if not (found and each.last.time >= found[-1].first.time):
            found.append(each)
    return found[:most]


def require_seen(inquiry: Inquiry, thing: str, sighting: Sighting) -> None:
    """A question that takes a sighting for granted gets the verdict of "Have you seen it?"."""
    if inquiry.request.choices and not inquiry.may_decline:
        return
    if sighting.log_odds <= -inquiry.least_odds:
        raise not_seen(thing)
    if sighting.log_odds < inquiry.least_odds:
        raise UnansweredError(Status.UNSURE, f"it is a toss-up whether {thing!r} was seen")


def trusted(inquiry: Inquiry, finding: Finding, log_odds: float) -> Finding:
    """An answer is no surer than the sighting behind it."""
    choices = inquiry.request.choices
    # One who offers choices about a thing has good reason to think that it was there.
    return finding.doubted(float(expit(log_odds - ABSENT if choices else log_odds)), len(choices))
