"""How likely each frame is to show a thing, by SigLIP alone, and the events that stand out."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latentstream_ros.clock import SECOND
from latentstream_ros.language.categories import is_broad, is_person, plainly
from latentstream_ros.language.phrases import is_description
from latentstream_ros.memory.index import Floats, History, Indices
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.inquiry import Inquiry

# With VLM_WEIGHT, a logistic fit of "the thing is in the frame" to the two models' log-odds.
_SLOPE, _OFFSET = 1.15, 6.9
VLM_WEIGHT = 0.9
BROAD = 2.5
LOOKALIKE = 4.0
"""A candidate this far below the best one is taken for something that only looks like it."""
AS_GOOD = 1.0
_STILL_THERE = 2.5
_PERHAPS = -2.5
_GAP = 3 * SECOND


def log_odds_of(encoder: Siglip, cosines: Floats) -> Floats:
    """Log-odds, from cosines to a `Siglip.query_for` vector."""
    return _SLOPE * encoder.log_odds(cosines) + _OFFSET


def head_start(thing: str) -> float:
    """What to add to the thing's log-odds, to make up for SigLIP's low scores of broad words."""
    return BROAD * is_broad(thing)


def priors_of(inquiry: Inquiry, thing: str) -> Floats:
    """The log-odds that the thing is in each frame of the inquiry's history."""
    thing = plainly(thing)
    qualified = re.fullmatch(r"((?:an?|the) )?(?!(?:an?|the|my|any|some) )\w+ (\w+)", thing.lower())
    texts = [thing, f"{qualified[1] or ''}{qualified[2]}"] if qualified else [thing]
    queries = inquiry.queries(texts)
    priors = log_odds_of(inquiry.encoder, inquiry.cosines(queries[0]))
    if qualified:
        # A green mug scores well on "red mug". What gives it away is scoring better on "mug".
        plain = log_odds_of(inquiry.encoder, inquiry.history.cosines(queries[1]))
        priors -= 1.5 * np.maximum(plain - priors - AS_GOOD, 0)
    return priors + head_start(thing)


def with_any(inquiry: Inquiry, others: Sequence[str], thing: str = "") -> NDArray[np.bool_]:
    """The frames that show any of the `others`, and so cannot show that `thing` is not them."""
    history = inquiry.history
    showing = np.zeros(len(history), bool)
    for other in others:
        priors = priors_of(inquiry, other)
        # No picture says who is "the owner", so anybody might be.
        nameless = is_person(thing) and (priors.max() < 0 or not is_description(other))
        showing |= nameless | (priors > _PERHAPS)
    for code in np.unique(history.rows["camera"][showing]):
        # A blurred frame or two between sightings show it too, though no model can tell.
        own = history.rows["camera"] == code
        shown = history.times[own & showing]
        gaps = np.concatenate([[np.inf], np.diff(shown), [np.inf]])
        showing[own] |= gaps[np.searchsorted(shown, history.times[own])] <= _GAP
    return showing


def lack_of(history: History, priors: Floats) -> Floats:
    """The log-odds that no camera showed the thing at each frame's time."""
    anywhere = priors.copy()
    for spell in np.unique(history.spells):
        own = history.spells == spell
        times = history.times[own]
        filming = slice(*np.searchsorted(history.times, [times[0] - _GAP + 1, times[-1] + _GAP]))
        latest = np.maximum(np.searchsorted(times, history.times[filming], "right") - 1, 0)
        anywhere[filming] = np.maximum(anywhere[filming], priors[own][latest])
    # One frame that plainly lacks it is as good as another, so that they make one stretch.
    return np.minimum(-anywhere, 2 * _STILL_THERE)


def peaks(history: History, scores: Floats, count: int, alike: float = 0) -> Indices:
    """The best frame of each of the best `count` events, best first.

    Of events that score within `alike`, the newer comes first. A robot sees most things many times,
    and the latest time is the likeliest to be true still, and to have its tokens cached.
    """
    scores = scores.copy()
    found: list[int] = []
    while len(found) < min(count, len(scores)) and np.isfinite(top := scores.max()):
        newest = np.flatnonzero(scores >= top - alike)[-1]
        members = np.flatnonzero(same_event(history, newest))
        found.append(int(members[scores[members].argmax()]))
        scores[members] = -np.inf
    return np.array(found, int)


def same_event(history: History, at: Any) -> NDArray[np.bool_]:
    """The frames of the event at `at`. A view that comes back after a gap is another event."""
    same = (history.events == history.events[at]) & (history.spells == history.spells[at])
    return np.asarray(same)


def face_of(history: History, scores: Floats, at: int) -> int:
    """The frame to show for the event at `at`: its opener, already encoded, if that is as good."""
    opener = np.flatnonzero((history.ids == history.events[at]) & same_event(history, at))
    return int(opener[0]) if len(opener) and scores[opener[0]] > scores[at] - AS_GOOD else at


def stretch(history: History, priors: Floats, at: int) -> Indices:
    """The frames round the one at `at` in which the thing stayed in that camera's view.

    Nobody knows what happened while the camera was off, so a gap ends the stretch.
    """
    own = history.spells == history.spells[at]
    seen = np.flatnonzero(own & (priors >= priors[at] - _STILL_THERE))
    # Frames between two that show it break the stretch, if they span more than a moment.
    breaks = (np.diff(np.cumsum(own)[seen]) > 1) & (np.diff(history.times[seen]) > _GAP)
    number = np.concatenate([[0], np.cumsum(breaks)])
    return np.asarray(seen[number == number[seen == at]])


def sightings(history: History, priors: Floats, floor: float, order: str) -> Iterator[int]:
    """One frame for each stretch in which the thing was in view."""
    open_ = priors > floor
    while len(left := np.flatnonzero(open_)):
        seed = {"newest": left[-1], "oldest": left[0], "best": left[priors[left].argmax()]}[order]
        members = stretch(history, priors, int(seed))
        members = members[open_[members]]
        good = members[priors[members] > priors[members].max() - AS_GOOD]
        yield int({"newest": good[-1], "oldest": good[0], "best": seed}[order])
        open_[members] = False
        own = history.spells == history.spells[seed]
        # Weaker frames on either side are the same sighting fading in and out.
        for side in (
            np.flatnonzero(own[: members[0]])[::-1],
            members[-1] + 1 + np.flatnonzero(own[members[-1] + 1 :]),
        ):
            open_[side[: np.argmin(np.append(open_[side], False))]] = False
