"""Looking for one thing in memory: SigLIP proposes events, and the VLM checks them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import entr, softmax

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.index import Floats, History, Indices
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.inquiry import Inquiry

# A logistic fit of "the thing is in the frame" to SigLIP's log-odds and the VLM's.
_SLOPE, _OFFSET, _VLM_WEIGHT = 1.15, 6.9, 0.9
_HOPELESS = -3.0
"""Below this prior, a small VLM's yes is more often wrong than right."""
_BEYOND_DOUBT = 4.0
_LOOKALIKE = 4.0
"""A candidate this far below the best one is taken for something that only looks like it."""
_AS_GOOD = 1.0
_STILL_THERE = 2.5
_GAP = 3 * SECOND


def priors(inquiry: Inquiry, cosines: Floats) -> Floats:
    """The log-odds that a thing is in a frame, from its `Siglip.query_for` cosine alone."""
    return _SLOPE * inquiry.encoder.log_odds(cosines) + _OFFSET


def peaks(history: History, scores: Floats, count: int) -> Indices:
    """The best frame of each of the best `count` events, best first."""
    scores, found = scores.copy(), []
    while len(found) < count and np.isfinite(scores[best := int(scores.argmax())]):
        found.append(best)
        scores[history.events == history.events[best]] = -np.inf
    return np.array(found)


def face_of(history: History, scores: Floats, at: int) -> int:
    """The frame to show for the event at `at`: its opener, already encoded, if that is as good."""
    opener = np.flatnonzero(history.ids == history.events[at])
    return int(opener[0]) if len(opener) and scores[opener[0]] > scores[at] - _AS_GOOD else at


@dataclass(frozen=True)
class Sighting:
    """An unbroken stretch in which a thing was in view. `frame` shows it well."""

    frame: Frame
    first: Frame
    last: Frame
    log_odds: float


class Search:
    def __init__(self, inquiry: Inquiry, thing: str) -> None:
        self.thing = thing
        self._inquiry = inquiry
        self._history = inquiry.history
        self.priors = priors(inquiry, inquiry.cosines(inquiry.queries([thing])[0]))
        self._votes: dict[int, float] = {}

    @cached_property
    def uncertainty(self) -> float:
        """WRWS's alpha, taken over events, so that near-duplicate frames do not inflate it."""
        scores = self.priors[peaks(self._history, self.priors, 32)]
        return float(entr(softmax(scores)).sum() / np.log(max(len(scores), 2)))

    def prior_of(self, frame: Frame) -> float:
        return float(self.priors[self._history.ids == frame.id][0])

    def vote(self, frame: Frame) -> float:
        """The VLM's log-odds that the thing is in the frame."""
        if frame.id not in self._votes:
            question = f"Is there {self.thing} in this image?"
            self._votes[frame.id] = self._inquiry.agree(self._inquiry.look([frame]), question)
        return self._votes[frame.id]

    def check(self, frame: Frame) -> float:
        """The log-odds that the thing is in the frame, by both models."""
        return self.prior_of(frame) + _VLM_WEIGHT * self.vote(frame)

    @cached_property
    def best(self) -> Sighting:
        """The first candidate that passes its check or, failing that, the least bad."""
        checked: list[Sighting] = []
        for at in peaks(self._history, self.priors, self._inquiry.config.query.frames):
            if checked and (checked[-1].log_odds > 0 or self.priors[at] < _HOPELESS / 2):
                break
            checked.append(self._sighting(at))
        return max(checked, key=lambda sighting: sighting.log_odds)

    def at_end(self, end: str) -> Sighting:
        """The `first`, `second` or `last` true sighting, rather than the most similar."""
        best = self.best
        if best.log_odds > 0:
            sightings = self._in_turn(best, newest_first=end == "last")
            found = next(sightings, best)
            return next(sightings, found) if end == "second" else found
        return best

    def _in_turn(self, best: Sighting, *, newest_first: bool) -> Iterator[Sighting]:
        times = self._history.times
        bar = max(0.0, min(best.log_odds, self.prior_of(best.frame) + 3) - _LOOKALIKE)
        open_ = self.priors > max(_HOPELESS, self.priors.max() - _LOOKALIKE - 1)
        for _ in range(2 * self._inquiry.config.query.frames):
            if not open_.any():
                return
            edge = np.flatnonzero(open_)[-1 if newest_first else 0]
            event = open_ & (self._history.events == self._history.events[edge])
            sighting = self._sighting(int(np.where(event, self.priors, -np.inf).argmax()), bar)
            open_ &= ~event
            if sighting.log_odds >= bar:
                open_ &= (times < sighting.first.time) | (times > sighting.last.time)
                yield sighting
        yield best

    def _sighting(self, at: int, bar: float | None = None) -> Sighting:
        """The stretch round the frame at `at`. Far enough over a `bar`, it needs no check."""
        history, prior = self._history, float(self.priors[at])
        frame = self._inquiry.frames(history[[face_of(history, self.priors, at)]])[0]
        sure = bar is not None and prior > max(bar, _BEYOND_DOUBT)
        log_odds = prior if sure else prior + _VLM_WEIGHT * self.vote(frame)
        own = history.rows["camera"] == history.rows["camera"][at]
        seen = np.flatnonzero(own & (self.priors >= prior - _STILL_THERE))
        # Frames between two that show it break the stretch if they span more than a moment.
        rank = np.cumsum(own)[seen]
        breaks = (np.diff(rank) > 1) & (np.diff(history.times[seen]) > _GAP)
        stretch = np.concatenate([[0], np.cumsum(breaks)])
        members = seen[stretch == stretch[seen == at]]
        first, last = self._inquiry.frames(history[members[[0, -1]]])
        return Sighting(frame, first, last, log_odds)
