"""The SmolVLM2 family."""

import math

from PIL.Image import Image

from latentstream_ros.models.backbone import Backbone, Template
from latentstream_ros.models.protocols import VisualTokens


class SmolVlm(Backbone):
    """Sees a frame whole, without image splitting: 8 x 8 tokens at 512 pixels."""

    template = Template(
        opening="<|im_start|>User:",
        before_frame="<fake_token_around_image><global-img>",
        after_frame="<fake_token_around_image>",
        closing="<end_of_utterance>\nAssistant:",
        before_leading_text=" ",
        before_word=" ",
        before_letter=" Answer:",
    )

    def encode(self, picture: Image) -> VisualTokens:
        inputs = self.processor.image_processor(
            [[picture]], do_image_splitting=False, return_tensors="pt"
        )
        pixels = inputs["pixel_values"][0].to(self.device, self.model.dtype)
        inner = self.model.model
        tokens = inner.connector(inner.vision_model(pixel_values=pixels).last_hidden_state)[0]
        side = math.isqrt(len(tokens))
        return VisualTokens.dense(tokens[:, None], (side, side))
