"""The Qwen2.5-VL and Qwen3-VL families."""

from collections.abc import Sequence
from typing import Any

import torch
from PIL.Image import Image
from torch import Tensor, nn
from transformers import vision_utils

from latentstream_ros.models.backbone import Backbone, Span
from latentstream_ros.models.layer import Layer, Rotation, additive_mask, as_linear
from latentstream_ros.models.protocols import VisualTokens

_WINDOWED_LAYOUT = ("position_ids", "window_index", "cu_window_seqlens")
_INTERPOLATED_LAYOUT = ("position_ids", "interp_indices", "interp_weights")


class QwenVl(Backbone):
    """Frames keep their aspect ratio. Qwen3-VL's deepstack features ride along as side features."""

    position_axes = 3

    @staticmethod
    def set_resolution(processor: Any, frame_tokens: int) -> None:
        images = processor.image_processor
        pixels = (images.patch_size * images.merge_size) ** 2
        images.size = type(images.size)(
            shortest_edge=4 * pixels, longest_edge=frame_tokens * pixels
        )

    def tune(self, *, graphs: bool) -> None:
        visual = self.model.model.visual
        visual.patch_embed = as_linear(visual.patch_embed.proj)
        if _has_windows(visual):
            visual.blocks = nn.ModuleList([_WindowedBlocks(visual)])
            visual.fullatt_block_indexes = []
        super().tune(graphs=graphs)

    def encode(self, picture: Image) -> VisualTokens:
        inputs = self.processor.image_processor([picture], return_tensors="pt")
        visual, grid = self.model.model.visual, inputs["image_grid_thw"]
        shape = tuple(grid[0].tolist())
        (features,) = self.decoder.graphs.run(
            self._see, inputs["pixel_values"], shape, *_layout(visual, grid)
        )
        merged = visual.spatial_merge_size
        return VisualTokens.dense(features, (shape[1] // merged, shape[2] // merged))

    def _see(self, pixels: Tensor, shape: tuple[int, ...], *layout: Tensor) -> tuple[Tensor]:
        visual = self.model.model.visual
        names = _WINDOWED_LAYOUT if _has_windows(visual) else _INTERPOLATED_LAYOUT
        output = visual(
            pixels.to(self.dtype), torch.tensor([shape]), **dict(zip(names, layout, strict=True))
        )
        layers = [output.pooler_output, *getattr(output, "deepstack_features", ())]
        return (torch.stack(layers, 1),)

    def expand(self, frames: Sequence[VisualTokens]) -> list[Span]:
        """M-RoPE positions are (time, row, column). Pruning leaves them as they were."""
        return [
            Span(
                frame.embeddings,
                torch.nn.functional.pad(frame.cells, (1, 0)).T,
                max(frame.grid),
                frame,
            )
            for frame in frames
        ]


class _WindowedBlocks(nn.Module):
    """All of Qwen2.5-VL's vision blocks, with a mask in place of a loop over the windows."""

    def __init__(self, visual: Any) -> None:
        super().__init__()
        self._unwindowed = set(visual.fullatt_block_indexes)
        blocks = (visual.blocks.pop(0) for _ in range(len(visual.blocks)))
        self.layers: Any = nn.ModuleList(
            Layer((b.norm1, b.norm2), [b.attn.qkv], b.attn.proj, b.mlp, b.attn.head_dim)
            for b in blocks
        )

    def forward(
        self, hidden: Tensor, cu_seqlens: Tensor, position_embeddings: Rotation, **_: object
    ) -> Tensor:
        patches = torch.arange(len(hidden), device=hidden.device)
        window = torch.bucketize(patches, cu_seqlens, right=True)
        mask = additive_mask(window[:, None] == window, hidden.dtype)
        rotation = self.layers[0].rotation(*position_embeddings)
        for at, layer in enumerate(self.layers):
            hidden, _rows = layer(hidden, rotation, None if at in self._unwindowed else mask)
        return hidden


def _has_windows(visual: Any) -> bool:
    return hasattr(visual, "window_size")


def _layout(visual: Any, grid: Tensor) -> tuple[Tensor, ...]:
    """What the tower would work out from the grid, which it cannot do inside a graph."""
    merged = visual.spatial_merge_size
    if _has_windows(visual):
        order = vision_utils.get_vision_window_index(
            grid, merged, visual.window_size, visual.patch_size
        )
    else:
        order = vision_utils.get_vision_interpolation_indices_and_weights(
            grid,
            num_grid_per_side=visual.num_grid_per_side,
            mode=visual.interpolation_mode,
            align_corners=visual.interpolation_align_corners,
            spatial_merge_size=merged,
        )
    return vision_utils.get_vision_position_ids(grid, merged), *order
