"""A thing to look for, and how likely each frame is to show it by what is already indexed."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from latentstream_ros.language.categories import is_broad, plainly
from latentstream_ros.language.phrases import head_of
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.region_cache import RegionCache
from latentstream_ros.query.seeing.calibration import Calibration, Fit
from latentstream_ros.query.seeing.stretches import AS_GOOD

_QUALIFIED = re.compile(r"((?:an?|the) )?(?!(?:an?|the|my|any|some) )\w+ (\w+)")
_GIVEN_AWAY = 1.5


@dataclass(frozen=True, eq=False)
class Target:
    """SigLIP scores a phrase well if any part of it is in view, so its parts are scored too."""

    thing: str
    texts: tuple[str, ...]
    """The thing itself, the whole phrase if that says more, and the `plain` thing if it is."""
    queries: Tensor
    """(texts, width)"""
    qualified: bool
    """Whether the last text is the thing without its adjective."""

    @classmethod
    def of(cls, thing: str, embed: Callable[[Sequence[str]], Tensor]) -> "Target":
        thing = plainly(thing)
        head = head_of(thing)
        texts = list(dict.fromkeys([head, thing]))
        if qualified := _QUALIFIED.fullmatch(head.lower()):
            texts.append(f"{qualified[1] or ''}{qualified[2]}")
        return cls(thing, tuple(texts), embed(texts), bool(qualified))

    def log_odds(self, fit: Fit, evidence: Mapping[str, Any]) -> Any:
        """From evidence whose last axis, if it has any, runs over the texts."""
        odds = fit({"broad": np.array([is_broad(text) for text in self.texts]), **evidence})
        # The floor does not make "a spill on the floor", so the weakest part decides.
        weakest = odds[..., : len(self.texts) - self.qualified].min(-1)
        if not self.qualified:
            return weakest
        # A green mug scores well on "red mug". What gives it away is scoring better on "mug".
        return weakest - _GIVEN_AWAY * np.maximum(odds[..., -1] - odds[..., 0] - AS_GOOD, 0)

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
        with_regions = self.log_odds(calibration.fits["regions"], evidence)
        without = self.log_odds(calibration.fits["picture"], evidence)
        return np.where(np.isnan(with_regions), without, with_regions)
