"""Tiny random-weight models of the real classes, with their real processors."""

import transformers as hf

from latentstream_ros.bench import standins
from latentstream_ros.config import ModelConfig
from latentstream_ros.models.loading import adapt

CONFIG = ModelConfig(dtype="float32", frame_tokens=24)
TEXT = standins.decoder(48, 64, 3, 4, 2, 400) | {"initializer_range": 0.2}
SIGLIP = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
QWEN = {
    "depth": 3,
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_heads": 2,
    "initializer_range": 0.2,
}


def _llava_onevision():
    words = standins.tokenizer("<|im_end|>", "<|im_start|>", "<image>", "<video>")
    chat = (
        "<|im_start|>user {% for part in messages[0].content %}"
        "{{ '<video>' if part.type == 'video' else '\\n' + part.text }}{% endfor %}"
        "<|im_end|><|im_start|>assistant{{ '\\n' }}"
    )
    videos = hf.LlavaOnevisionVideoProcessor(size={"height": 56, "width": 56})
    processor = hf.LlavaOnevisionProcessor(
        hf.LlavaOnevisionImageProcessor(), words, videos, 49, "full", chat
    )
    vision = {"model_type": "siglip_vision_model", **SIGLIP, "image_size": 56, "patch_size": 8}
    config = hf.LlavaOnevisionConfig(
        text_config={"model_type": "qwen2", **TEXT},
        vision_config=vision,
        image_token_index=2,
        video_token_index=3,
    )
    return config, processor


def _qwen3_5():
    _, processor = FAMILIES["qwen3_vl"]()
    linear = {f"linear_{name}_head_dim": 8 for name in ("key", "value")}
    config = hf.Qwen3_5Config(
        text_config=TEXT
        | linear
        | {"num_hidden_layers": 4, "head_dim": 48}
        | standins.mrope(2, 2, 2),
        vision_config=QWEN | {"patch_size": 16, "out_hidden_size": 48},
        vision_start_token_id=2,
        vision_end_token_id=3,
        image_token_id=4,
        video_token_id=5,
    )
    return config, processor


FAMILIES = {
    "smolvlm": lambda: standins.smolvlm(TEXT, SIGLIP | {"image_size": 64, "patch_size": 8}, 2),
    "qwen2_5_vl": lambda: standins.qwen(
        "Qwen2_5_VL",
        TEXT | standins.mrope(2, 2, 2),
        QWEN | {"patch_size": 14, "fullatt_block_indexes": [1]},
    ),
    "qwen3_vl": lambda: standins.qwen(
        "Qwen3VL",
        TEXT | standins.mrope(2, 2, 2) | {"head_dim": 12},
        QWEN | {"patch_size": 16, "deepstack_visual_indexes": [0, 1]},
    ),
    "llava_onevision": _llava_onevision,
}
WITHOUT_ADAPTER = {"qwen3_5": _qwen3_5}


def stock(family, config=CONFIG):
    return standins.build(family, *(FAMILIES | WITHOUT_ADAPTER)[family](), config)


def smolvlm():
    return adapt(stock("smolvlm"))
