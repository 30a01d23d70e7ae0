"""What happened over a stretch of time."""

import numpy as np

from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.index import History
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.replies import ago
from latentstream_ros.query.recall.search import Search

_MOST_EVENTS = 2048
_ALIKE = 0.85
_CHECKED = 2


def summary(inquiry: Inquiry, reading: Reading) -> Finding:
    if choices := inquiry.request.choices:
        searches = [Search(inquiry, choice) for choice in choices]
        # "Nothing" and its like win when no other choice was seen.
        things = [at for at, meaning in enumerate(reading.replies) if meaning != "no"] or [0]
        odds = np.zeros(len(choices))
        odds[things] = [searches[at].priors.max() for at in things]
        likeliest = sorted(things, key=lambda at: -odds[at])[:_CHECKED]
        odds[likeliest] = [searches[at].best.log_odds for at in likeliest]
        return inquiry.pick(odds, [searches[max(likeliest, key=odds.__getitem__)].best.frame])
    # Small models describe only one of several frames, so each is put to the model alone.
    frames = inquiry.frames(spread(inquiry.history, inquiry.config.query.frames))
    lines: list[str] = []
    for frame in frames:
        lead = ("\n" if lines else "") + f"{ago(inquiry, frame).capitalize()}: "
        share = max(0.5, 1 / len(frames))
        lines.append(
            inquiry.say(inquiry.look([frame]), "Describe the image in a few words.", lead, share)
        )
    return Finding("".join(lines), frames, probability=inquiry.fluency)


def spread(history: History, count: int) -> History:
    """Up to `count` frames that between them resemble as much of `history` as they can."""
    events = history[np.sort(np.unique(history.events, return_index=True)[1])]
    events = events[:: -(-len(events) // _MOST_EVENTS)]
    vectors = events.vectors()
    likeness = (vectors @ vectors.T).numpy()
    chosen: list[int] = []
    covered = np.zeros(len(events))
    while len(chosen) < count and covered.min() < _ALIKE:
        gains = np.maximum(likeness, covered).sum(1)
        chosen.append(int(np.where(covered < _ALIKE, gains, -np.inf).argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return events[sorted(chosen)]
