"""The SmolVLM2 family."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from PIL.Image import Image
from torch import Tensor
from transformers import AttentionInterface

from latentstream_ros.models.backbone import Backbone, Span
from latentstream_ros.models.protocols import VisualTokens
from latentstream_ros.models.stock import Manner


class SmolVlm(Backbone):
    """Sees a frame whole, without image splitting: 8 x 8 tokens at 512 pixels."""

    manner = Manner(before_word=" ", before_letter=" Answer:")

    def tune(self, *, graphs: bool) -> None:
        super().tune(graphs=graphs)
        if self.device.type == "cpu" and self.dtype == torch.bfloat16:
            AttentionInterface.register("by_head", _attend_by_head)
            self.model.model.vision_model.set_attn_implementation("by_head")

    @staticmethod
    def set_resolution(processor: Any, frame_tokens: int) -> None:
        processor.image_processor.do_image_splitting = False

    def encode(self, picture: Image) -> VisualTokens:
        pixels = self.processor.image_processor([[picture]], return_tensors="pt")["pixel_values"]
        (tokens,) = self.decoder.graphs.run(self._see, pixels[0])
        side = math.isqrt(len(tokens))
        return VisualTokens.dense(tokens[:, None], (side, side))

    def _see(self, pixels: Tensor) -> tuple[Tensor]:
        """The tower's own `forward` makes a mask on the CPU, which a graph cannot hold."""
        tower = self.model.model.vision_model
        grid = [side // tower.patch_size for side in pixels.shape[2:]]
        whole = pixels.new_ones(1, *grid, dtype=torch.bool)
        patches = tower.encoder(tower.embeddings(pixels.to(self.dtype), whole)).last_hidden_state
        return (self.model.model.connector(tower.post_layernorm(patches))[0],)

    def expand(self, frames: Sequence[VisualTokens]) -> list[Span]:
        edge = self.processor.fake_image_token
        opening = self.control(edge + self.processor.global_image_token)
        return [opening, *super().expand(frames), self.control(edge)]


def _attend_by_head(
    _: object, query: Tensor, key: Tensor, value: Tensor, mask: None, scaling: float, **__: object
) -> tuple[Tensor, None]:
    """Unmasked attention, in half the fused kernel's time: one head's scores fit the cache."""
    heads = zip(
        *(each.flatten(0, 1).contiguous() for each in (query * scaling, key, value)), strict=True
    )
    mixed = torch.stack([(q @ k.T).softmax(-1) @ v for q, k, v in heads])
    return mixed.unflatten(0, query.shape[:2]).transpose(1, 2).contiguous(), None
