"""The one way to look for a thing. Questions, `find` and watches all come here."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, softmax

from latentstream_ros.memory.index import Floats, History, Indices
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Spot, Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing import stretches
from latentstream_ros.query.seeing.calibration import VLM_STAGES
from latentstream_ros.query.seeing.check import Check
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.spots import is_navigable, spot_of
from latentstream_ros.query.seeing.stretches import (
    AS_GOOD,
    LOOKALIKE,
    peaks,
    representative_frame,
    stretch,
)
from latentstream_ros.query.seeing.vocabulary import is_description, is_person
from latentstream_ros.query.seeing.words import look_for_words
from latentstream_ros.query.seeing.writing import words_sought

ABSENT = -2.0
"""Log-odds below which a thing is plainly not there."""
_CLEAR, CLEAR_AT_A_GLANCE = 2.5, 4.0
"""Log-odds beyond which no further witness is called: after a close-up, and without one."""
_WORTH = {"close_up": -2.5, "vlm": -1.7, "vlm_close_up": -1.0}
"""The log-odds below which each stage would hardly ever turn a check round."""
_LONG_SHOTS = 2
_VIEWS_PLACED = 3
_RULED_OUT = -30.0


class Search:
    def __init__(
        self,
        inquiry: Inquiry,
        thing: str,
        window: History | None = None,
        *,
        lacking: bool = False,
        apart_from: Sequence[str] = (),
        among: NDArray[np.bool_] | bool = True,
        with_vlm: bool = True,
    ) -> None:
        """`window` is all of the inquiry's history, unless it is given.

        With `lacking`, a sighting is a stretch in which the thing was out of view. No frame that
        shows something in `apart_from` is a sighting, nor any that the mask `among` leaves out.
        """
        self.thing = thing
        self.history = history = inquiry.history if window is None else window
        self._inquiry, self._lacking, self._apart_from = inquiry, lacking, apart_from
        self._target = inquiry.target(thing)
        words = words_sought(thing)
        self._words = look_for_words(inquiry, history, words) if words else None
        self._stages = [] if words else [s for s in _WORTH if with_vlm or s not in VLM_STAGES]
        self._indexed = self._words.log_odds if self._words else self._priors_from_the_index()
        self._among = np.broadcast_to(among, len(history))
        allowed = self._among & ~with_any(inquiry, history, apart_from, thing)
        priors = np.where(allowed, self._indexed, _RULED_OUT)
        self.priors = stretches.lack_of(history, priors) if lacking else priors
        """The log-odds of each frame by the index alone, as if it were the only one looked at."""

    @cached_property
    def bar(self) -> float:
        """What a frame's log-odds must clear: the more views, the more chances of a false peak."""
        if self._words or self._lacking:
            return 0.0
        calibration = self._inquiry.calibration
        views = stretches.distinct_views(self.history[self._among], calibration.likeness.same_view)
        return calibration.per_view * math.log(views)

    @cached_property
    def uncertainty(self) -> float:
        """WRWS's alpha, taken over events, so that near-duplicate frames do not inflate it."""
        scores = self.priors[peaks(self.history, self.priors, 32)]
        return float(entr(softmax(scores)).sum() / np.log(max(len(scores), 2)))

    def prior_of(self, frame: Frame) -> float:
        return float(self.priors[self.history.ids == frame.id][0])

    @cached_property
    def best(self) -> Sighting:
        """The first candidate that is clearly a sighting or, failing that, the likeliest."""
        history, priors = self.history, self.priors
        places = peaks(history, priors, 2 * self._inquiry.config.query.frames, AS_GOOD)
        if not self._words:
            places = np.array([representative_frame(history, priors, at) for at in places])
        best = self._sighting(self._examine(places.tolist()))
        if self._words and self._words.unread:
            unread = f"{self._words.unread} views are still unread; ask again to read on"
            raise UnansweredError(Status.UNSURE, f"{self.thing!r} has not been read, but {unread}")
        return best

    def sightings(self, order: str, *, doubtful: bool = False) -> Iterator[Sighting]:
        """Those that are sure enough to report, `newest`, `oldest` or `best` first.

        There are some exactly when `best` is sure enough, and then it is among them. With
        `doubtful`, the others need only be in doubt.
        """
        best = self.best
        if best.log_odds < self._inquiry.least_odds:
            return
        given: list[Sighting] = []
        sign = {"newest": -1, "oldest": 1, "best": 0}[order]
        others = self._others(
            order, -self._inquiry.least_odds if doubtful else self._inquiry.least_odds
        )
        by_time = heapq.merge(others, [best], key=lambda each: sign * each.frame.time)
        for sighting in by_time if sign else itertools.chain([best], others):
            own = (each for each in given if each.frame.camera == sighting.frame.camera)
            if not any(map(sighting.overlaps, own)):
                given.append(sighting)
                yield sighting

    def _others(self, order: str, least: float) -> Iterator[Sighting]:
        """Checks are dear, so after a few the index has to decide alone."""
        least = max(least, min(self.best.log_odds, 2 * _CLEAR + 1) - LOOKALIKE)
        floor = max(self.bar + ABSENT, float(self.priors.max()) - LOOKALIKE)
        checks_left = 2 * self._inquiry.config.query.frames
        for at in stretches.one_of_each(self.history, self.priors, floor, order):
            self._inquiry.hooks.checkpoint()
            if checks_left and not self._is_clear(at):
                checks_left -= 1
                self._examine([at])
            elif self._stages and self._log_odds(at) < _CLEAR:
                continue
            if self._log_odds(at) >= least:
                yield self._sighting(at)

    def _examine(self, places: list[int]) -> int:
        """The cascade. Each stage takes fewer of the frames, and it ends once one is clear."""
        inquiry, count = self._inquiry, len(places)
        for stage in self._stages:
            for rank, at in enumerate(sorted(places, key=self._log_odds, reverse=True)[:count]):
                if clear := [each for each in places if self._is_clear(each)]:
                    return clear[0]
                # A close-up can bring out what the regions all but missed, and it is cheap.
                long_shot = stage == "close_up" and rank < _LONG_SHOTS
                worth = self._log_odds(at) > _WORTH[stage] + long_shot * ABSENT
                if worth and self._check(at).next_stage == stage:
                    inquiry.hooks.checkpoint()
                    self._check(at).advance(inquiry.encoder, inquiry.vlm.vote)
            count = min(count, max(1, inquiry.config.query.frames // 2))
        return max(places, key=self._log_odds)

    def _is_clear(self, at: int) -> bool:
        return self._log_odds(at) >= (_CLEAR if self._advanced(at) else CLEAR_AT_A_GLANCE)

    def _advanced(self, at: int) -> Check | None:
        """The frame's check, if it has gone beyond what the index knows."""
        check = self._inquiry.searched.checks.get((self.thing, int(self.history.ids[at])))
        return check if check and check.stage != "regions" else None

    def _log_odds(self, at: int) -> float:
        """By all that is known of the frame so far."""
        odds = float(self.priors[at]) - self.bar
        if check := self._advanced(at):
            gain = check.log_odds(self._inquiry.calibration) - float(self._indexed[at])
            odds += -gain if self._lacking else gain
        if odds > 0 and any(self._shows(at, other) for other in self._apart_from):
            return _RULED_OUT
        return odds

    def _shows(self, at: int, other: str) -> bool:
        return Search(self._inquiry, other, self.history[[at]]).best.log_odds > 0

    def _check(self, at: int) -> Check:
        inquiry, own = self._inquiry, self.history[[at]]
        if (key := (self.thing, int(own.ids[0]))) not in inquiry.searched.checks:
            frame = inquiry.frames(own)[0]
            regions = inquiry.memory.regions.get(frame.id)
            if regions is None:
                _, regions = inquiry.encoder.embed_with_regions(frame.picture())
            inquiry.searched.checks[key] = Check(self._target, frame, own.vectors()[0], regions)
        return inquiry.searched.checks[key]

    def _sighting(self, at: int) -> Sighting:
        log_odds = self._log_odds(at)
        members = stretch(self.history, self.priors, at)
        places = [at, *members[[0, -1]].tolist()]
        frames = self._inquiry.frames(self.history[places])
        if log_odds > 0 and not self._lacking:
            frames = [self._boxed(*each) for each in zip(frames, places, strict=True)]
            spot = self._spot(frames[0], members[members != at])
            frames = [replace(frame, spot=spot) for frame in frames]
        return Sighting(frames[0], frames[1], frames[2], log_odds)

    def _spot(self, frame: Frame, others: Indices) -> Spot | None:
        """From that frame, and the best of the others of its sighting."""
        if not (frame.viewpoint and is_navigable(self._inquiry, frame.pose)):
            return None
        best = others[np.argsort(-self.priors[others])[: _VIEWS_PLACED - 1]]
        views = map(self._boxed, self._inquiry.frames(self.history[best]), best)
        return spot_of([frame, *(each for each in views if is_navigable(self._inquiry, each.pose))])

    def _boxed(self, frame: Frame, at: int) -> Frame:
        box = self._words.boxes.get(frame.id) if self._words else self._check(at).box
        return replace(frame, box=box)

    def _priors_from_the_index(self) -> Floats:
        inquiry = self._inquiry
        priors = self._target.priors(self.history, inquiry.memory.regions, inquiry.calibration)
        inquiry.searched.note_relevance(self.history, priors)
        return priors


def with_any(
    inquiry: Inquiry, history: History, others: Sequence[str], thing: str = ""
) -> NDArray[np.bool_]:
    """The frames that may show any of the `others`, and so cannot show that `thing` is not them."""
    showing = np.zeros(len(history), bool)
    for other in others:
        priors = Search(inquiry, other, history).priors
        # No picture says who is "the owner", so anybody might be.
        nameless = is_person(thing) and (priors.max() < 0 or not is_description(other))
        showing |= nameless | (priors > max(0, priors.max() - LOOKALIKE))
    return stretches.bridged(history, showing)
