"""Whether a thing is, or was, in view; and the same asked in the negative."""

import math
import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from latentstream_ros.language.amounts import Amount
from latentstream_ros.language.categories import is_person, plainly
from latentstream_ros.language.phrases import members, split_lack
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_complete
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall import details, timing
from latentstream_ros.query.recall.looking import best_in, sought
from latentstream_ros.query.recall.replies import ago, inseparable, not_seen, out_of_view, yes_or_no
from latentstream_ros.query.seeing.search import ABSENT, Search
from latentstream_ros.query.seeing.stretches import LOOKALIKE
from latentstream_ros.query.sight import current_frames

_COUNTS = range(1, 10)
_JUST_ONE = Amount(1, 1)

_Verdict = tuple[float, Frame]
"""The log-odds of a yes, and the frame that decided it."""


class _LookFor(Protocol):
    def __call__(self, thing: str, apart_from: Sequence[str] = ()) -> _Verdict: ...


def present(inquiry: Inquiry, reading: Reading) -> Finding:
    """Is the thing in view now?"""
    if not (reading.subjects.whole and reading.polar):
        return details.now(inquiry, reading)
    frames = current_frames(inquiry)

    def look_for(thing: str, apart_from: Sequence[str] = ()) -> _Verdict:
        sighting = best_in(inquiry, thing, frames, apart_from)
        return sighting.log_odds, sighting.frame

    odds, frame = _decide(inquiry, reading, reading.subjects.whole, look_for)
    # A bare yes or no to "Is there no dog?" could be taken either way.
    detail = f"{'one' if odds > 0 else 'none'} is in view" * reading.affirmed.negated
    return yes_or_no(inquiry, reading, odds, [frame], detail)


def seen(inquiry: Inquiry, reading: Reading) -> Finding:
    """Was the thing ever in view? The evidence for a no is the nearest miss, if any is near."""
    if not reading.polar:
        return details.past(inquiry, reading)
    if reading.amount and reading.amount.of_times:
        return timing.how_often(inquiry, reading)
    affirmed = reading.affirmed

    def look_for(thing: str, apart_from: Sequence[str] = ()) -> _Verdict:
        sighting = Search(inquiry, thing, lacking=affirmed.lacking, apart_from=apart_from).best
        return sighting.log_odds, sighting.frame

    odds, frame = _decide(inquiry, reading, sought(inquiry, reading), look_for)
    if reading.amount and reading.amount.most < math.inf:
        require_complete(inquiry)  # "At most two" is a claim about every frame.
    if odds <= 0 or reading.amount:
        detail = "none was seen" * (affirmed.negated and not affirmed.lacking)
    else:
        finding = f"{'none' if affirmed.lacking else 'one'} was in view "
        detail = finding * affirmed.negated + ago(inquiry, frame)
    return yes_or_no(inquiry, reading, odds, [frame], detail)


def _decide(inquiry: Inquiry, reading: Reading, subject: str, look_for: _LookFor) -> _Verdict:
    """A list is looked for one thing at a time, and a number is counted in the best frame."""
    if reading.excluded:
        return _other_than(inquiry, subject, reading.excluded, look_for)
    if amount := reading.amount:
        odds, frame = look_for(subject)
        if odds <= 0:
            return (-odds if amount.allows(0) else odds), frame
        return float(np.clip(_counted(inquiry, frame, subject, amount), -odds, odds)), frame
    if lack := split_lack(subject):
        return _without(inquiry, reading, *lack, look_for)
    things, every = members(subject)
    if every and re.search("together|same time|at once", reading.subjects.after):
        things = [subject]
    choose = min if every != reading.affirmed.lacking else max
    return choose(map(look_for, things), key=lambda verdict: verdict[0])


def _other_than(
    inquiry: Inquiry, thing: str, others: Sequence[str], look_for: _LookFor
) -> _Verdict:
    """Yes if it shows without them. No if it never shows, or only as one of them, alone."""
    if (apart := look_for(thing, others))[0] > 0:
        return apart
    odds, frame = look_for(thing)
    if odds <= 0:
        return odds, frame
    # In "anyone apart from the dog", the one person in view is not the one left out.
    if is_person(thing):
        raise inseparable(others)
    known = max(best_in(inquiry, other, [frame]).log_odds for other in others)
    alone = min(known, _counted(inquiry, frame, thing, _JUST_ONE))
    if alone <= 0:
        raise inseparable(others)
    return -alone, frame


def _without(
    inquiry: Inquiry, reading: Reading, thing: str, having: str, look_for: _LookFor
) -> _Verdict:
    """The models find "a man with a hat", but take "a man without a hat" for the same."""
    odds, frame = look_for(thing)
    if odds <= 0:
        return odds, frame
    if (has := best_in(inquiry, having, [frame]).log_odds) <= 0:
        return min(odds, -has), frame
    if reading.kind == "present" and _counted(inquiry, frame, thing, _JUST_ONE) > 0:
        return -has, frame
    raise UnansweredError(
        Status.UNSURE, f"{having!r} was seen, and any others cannot be told apart"
    )


def _counted(inquiry: Inquiry, frame: Frame, things: str, amount: Amount) -> float:
    """The log-odds that the number of them in the frame is within `amount`."""
    if any(_COUNTS[-1] <= bound < math.inf for bound in (amount.least - 1, amount.most)):
        raise UnansweredError(Status.UNSURE, f"the model cannot count past {_COUNTS[-1]}")
    question = f"How many {re.sub('^an?y? ', '', plainly(things))} are in this image?"
    odds = inquiry.weigh(inquiry.look([frame]), question, [str(count) for count in _COUNTS])
    allowed = np.array([amount.allows(count) for count in _COUNTS])
    # The model leaves a little on every number, which must not add up against the likeliest.
    return float(odds[allowed].max(initial=-np.inf) - odds[~allowed].max(initial=-np.inf))


def keep_to(inquiry: Inquiry, place: str, *, now: bool) -> None:
    """Nobody in the garden does not make the kitchen empty."""
    if now:
        if best_in(inquiry, place, current_frames(inquiry)).log_odds < ABSENT:
            raise out_of_view(place)
        return
    search = Search(inquiry, place)
    if search.best.log_odds < ABSENT:
        raise not_seen(place)
    inquiry.history = inquiry.history[search.priors > search.priors.max() - LOOKALIKE]
