"""A thing to look for, and how likely each frame is to show it by what is already indexed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from latentstream_ros.language.phrases import head_of
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.region_cache import RegionCache
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.seeing.calibration import PERSON, Calibration
from latentstream_ros.query.seeing.stretches import AS_GOOD
from latentstream_ros.query.seeing.vocabulary import is_broad, is_quality, plainly

_QUALIFIED = re.compile(r"((?:an?|the|my|any) )?(\w+) (.+)")
_GIVEN_AWAY = 1.7


@dataclass(frozen=True, eq=False)
class Target:
    """SigLIP scores a phrase well if any part of it is in view, so its parts are scored too."""

    thing: str
    texts: tuple[str, ...]
    """The thing without its setting, and then the whole phrase if that says more."""
    queries: Tensor
    """(texts, width)"""
    unqualified: Tensor | None = None
    """For "a red mug", `Siglip.preference` for "a mug"."""

    @classmethod
    def of(cls, thing: str, encoder: Siglip) -> "Target":
        thing = plainly(thing)
        head, unqualified = head_of(thing), None
        if words := _QUALIFIED.fullmatch(head.lower()):
            article, first, noun = words.groups("")
            if is_quality(first):
                unqualified = encoder.preference(article + noun, head)
        texts = tuple(dict.fromkeys([head, thing]))
        return cls(thing, texts, encoder.query_for(texts), unqualified)

    def log_odds(self, calibration: Calibration, stage: str, evidence: Mapping[str, Any]) -> Any:
        """From evidence whose last axis, if it has any, runs over the texts."""
        broad, person = np.array([(is_broad(text), text == PERSON) for text in self.texts]).T
        odds = calibration.fits[stage]({"broad": broad, **evidence})
        odds = np.where(person, calibration.fits["person"]({"odds": odds}), odds)
        # The floor does not make "a spill on the floor", so the weakest part decides.
        return odds.min(-1)

    @staticmethod
    def penalty(preference: Any) -> Any:
        """A green mug scores well on "a red mug". It is given away by scoring better on "a mug"."""
        return _GIVEN_AWAY * np.maximum(preference - AS_GOOD, 0)

    def priors(self, history: History, regions: RegionCache, calibration: Calibration) -> Floats:
        """The log-odds of the thing for each frame, as if that were the only one looked at."""
        picture = np.stack([history.cosines(query) for query in self.queries], 1)
        region = np.stack(
            [
                regions.search(history.ids, query, whole)
                for query, whole in zip(self.queries.numpy(), picture.T, strict=True)
            ],
            1,
        )
        evidence = {"picture": picture, "region": region}
        odds = self.log_odds(calibration, "regions", evidence)
        odds = np.where(np.isnan(odds), self.log_odds(calibration, "picture", evidence), odds)
        if self.unqualified is None:
            return odds
        # The whole picture says little of a small thing's colour, so it can only raise a doubt.
        return np.maximum(odds - self.penalty(history.cosines(self.unqualified)), odds.clip(max=0))
