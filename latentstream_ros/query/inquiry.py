"""A question being answered, and the part of the memory that it may see."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL.Image import Image
from scipy.special import logit
from torch import Tensor

from latentstream_ros.config import Config
from latentstream_ros.memory.coverage import Window
from latentstream_ros.memory.hsm import Bank, Tier
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Request
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.plan import Plan
from latentstream_ros.query.conversation import Conversation, View
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.seeing.calibration import Calibration
from latentstream_ros.query.seeing.check import Check
from latentstream_ros.query.seeing.target import Target


@dataclass
class SearchCache:
    """What one question's searches have worked out, so that none pays for it again."""

    targets: dict[str, Target] = field(default_factory=dict)
    checks: dict[tuple[str, int], Check] = field(default_factory=dict)
    """By thing and frame id."""
    relevance: tuple[Any, Any] = ((), ())
    """The times and scores of the widest search so far, for the report."""

    def note_relevance(self, history: History, scores: Floats) -> None:
        if len(history) > len(self.relevance[0]):
            self.relevance = (history.times, scores)


@dataclass(frozen=True)
class Inquiry:
    """A step that narrows the question returns a new one, which shares `vlm` and `searched`."""

    request: Request
    snapshot: Snapshot
    memory: Memory
    models: Models
    config: Config
    hooks: Hooks
    vlm: Conversation
    history: History
    bank: Bank
    window: Window
    scope: str = ""
    plan: Plan | None = None
    doubt: str = ""
    """Why the plan may not be what was asked."""
    searched: SearchCache = field(default_factory=SearchCache)

    @property
    def encoder(self) -> Siglip:
        assert self.models.encoder
        return self.models.encoder

    @property
    def calibration(self) -> Calibration:
        return self.models.calibration

    @property
    def least_odds(self) -> float:
        """The log-odds, either way, within which an answer is a toss-up."""
        asked = self.request.min_probability
        toss_up = self.config.query.toss_up
        return float(logit(max(0.5, min(asked, toss_up)) if asked else toss_up))

    @property
    def may_decline(self) -> bool:
        """False where the caller forces a choice."""
        return self.config.query.toss_up > 0.5

    def between(self, since: int | None, until: int | None) -> "Inquiry":
        return replace(
            self,
            window=self.window.narrowed(since, until),
            history=self.history.between(since, until),
            bank=self.bank.within(self.request.camera, since, until),
            scope=self.scope if since is None and until is None else "window",
        )

    def among(self, frames: Sequence[Frame]) -> History:
        history = self.snapshot.history
        return history[np.isin(history.ids, [frame.id for frame in frames])]

    def target(self, thing: str) -> Target:
        if thing not in self.searched.targets:
            self.searched.targets[thing] = Target.of(thing, self.encoder)
        return self.searched.targets[thing]

    def cosines(self, query: Tensor) -> Floats:
        """How well each frame of `history` matches a SigLIP vector."""
        cosines = self.history.cosines(query)
        self.searched.note_relevance(self.history, cosines)
        return cosines

    def frames(self, which: History) -> list[Frame]:
        return [self.memory.frame(frame_id) for frame_id in which.ids.tolist()]

    def look(self, frames: Sequence[Frame]) -> View:
        """The frames as the model takes them."""
        tiers = [self.bank.tier_at(frame.camera, frame.time) for frame in frames]
        return View([self.vlm.part(frame) for frame in frames], tiers, self.bank, frames)

    def look_closely(self, close_up: Image, frames: Sequence[Frame]) -> View:
        return View([close_up], [Tier.SHORT], self.bank, frames)

    def decode(self, view: View, question: str, frames: Sequence[Frame]) -> Finding:
        """The model's answer, in free text or as one of the request's choices."""
        if choices := self.request.choices:
            return Finding.likeliest(choices, self.vlm.weigh(view, question, choices), frames)
        return Finding(self.vlm.say(view, question), frames, probability=self.vlm.fluency)
