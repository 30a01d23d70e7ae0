"""Looking for one thing in memory: SigLIP proposes events, and the VLM checks them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import entr, softmax

from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.claims import require_glimpsed
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.relevance import (
    AS_GOOD,
    LOOKALIKE,
    VLM_WEIGHT,
    face_of,
    lack_of,
    peaks,
    priors_of,
    same_event,
    sightings,
    stretch,
    with_any,
)

ABSENT = -2.5
_HOPELESS = -3.0
"""Below this prior, a small VLM's yes is more often wrong than right."""
_ALL_ONE = -5.5
"""Below this no vote can make a sighting, so the newest event, which is cached, will do."""
_BEYOND_DOUBT = 4.0
_RULED_OUT = -30.0


@dataclass(frozen=True)
class Sighting:
    """An unbroken stretch in which a thing was in view. `frame` shows it well."""

    frame: Frame
    first: Frame
    last: Frame
    log_odds: float


def sought(inquiry: Inquiry, reading: Reading) -> str:
    """What the question is about or, if it names nothing, the question itself."""
    return reading.subjects.whole or reading.affirmed.question or inquiry.request.question


class Search:
    def __init__(
        self, inquiry: Inquiry, thing: str, *, lacking: bool = False, apart_from: Sequence[str] = ()
    ) -> None:
        """With `lacking`, a sighting is a stretch in which the thing was out of view.

        No frame that shows something in `apart_from` is a sighting.
        """
        self.thing = thing
        self._inquiry = inquiry
        self._history = inquiry.history
        self._apart_from = apart_from
        self._sign = -1 if lacking else 1
        priors = np.where(
            with_any(inquiry, apart_from, thing), _RULED_OUT, priors_of(inquiry, thing)
        )
        self.priors = lack_of(self._history, priors) if lacking else priors
        self._ranks = np.maximum(self.priors, _ALL_ONE)
        self._votes: dict[int, float] = {}

    @classmethod
    def asked(cls, inquiry: Inquiry, reading: Reading) -> "Search":
        return cls(
            inquiry,
            sought(inquiry, reading),
            lacking=reading.affirmed.lacking,
            apart_from=reading.excluded,
        )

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
            sees = self._inquiry.sees
            barred = any(sees(frame, other) > 0 for other in self._apart_from)
            self._votes[frame.id] = _RULED_OUT if barred else self._sign * sees(frame, self.thing)
        return self._votes[frame.id]

    def check(self, frame: Frame) -> float:
        """The log-odds that the thing is in the frame, by both models."""
        return self.prior_of(frame) + VLM_WEIGHT * self.vote(frame)

    def worth_checking(self, frames: Sequence[Frame]) -> list[Frame]:
        """Of several cameras' frames, the likeliest first, and then any that stand a chance."""
        likeliest, *others = sorted(frames, key=self.prior_of, reverse=True)
        return [likeliest, *(frame for frame in others if self.prior_of(frame) > _HOPELESS)]

    def best_of(self, frames: Sequence[Frame]) -> Frame:
        """The first that passes its check or, failing that, the least bad."""
        candidates = self.worth_checking(frames)
        passed = (frame for frame in candidates if self.check(frame) > 0)
        return next(passed, None) or max(candidates, key=self.check)

    def plainly_absent(self, frames: Sequence[Frame]) -> bool:
        """Whether both models agree that none of the frames shows the thing."""
        return max(map(self.prior_of, frames)) < ABSENT and all(
            self.vote(frame) < 0 and self.check(frame) < ABSENT
            for frame in self.worth_checking(frames)
        )

    @cached_property
    def best(self) -> Sighting:
        """The first candidate that passes its check or, failing that, the least bad."""
        checked: list[Sighting] = []
        for at in peaks(self._history, self._ranks, self._inquiry.config.query.frames, AS_GOOD):
            if checked and (checked[-1].log_odds > 0 or self.priors[at] < _HOPELESS / 2):
                break
            checked.append(self._sighting(at))
        return max(checked, key=lambda sighting: sighting.log_odds)

    def at_end(self, end: str) -> Sighting:
        """The `first`, `second` or `last` true sighting, rather than the most similar."""
        best = self.best
        if best.log_odds <= 0:
            require_glimpsed(self._inquiry)
            return best
        in_turn = self._in_turn(best, newest_first=end == "last")
        found = next(in_turn, best)
        found = next(in_turn, found) if end == "second" else found
        # A backlog beyond it may hold a later sighting, or an earlier one.
        beyond = (found.last.time, None) if end == "last" else (None, found.first.time)
        require_glimpsed(self._inquiry, *beyond)
        return found

    def every(self, most: int) -> list[Sighting]:
        """Up to `most` sightings, the latest first. Cameras that saw it together count once."""
        if self.best.log_odds <= 0:
            return []
        found: list[Sighting] = []
        floor = max(_HOPELESS, float(self.priors.max()) - LOOKALIKE)
        for at in itertools.islice(
            sightings(self._history, self.priors, floor, "newest"), 2 * most
        ):
            self._inquiry.hooks.checkpoint()
            affordable = len(self._votes) < 2 * self._inquiry.config.query.frames
            each = self._sighting(at, _BEYOND_DOUBT if affordable else -np.inf)
            if each.log_odds > 0 and not (found and each.last.time >= found[-1].first.time):
                found.append(each)
        return found[:most] or [self.best]

    def _in_turn(self, best: Sighting, *, newest_first: bool) -> Iterator[Sighting]:
        times = self._history.times
        bar = max(0.0, min(best.log_odds, self.prior_of(best.frame) + 3) - LOOKALIKE)
        open_ = self.priors > max(_HOPELESS, float(self.priors.max()) - LOOKALIKE - 1)
        for _ in range(2 * self._inquiry.config.query.frames):
            if not open_.any():
                return
            edge = np.flatnonzero(open_)[-1 if newest_first else 0]
            event = open_ & same_event(self._history, edge)
            at = int(np.where(event, self.priors, -np.inf).argmax())
            sighting = self._sighting(at, max(bar, _BEYOND_DOUBT))
            open_ &= ~event
            if sighting.log_odds >= bar:
                open_ &= (times < sighting.first.time) | (times > sighting.last.time)
                yield sighting
        yield best

    def _sighting(self, at: int, trusted: float = np.inf) -> Sighting:
        """The stretch round the frame at `at`. A prior above `trusted` needs no check."""
        history, prior = self._history, float(self.priors[at])
        frame = self._inquiry.frames(history[[face_of(history, self._ranks, at)]])[0]
        sure = prior > trusted and not self._apart_from
        log_odds = prior if sure else prior + VLM_WEIGHT * self.vote(frame)
        first, last = self._inquiry.frames(history[stretch(history, self.priors, at)[[0, -1]]])
        return Sighting(frame, first, last, log_odds)
