"""The Qwen2.5-VL and Qwen3-VL families."""

from collections.abc import Sequence
from typing import Any

import torch
from PIL.Image import Image

from latentstream_ros.models.backbone import Backbone, Span
from latentstream_ros.models.protocols import VisualTokens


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

    def encode(self, picture: Image) -> VisualTokens:
        inputs = self.processor.image_processor([picture], return_tensors="pt")
        visual, grid = self.model.model.visual, inputs["image_grid_thw"]
        output = visual(
            inputs["pixel_values"].to(self.device, self.model.dtype), grid_thw=grid.to(self.device)
        )
        layers = [output.pooler_output, *getattr(output, "deepstack_features", ())]
        rows, columns = (grid[0, 1:] // visual.spatial_merge_size).tolist()
        return VisualTokens.dense(torch.stack(layers, 1), (rows, columns))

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

    def side_inputs(self, spans: Sequence[Span]) -> dict[str, Any]:
        side = [span.frame.features[:, 1:] for span in spans if span.frame is not None]
        if not side or not side[0].shape[1]:
            return {}
        visual = [span.frame is not None for span in spans for _ in range(len(span.embeddings))]
        return {
            "visual_pos_masks": torch.tensor([visual], device=self.device),
            "deepstack_visual_embeds": list(torch.cat(side).unbind(1)),
        }
