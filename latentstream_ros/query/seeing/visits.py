"""Earlier views of the place that the robot is looking at."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import expit

from latentstream_ros.clock import SECOND
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.differences import overlay
from latentstream_ros.query.recall.replies import ago, fit_to_age, yes_or_no
from latentstream_ros.query.seeing.stretches import peaks
from latentstream_ros.query.freshness import current_frames

_JUST_NOW = 3 * SECOND
_TRIES = 6
_ALIGNED, _UNALIGNED = 4.0, -1.0
"""Log-odds of an earlier visit. One from another angle may not align, so a no is less sure."""

Aligned = tuple[Frame, Floats]
"""An earlier view, and the homography that lays it over the present one."""


class Place:
    def __init__(self, inquiry: Inquiry, now: Frame, *, just: bool = False) -> None:
        """With `just`, the present stay counts as having begun a moment ago."""
        self._inquiry, self._picture = inquiry, now.picture()
        self._least = inquiry.calibration.likeness
        self._history = history = inquiry.history.of_camera(now.camera)[:-1]
        vector = inquiry.history[inquiry.history.ids == now.id].vectors()[0]
        self._likeness = history.cosines(vector)
        self._arrival = self._stay_began()
        if just:
            moment = int(np.searchsorted(history.times, now.time - _JUST_NOW))
            self._arrival = max(self._arrival, min(moment, len(history) - 1))

    def shows(self, frame: Frame) -> bool:
        """Whether an earlier frame is of this place."""
        at = np.flatnonzero(self._history.ids == frame.id)
        return bool(len(at) and (at[0] >= self._arrival or self._first_aligned(at)))

    def arrival(self) -> Aligned | None:
        """The earliest view of the present stay."""
        events = self._history.events[self._arrival :]
        stay = self._arrival + np.sort(np.unique(events, return_index=True)[1])
        return self._first_aligned(stay[:: max(1, len(stay) // _TRIES)])

    def last_visit(self) -> Aligned | None:
        """The latest view from before the present stay."""
        events, before = self._history.events, slice(self._arrival)
        earlier = peaks(self._history[before], self._likeness[before], _TRIES)
        ends = (np.flatnonzero(events == events[at])[-1] for at in earlier)
        return self._first_aligned(sorted(ends, reverse=True))

    def _stay_began(self) -> int:
        """Someone in front of the camera makes a view unlike this one, but it still aligns."""
        unlike = np.flatnonzero(self._likeness < self._least.same_place)
        runs = np.split(unlike, 1 + np.flatnonzero(np.diff(unlike) > 1)) if len(unlike) else []
        for tried, run in enumerate(reversed(runs)):
            if tried == _TRIES or not self._first_aligned([run[self._likeness[run].argmin()]]):
                return int(run[-1]) + 1
        return 0

    def _first_aligned(self, candidates: Iterable[int]) -> Aligned | None:
        for at in candidates:
            self._inquiry.hooks.checkpoint()
            frame = self._inquiry.frames(self._history[[at]])[0]
            then = frame.picture()
            if (homography := overlay(then, self._picture)) is not None:
                return frame, homography
            if self._likeness[at] > self._least.same_view and then.size == self._picture.size:
                return frame, np.eye(3)  # Too plain to align, but plainly the same view.
        return None


def revisit(inquiry: Inquiry, reading: Reading) -> Finding:
    """Whether, or when, the robot was here before its present stay."""
    # "Were you here yesterday?" sets a window that leaves out the view to compare with.
    everything, window = inquiry.snapshot.history, inquiry.history.ids
    frames = current_frames(replace(inquiry, history=everything))
    inquiry.history = everything[
        np.isin(everything.ids, np.append(window, [each.id for each in frames]))
    ]
    visits = []
    for now in frames:
        place = Place(inquiry, now)
        if found := place.last_visit() or (None if now.id in window else place.arrival()):
            visits.append(found[0])
    if not visits:
        if reading.polar:
            return yes_or_no(inquiry, reading, _UNALIGNED, frames)
        raise UnansweredError(Status.NOT_SEEN, "no earlier visit to this place is in memory")
    then = max(visits, key=lambda frame: frame.time)
    if reading.polar:
        return yes_or_no(inquiry, reading, _ALIGNED, [then], ago(inquiry, then))
    if not (choices := inquiry.request.choices):
        return Finding(f"{ago(inquiry, then).capitalize()}.", [then], -1, float(expit(_ALIGNED)))
    odds = fit_to_age(choices, reading.replies, (inquiry.snapshot.now - then.time) / SECOND)
    if odds is None:
        raise UnansweredError(Status.UNSURE, "none of the choices is a length of time")
    return inquiry.pick(odds, [then])
