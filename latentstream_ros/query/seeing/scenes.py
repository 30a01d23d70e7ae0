"""Choosing a few frames that stand for many."""

from collections.abc import Sequence

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.index import History
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.search import ABSENT, Search, with_any
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.stretches import AS_GOOD, LOOKALIKE, peaks, representative_frame

_MOST_EVENTS = 2048
_A_MOMENT = 10 * SECOND
_RUNNER_UP = 2.0


def typical(inquiry: Inquiry, apart_from: Sequence[str]) -> list[Frame]:
    history = inquiry.history[~with_any(inquiry, inquiry.history, apart_from)]
    if not len(history):
        return []
    alike = inquiry.calibration.likeness.like_view
    return inquiry.frames(_spread(history, inquiry.config.query.frames, alike))


def unlike_views(inquiry: Inquiry, thing: str, apart_from: Sequence[str]) -> list[Frame]:
    """The likeliest sightings that do not look like one another, oldest first."""
    search, history = Search(inquiry, thing, apart_from=apart_from), inquiry.history
    most = inquiry.config.query.frames
    scores, same_scene = search.priors - search.bar, inquiry.calibration.likeness.same_scene
    frames: list[Frame] = []
    for _ in range(2 * most):
        if len(frames) == most or scores.max() < 2 * ABSENT:
            break
        at = int(peaks(history, scores, 1, AS_GOOD)[0])
        shown = history[[representative_frame(history, scores, at)]]
        sighting = Search(inquiry, thing, shown, apart_from=apart_from).best
        if sighting.log_odds - search.bar >= inquiry.least_odds:
            frames.append(sighting.frame)
            # A much worse view a moment away is the same thing blurred, and would be misnamed.
            close = np.abs(history.times - sighting.frame.time) < _A_MOMENT
            scores[close & (scores < scores[at] - 2 * AS_GOOD)] = -np.inf
        scores[history.cosines(history[[at]].vectors()[0]) > same_scene] = -np.inf
    return sorted(frames, key=lambda frame: frame.time)


def spread_views(inquiry: Inquiry, search: Search) -> list[Frame]:
    """Frames that show the thing, spread over the whole time, the newest first."""
    history, top = search.history, search.priors.max()
    showing = np.flatnonzero(search.priors >= min(top - AS_GOOD, max(0, top - LOOKALIKE)))
    events = showing[np.sort(np.unique(history.events[showing], return_index=True)[1])]
    count = min(len(events), inquiry.config.query.frames)
    return inquiry.frames(
        history[events[np.linspace(len(events) - 1, 0, count).round().astype(int)]]
    )


def best_for_choices(inquiry: Inquiry, search: Search, choices: Sequence[str]) -> list[Frame]:
    """The one or two frames that best show the thing together with any of the choices."""
    history = search.history
    queries = inquiry.encoder.query_for([f"{search.thing}, {choice}" for choice in choices])
    cosines = np.max([history.cosines(query) for query in queries], 0)
    joint = inquiry.calibration.fits["picture"]({"picture": cosines, "broad": False})
    scores = (search.priors + joint) / 2
    best = peaks(history, scores, min(2, inquiry.config.query.frames), AS_GOOD)
    good = [at for at in best if scores[at] > scores[best[0]] - _RUNNER_UP]
    return inquiry.frames(history[[representative_frame(history, scores, at) for at in good]])


def beside(inquiry: Inquiry, sighting: Sighting, *, before: bool) -> Frame:
    """The first frame on that side of the sighting that shows another scene."""
    own = inquiry.history.of_camera(sighting.frame.camera)
    anchor = own[own.ids == sighting.frame.id]
    if before:
        others = own.between(None, sighting.first.time - 1)[::-1]
    else:
        others = own.between(sighting.last.time + 1, None)
    others = others[others.cosines(anchor.vectors()[0]) < inquiry.calibration.likeness.same_scene]
    if not len(others):
        raise UnansweredError(Status.NOT_SEEN, "nothing else is in memory on that side of it")
    if others.spells[0] != anchor.spells[0]:
        raise UnansweredError(Status.UNSURE, "the camera was off on that side of it")
    return inquiry.frames(others[:1])[0]


def _spread(history: History, count: int, alike: float) -> History:
    """Up to `count` frames that between them resemble as much of `history` as they can."""
    events = history[np.sort(np.unique(history.events, return_index=True)[1])]
    events = events[:: -(-len(events) // _MOST_EVENTS)]
    vectors = events.vectors()
    likeness = (vectors @ vectors.T).numpy()
    chosen: list[int] = []
    covered = np.zeros(len(events))
    while len(chosen) < count and covered.min() < alike:
        gains = np.maximum(likeness, covered).sum(1)
        chosen.append(int(np.where(covered < alike, gains, -np.inf).argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return events[sorted(chosen)]
