"""The LLaVA-OneVision family."""

import math
from collections.abc import Sequence

from PIL.Image import Image
from torch import Tensor

from latentstream_ros.models.backbone import Backbone, Span
from latentstream_ros.models.protocols import VisualTokens
from latentstream_ros.models.stock import Manner


class LlavaOnevision(Backbone):
    """Takes its frames as one video: 14 x 14 tokens each, and a newline token after the last."""

    manner = Manner(as_video=True)

    def encode(self, picture: Image) -> VisualTokens:
        pixels = self.processor.video_processor([[picture]], return_tensors="pt")[
            "pixel_values_videos"
        ]
        (tokens,) = self.decoder.graphs.run(self._see, pixels)
        side = math.isqrt(len(tokens))
        return VisualTokens.dense(tokens[: side * side, None], (side, side))

    def _see(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.model.model.get_video_features(pixels.to(self.dtype)).pooler_output[0],)

    def expand(self, frames: Sequence[VisualTokens]) -> list[Span]:
        return [*super().expand(frames), self.span(self.model.model.image_newline[None])]
