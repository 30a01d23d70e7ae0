"""The cheap test of whether a watch's answer may have changed since the VLM last gave it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from torch import Tensor

from latentstream_ros.language.categories import plainly
from latentstream_ros.language.phrases import members, split_lack
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.query.inquiry import Models
from latentstream_ros.query.relevance import head_start, log_odds_of

SURE_ENOUGH = 0.7
"""A watch changes between yes and no only at this probability, so that doubt does not flicker."""

_GRID = (48, 32)
_MOVED = 12
"""Grey levels by which a cell of the grid must change."""
_LEAST_SHIFT = 1.0
_LEAST_SWING, _SWING_BY_DISTANCE = 0.6, 16
"""How far the VLM's log-odds may move between two frames, given their SigLIP distance."""
_OUT_OF_SIGHT = -4.0


@dataclass(frozen=True, eq=False)
class _Glance:
    """The newest frame of one camera."""

    frame_id: int
    cells: NDArray[np.float32]
    vector: Tensor
    prior: float
    """SigLIP's log-odds of the watch's subject."""


class Gate:
    """A still scene never opens it. In a moving one:

    - A question of presence is asked again when the last answer, shifted as SigLIP's score of its
      subject has shifted since, comes within the VLM's reach of changing the state.
    - Any question is asked again when the scene has come to rest looking different, since SigLIP
      can miss a small change; and one that is not about presence, at every new event too.
    """

    def __init__(self) -> None:
        self._query: Tensor | None = None
        self._presence = False
        self._previous: dict[str, _Glance] = {}
        self._asked: dict[str, _Glance] | None = None
        self._log_odds = self._head_start = 0.0
        self._side = 0
        self._sign = 1
        """-1 where a yes means that the subject is absent."""

    def reset(self) -> None:
        self._asked, self._previous = None, {}

    def note(self, given: Answer, state: str) -> None:
        """Takes the VLM's answer about the frames that opened the gate, and the state after it."""
        self._asked = self._previous if given.status in (Status.OK, Status.UNSURE) else None
        self._side = {"yes": 1, "no": -1}.get(state, 0)
        self._log_odds = 0.0
        if given.status == Status.OK:
            sureness = float(logit(min(given.probability, 0.9999)))
            self._log_odds = sureness if given.choice == 0 else -sureness

    def opens(self, request: Request, snapshot: Snapshot, memory: Memory, models: Models) -> bool:
        if self._query is None and models.reader and models.encoder:
            reading = models.reader.read(models.reader.gist(request.question), request.choices)
            # One score cannot follow a count, or several things.
            subject = reading.subjects.whole
            listed = len(members(subject)[0]) > 1
            compound = reading.amount or reading.excluded or split_lack(subject) or listed
            self._presence = reading.kind in ("present", "seen") and bool(subject) and not compound
            self._sign = -1 if reading.affirmed.at_one_moment().negated else 1
            thing = plainly(subject or request.question)
            self._query, self._head_start = models.encoder.query_for([thing])[0], head_start(thing)
        previous, glances, opens = self._previous, {}, self._asked is None
        for camera in (name for name in snapshot.history.cameras if request.camera in ("", name)):
            newest = snapshot.history.of_camera(camera)[-1:]
            if not len(newest):
                continue
            before = previous.get(camera)
            if before and before.frame_id == newest.ids[0]:
                glances[camera] = before
                continue
            picture = memory.store.get(int(newest.ids[0])).picture()
            cells = np.asarray(picture.convert("L").resize(_GRID, reducing_gap=2), np.float32)
            vector, prior = newest.vectors()[0], 0.0
            if self._query is not None and models.encoder:
                cosine = (vector @ self._query).numpy()
                prior = float(log_odds_of(models.encoder, cosine)) + self._head_start
            glances[camera] = glance = _Glance(
                int(newest.ids[0]), cells - cells.mean(), vector, prior
            )
            asked = (self._asked or {}).get(camera)
            novel = bool(asked and newest.events[0] > asked.frame_id)
            opens = opens or not (asked and before) or self._differs(asked, before, glance, novel)
        self._previous = glances
        return opens and bool(glances)

    def _differs(self, asked: _Glance, before: _Glance, now: _Glance, novel: bool) -> bool:
        if not _moved(asked, now):
            return False
        at_rest = not _moved(before, now)
        if not self._presence:
            return at_rest or novel or abs(now.prior - asked.prior) > _LEAST_SHIFT
        expected = self._log_odds + self._sign * (now.prior - asked.prior)
        to_go = self._side * expected + logit(SURE_ENOUGH)
        swing = _LEAST_SWING + _SWING_BY_DISTANCE * (1 - float(asked.vector @ now.vector))
        return bool(to_go < swing or (at_rest and max(asked.prior, now.prior) > _OUT_OF_SIGHT))


def _moved(a: _Glance, b: _Glance) -> bool:
    return bool(np.abs(a.cells - b.cells).max() > _MOVED)
