"""Checking one frame for one thing, with ever dearer witnesses."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from PIL.Image import Image
from torch import Tensor

from latentstream_ros.language.phrases import indefinite
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box
from latentstream_ros.models import regions as region
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.protocols import Prompt
from latentstream_ros.models.regions import Regions
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.seeing.boxes import box_round_best, close_up_of, crop, within
from latentstream_ros.query.seeing.calibration import STAGES, Calibration
from latentstream_ros.query.seeing.target import Target

Vote = Callable[[Frame | Image, str], float]
"""The VLM's log-odds of a yes to a question about a frame or a close-up."""


def vote_of(prompt_for: Callable[[str], Prompt], question: str) -> float:
    """The log-odds of a yes, as the VLM gives them."""
    yes, no = prompt_for(f"{question} Answer yes or no.").choose(["Yes", "No"])
    require_finite([yes, no])
    return math.log(max(yes, 1e-12) / max(no, 1e-12))


class Check:
    """It starts from the frame's regions. Each `advance` adds the evidence of one more stage."""

    def __init__(self, target: Target, frame: Frame, vector: Tensor, regions: Regions) -> None:
        self.target, self.frame, self.stage = target, frame, "regions"
        whole, cosines = self._cosines(vector, regions)
        self.evidence: dict[str, Any] = {"picture": whole, "region": cosines.max(1)}
        self.box = box_round_best(regions, cosines[0])
        self._best_view = vector
        self._best_region = region.box_of(regions[cosines[0].argmax()])

    @property
    def next_stage(self) -> str:
        """Empty after the last."""
        names = [*STAGES, ""]
        return names[names.index(self.stage) + 1]

    def log_odds(self, calibration: Calibration) -> float:
        evidence = {
            name: calibration.bounded(value) if name.endswith("vote") else value
            for name, value in self.evidence.items()
        }
        odds = float(self.target.log_odds(calibration, self.stage, evidence))
        if self.target.unqualified is None:
            return odds
        penalty = float(self.target.penalty(float(self._best_view @ self.target.unqualified)))
        return odds - penalty

    def advance(self, encoder: Siglip, vote: Vote) -> None:
        stage, question = (
            self.next_stage,
            f"Is there {indefinite(self.target.thing)} in this image?",
        )
        if stage == "close_up":
            self._look_closer(encoder)
        elif stage == "vlm":
            self.evidence["vote"] = vote(self.frame, question)
        else:
            self.evidence["close_vote"] = vote(self._close_up[0], question)
        self.stage = stage

    def _look_closer(self, encoder: Siglip) -> None:
        picture, place = self._close_up
        vector, regions = encoder.embed_with_regions(picture)
        whole, cosines = self._cosines(vector, regions)
        # A crop may miss a large thing, and must not count against what the whole frame shows.
        for name, cosine in (("close_picture", whole), ("close_region", cosines.max(1))):
            self.evidence[name] = np.maximum(cosine, self.evidence["picture"])
        if self.box.area < place.area:
            self._best_view = vector
            self.box = within(box_round_best(regions, cosines[0]), place)

    @cached_property
    def _close_up(self) -> tuple[Image, Box]:
        picture = self.frame.picture()
        place = close_up_of(self._best_region, picture.size)
        return crop(picture, place), place

    def _cosines(self, vector: Tensor, regions: Regions) -> tuple[Floats, Floats]:
        """Of each text: to the whole picture (texts,), and to its regions (texts, regions)."""
        queries, whole = self.target.queries.numpy(), (self.target.queries @ vector).numpy()
        each = [region.cosines(regions, *pair) for pair in zip(queries, whole, strict=True)]
        return whole, np.stack(each)
