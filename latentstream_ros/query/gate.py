"""The cheap test of whether a watch's answer may have changed since it was last worked out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latentstream_ros.memory.index import History
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.query.resources import Models
from latentstream_ros.query.seeing.target import Target

_GRID = (48, 32)
_MOVED = 12
"""Grey levels by which a cell of the grid must change."""
_LEAST_SHIFT = 0.7
"""In log-odds."""


@dataclass(frozen=True, eq=False)
class _Glance:
    """The newest frame of one camera."""

    frame_id: int
    event: int
    cells: NDArray[np.float32]
    prior: float
    """The log-odds of the watch's subject, by the index alone."""


class Gate:
    """A still scene never opens it, and how sure the last answer was plays no part.

    In a moving scene it opens at every new event, whenever the subject's regions score differently,
    and when the scene has come to rest, since even the regions can miss a small change.
    """

    def __init__(self) -> None:
        self._target: Target | None = None
        self._previous: dict[str, _Glance] = {}
        self._asked: dict[str, _Glance] | None = None

    def reset(self) -> None:
        self._asked, self._previous = None, {}

    def note(self, given: Answer) -> None:
        """Takes the answer about the frames that opened the gate."""
        self._asked = self._previous if given.status in (Status.OK, Status.UNSURE) else None

    def opens(self, request: Request, snapshot: Snapshot, memory: Memory, models: Models) -> bool:
        if self._target is None and models.reader and models.encoder:
            plan = request.plan or models.reader.read(request.question, request.choices).plan
            subject = plan.things[0] if plan.things else plan.text or request.question
            self._target = Target.of(subject, models.encoder)
        previous, glances, opens = self._previous, {}, self._asked is None
        for camera in (name for name in snapshot.history.cameras if request.camera in ("", name)):
            newest = snapshot.history.of_camera(camera)[-1:]
            if not len(newest):
                continue
            before = previous.get(camera)
            if before and before.frame_id == newest.ids[0]:
                glances[camera] = before
                continue
            glances[camera] = glance = self._glance(newest, memory, models)
            asked = (self._asked or {}).get(camera)
            opens = opens or not (asked and before) or _differs(asked, before, glance)
        self._previous = glances
        return opens and bool(glances)

    def _glance(self, newest: History, memory: Memory, models: Models) -> _Glance:
        picture, prior = memory.store.get(int(newest.ids[0])).picture(), 0.0
        cells = np.asarray(picture.convert("L").resize(_GRID, reducing_gap=2), np.float32)
        if self._target:
            prior = float(self._target.priors(newest, memory.regions, models.calibration)[0])
        return _Glance(int(newest.ids[0]), int(newest.events[0]), cells - cells.mean(), prior)


def _differs(asked: _Glance, before: _Glance, now: _Glance) -> bool:
    if not _moved(asked, now):
        return False
    at_rest = not _moved(before, now)
    return at_rest or now.event != asked.event or abs(now.prior - asked.prior) > _LEAST_SHIFT


def _moved(a: _Glance, b: _Glance) -> bool:
    return bool(np.abs(a.cells - b.cells).max() > _MOVED)
