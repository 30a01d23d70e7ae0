"""What happened over a stretch of time, and which things of a kind were seen in it."""

import re
from collections.abc import Sequence

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.index import History
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.claims import require_complete, require_glimpsed
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.looking import best_in, search_as_asked
from latentstream_ros.query.recall.replies import ago, inseparable, not_seen
from latentstream_ros.query.seeing.search import ABSENT, Search, with_any
from latentstream_ros.query.seeing.stretches import AS_GOOD, face_of, peaks

_MOST_EVENTS = 2048
_A_MOMENT = 10 * SECOND
_CHECKED = 2


def summary(inquiry: Inquiry, reading: Reading) -> Finding:
    require_glimpsed(inquiry)
    if choices := inquiry.request.choices:
        searches = [Search(inquiry, choice) for choice in choices]
        # "Nothing" and its like win when no other choice was seen.
        things = [at for at, meaning in enumerate(reading.replies) if meaning != "no"] or [0]
        odds = np.zeros(len(choices))
        odds[things] = [searches[at].priors.max() - searches[at].bar for at in things]
        likeliest = sorted(things, key=lambda at: -odds[at])[:_CHECKED]
        odds[likeliest] = [searches[at].best.log_odds for at in likeliest]
        if reading.replies[odds.argmax()] == "no":
            require_complete(inquiry)
        return inquiry.pick(odds, [searches[max(likeliest, key=odds.__getitem__)].best.frame])
    history = inquiry.history[~with_any(inquiry, inquiry.history, reading.excluded)]
    if not len(history):
        raise inseparable(reading.excluded)
    alike = inquiry.calibration.likeness.like_view
    frames = inquiry.frames(spread(history, inquiry.config.query.frames, alike))
    return _frame_by_frame(inquiry, frames, "Describe the image in a few words.")


def listing(inquiry: Inquiry, reading: Reading) -> Finding:
    """From the likeliest sightings that do not look like one another."""
    require_glimpsed(inquiry)
    search, history = search_as_asked(inquiry, reading), inquiry.history
    most = inquiry.config.query.frames
    scores, same_scene = search.priors - search.bar, inquiry.calibration.likeness.same_scene
    frames: list[Frame] = []
    for _ in range(2 * most):
        if len(frames) == most or scores.max() < 2 * ABSENT:
            break
        at = int(peaks(history, scores, 1, AS_GOOD)[0])
        frame = inquiry.frames(history[[face_of(history, scores, at)]])[0]
        sighting = best_in(inquiry, search.thing, [frame], reading.excluded)
        if sighting.log_odds - search.bar >= inquiry.least_odds:
            frames.append(sighting.frame)
            # A much worse view a moment away is the same thing blurred, and would be misnamed.
            close = np.abs(history.times - frame.time) < _A_MOMENT
            scores[close & (scores < scores[at] - 2 * AS_GOOD)] = -np.inf
        scores[history.cosines(history[[at]].vectors()[0]) > same_scene] = -np.inf
    if not frames:
        raise not_seen(search.thing)
    frames.sort(key=lambda frame: frame.time)
    # Asked to name them, a small model makes up more, for the sake of the plural.
    things = re.sub("^(?:the|an?) ", "", search.thing)
    question = f"Question about the image: What kind of {things} can be seen?"
    return _frame_by_frame(inquiry, frames, f"{question}\nAnswer in a few words.")


def _frame_by_frame(inquiry: Inquiry, frames: Sequence[Frame], question: str) -> Finding:
    """Small models describe only one of several frames, so each is put to the model alone."""
    lines: list[str] = []
    for frame in frames:
        lead = ("\n" if lines else "") + f"{ago(inquiry, frame).capitalize()}: "
        share = max(0.5, 1 / len(frames))
        lines.append(inquiry.say(inquiry.look([frame]), question, lead, share))
    return Finding("".join(lines), frames, probability=inquiry.fluency)


def spread(history: History, count: int, alike: float) -> History:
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
