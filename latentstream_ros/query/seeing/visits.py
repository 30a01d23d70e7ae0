"""Earlier views of the place that the robot is looking at."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from torch.nn.functional import normalize

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.index import Floats, Indices
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.differences import overlay
from latentstream_ros.query.seeing.spots import is_navigable, mapped
from latentstream_ros.query.seeing.stretches import peaks

_JUST_NOW = 3 * SECOND
_TRIES = 6
_SURE, _UNALIGNED = 4.0, -1.0
"""Log-odds of an earlier visit. One from another angle may not align, so a no is less sure."""
_HERE, _AWAY = 1.0, 2.0
"""Metres within which the robot is at a place, and beyond which it has left."""
_RUN, _MOST_RANKED = 4, 256
_LIKE_RUN = 0.5
"""The likeness of two runs of frames from which they may be one place, though they do not align."""

Aligned = tuple[Frame, Floats]
"""An earlier view, and the homography that lays it over the present one."""


@dataclass(frozen=True)
class Visit:
    frame: Frame | None
    log_odds: float


def earlier_visit(inquiry: Inquiry, now: Frame) -> Visit:
    """The latest before the present stay. In a window that has ended, the stay counts too."""
    place = Place(inquiry, now)
    if now.time > inquiry.window.until and (found := place.arrival()):
        return Visit(found[0], _SURE)
    if len(visits := place.visits_by_pose()):
        return Visit(inquiry.frames(place.history[visits[:1]])[0], _SURE)
    if place.always_posed:
        return Visit(None, -_SURE)
    if found := place.last_visit():
        return Visit(found[0], _SURE)
    return Visit(None, 0.0 if place.has_lookalike else _UNALIGNED)


def is_same_place(inquiry: Inquiry, then: Frame, now: Frame) -> bool:
    return Place(inquiry, now).shows(then)


class Place:
    """Poses decide where there are any. Otherwise two views are one place if they align."""

    def __init__(self, inquiry: Inquiry, now: Frame, *, just: bool = False) -> None:
        """With `just`, the present stay counts as having begun a moment ago."""
        self._inquiry, self._picture = inquiry, now.picture()
        self._own = inquiry.snapshot.history.of_camera(now.camera).between(None, now.time)
        self.history = history = self._own[:-1]
        self._allowed = np.isin(history.ids, inquiry.history.ids)
        self._likeness = history.cosines(self._own[-1:].vectors()[0])
        self._posed = np.isin(history.ids, mapped(inquiry, history).ids)
        self._posed &= is_navigable(inquiry, now.pose)
        self.always_posed = bool(self._posed.all())
        self.has_lookalike = False
        self._arrival = self._stay_began()
        if just:
            moment = int(np.searchsorted(history.times, now.time - _JUST_NOW))
            self._arrival = max(self._arrival, min(moment, len(history) - 1))

    def shows(self, frame: Frame) -> bool:
        """Whether an earlier frame is of this place."""
        at = np.flatnonzero(self.history.ids == frame.id)
        return bool(len(at) and (at[0] >= self._arrival or self._first_aligned(at)))

    def arrival(self) -> Aligned | None:
        """The earliest view of the present stay."""
        stay = self._arrival + np.flatnonzero(self._allowed[self._arrival :])
        stay = stay[np.sort(np.unique(self.history.events[stay], return_index=True)[1])]
        return self._first_aligned(stay[:: max(1, len(stay) // _TRIES)])

    def last_visit(self) -> Aligned | None:
        """The latest view from before the present stay."""
        if len(visits := self.visits_by_pose()) or self.always_posed:
            return self._first_aligned(visits[:_TRIES])
        return self._first_aligned(self._candidates())

    def visits_by_pose(self) -> Indices:
        """The frames of the latest earlier visit, the likest in gaze first."""
        offsets = self.history.gazes - self._own.gazes[-1]
        metres, turns = np.hypot(*offsets.T[:2]), np.abs(np.angle(np.exp(1j * offsets[:, 2])))
        metres[~self._posed] = np.nan  # Without a pose, a frame is neither here nor away.
        away = np.flatnonzero(metres > _AWAY)
        here = np.flatnonzero(((metres < _HERE) & self._allowed)[: away.max(initial=0)])
        if len(here):
            here = here[here > away[away < here[-1]].max(initial=-1)]
        return np.asarray(here[np.argsort((metres + turns)[here])])

    def _stay_began(self) -> int:
        """After the last view that does not align. Someone in front of the camera is no move."""
        start = 0
        for _ in range(2 * _TRIES):
            if not len(likeness := self._likeness[start:]):
                break
            # The latest of the less alike half of the range, and then the least alike of all.
            unlike = np.flatnonzero(likeness <= (likeness.min() + likeness.max()) / 2)
            suspects = dict.fromkeys([start + int(unlike[-1]), start + int(likeness.argmin())])
            elsewhere = next((at for at in suspects if not self._first_aligned([at])), None)
            if elsewhere is None:
                return start
            start = elsewhere + 1
        return len(self._likeness)

    def _candidates(self) -> Indices:
        """The likest views from before the robot last saw something else, the latest first."""
        history, likeness = self.history, self._likeness
        before = self._arrival
        if before:
            before = min(before, int(np.flatnonzero(likeness <= np.median(likeness))[-1]))
        earlier = np.flatnonzero(self._allowed[:before])
        if not len(earlier):
            return earlier
        events = history.events
        likest = earlier[peaks(history[earlier], likeness[earlier], _TRIES)]
        ends = [earlier[events[earlier] == events[at]][-1] for at in likest]
        earlier = earlier[np.argsort(-likeness[earlier])[:_MOST_RANKED]]
        runs = self._likeness_of_runs(earlier)
        same_view = likeness[earlier] > self._inquiry.calibration.likeness.same_view
        self.has_lookalike = bool((same_view & (runs > _LIKE_RUN)).any())
        return np.unique([*ends, *likest, *earlier[np.argsort(-runs)[: _TRIES // 2]]])[::-1]

    def _likeness_of_runs(self, ends: Indices) -> Floats:
        """Of the few frames up to each, against those up to now.

        In one building all views are alike, so what this memory's views share is taken off first.
        """
        own = self._own
        usual = own[:: -(-len(own) // _MOST_RANKED)].vectors().mean(0)
        places = (np.append(ends, len(own) - 1)[:, None] - np.arange(_RUN)).clip(0)
        runs = normalize(own[places.ravel()].vectors() - usual).unflatten(0, places.shape)
        return np.asarray((runs[:-1] * runs[-1]).sum(2).mean(1).numpy())

    def _first_aligned(self, candidates: Iterable[int]) -> Aligned | None:
        for at in candidates:
            self._inquiry.hooks.checkpoint()
            frame = self._inquiry.frames(self.history[[at]])[0]
            if (homography := overlay(frame.picture(), self._picture)) is not None:
                return frame, homography
        return None
