"""From a score for each frame to events, stretches of time in view, and counts of views."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.index import Floats, History, Indices

LOOKALIKE = 4.0
"""A candidate this far below the best one is taken for something that only looks like it."""
AS_GOOD = 1.0
_STILL_THERE = 2.5
_GAP = 3 * SECOND
_SAMPLE = 256


def distinct_views(history: History, alike: float) -> float:
    """About how many unlike views there are. One that came ten times counts a tenth each time."""
    events = history[np.unique(history.events, return_index=True)[1]]
    sample = events[np.linspace(0, len(events) - 1, min(len(events), _SAMPLE)).astype(int)]
    vectors = sample.vectors()
    like_others = ((vectors @ vectors.T > alike).sum(1).numpy() - 1).clip(0)
    repeats = 1 + like_others * (len(events) - 1) / max(len(sample) - 1, 1)
    return float(len(events) * np.mean(1 / repeats))


def bridged(history: History, showing: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A blurred frame or two between sightings show the thing too, though no model can tell."""
    showing = showing.copy()
    for code in np.unique(history.rows["camera"][showing]):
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
    return np.minimum(-anywhere, _STILL_THERE + AS_GOOD)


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


def representative_frame(history: History, scores: Floats, at: int) -> int:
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


def one_of_each(history: History, priors: Floats, floor: float, order: str) -> Iterator[int]:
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
