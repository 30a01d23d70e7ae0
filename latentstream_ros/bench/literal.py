"""LatentStream as its paper times it: the history encoded when asked, and no prefix cache."""

import time
from collections.abc import Sequence
from dataclasses import replace

from PIL.Image import Image
from torch import Tensor

from latentstream_ros.config import Config
from latentstream_ros.memory.hsm import Hsm
from latentstream_ros.models.backbone import Backbone, Turn
from latentstream_ros.query.evolution import evolve


class _Uncached(Turn):
    def probe(
        self, suffix: Tensor, visible: Tensor | None = None, offsets: Tensor | None = None
    ) -> Tensor:
        return Turn(self.backbone, self.context, self.pending).probe(suffix, visible, offsets)


def first_token_time(
    model: Backbone, pictures: Sequence[Image], question: str, config: Config
) -> float:
    began = time.perf_counter()
    hsm = Hsm(config.memory)
    for at, picture in enumerate(pictures):
        hsm.add("", at, model.encode(picture))
    tiers, blocks = zip(*hsm.bank.blocks, strict=True)
    turn = model.prompt([*(block.tokens for block in blocks), question])
    uncached = _Uncached(model, turn.context, turn.pending)
    evolved = evolve(
        uncached, tiers, hsm.bank, model, replace(config.evolution, estimator="reinforce")
    )
    next(turn.followed_by(evolved.latents).generate(1))
    return time.perf_counter() - began
