"""Models of the real classes with random weights, which need no download."""

from typing import Any

import open_clip
import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.hardware import Hardware, encoder_name
from latentstream_ros.models.loading import as_stock, model_name
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.models.stock import StockModel

QUESTION = "What was the person next to the door carrying a moment ago?"

_EACH_PART = (
    "{% for part in messages[0].content %}{% if part.type == 'text' %}{{ part.text }}"
    "{% else %}FRAME{% endif %}{% endfor %}"
)
_QWEN_CHAT = (
    "<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n<|im_start|>user\n"
    + _EACH_PART.replace("FRAME", "<|vision_start|><|image_pad|><|vision_end|>")
    + "<|im_end|>\n<|im_start|>assistant\n\n"
)
_SMOL_CHAT = (
    "<|im_start|>User:" + _EACH_PART.replace("FRAME", "<image>") + "<end_of_utterance>\nAssistant:"
)


def tokenizer(*special: str) -> Any:
    """Byte-level BPE with a token for each word of the benchmark's prompt, as a real one has."""
    inner = Tokenizer(models.BPE())
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=list(special),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    inner.train_from_iterator(
        [QUESTION, "system\nYou are a helpful assistant.\nuser\nassistant\nUser\nAssistant"],
        trainer,
    )
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=inner, pad_token=special[0], eos_token=special[0]
    )


def smolvlm(text: dict[str, Any], vision: dict[str, Any], scale: int) -> tuple[Any, Any]:
    """A config and its processor."""
    words = tokenizer(
        "<end_of_utterance>", "<|im_start|>", "<fake_token_around_image>", "<global-img>", "<image>"
    )
    side = vision["image_size"]
    images = hf.SmolVLMImageProcessor(
        size={"longest_edge": 4 * side}, max_image_size={"longest_edge": side}
    )
    count = (side // vision["patch_size"] // scale) ** 2
    processor = hf.SmolVLMProcessor(images, words, hf.SmolVLMVideoProcessor(), count, _SMOL_CHAT)
    config = hf.SmolVLMConfig(
        text_config={"model_type": "llama", **text},
        vision_config=vision,
        scale_factor=scale,
        image_token_id=processor.image_token_id,
        pad_token_id=0,
    )
    return config, processor


def qwen(family: str, text: dict[str, Any], vision: dict[str, Any]) -> tuple[Any, Any]:
    """A config and its processor, for `Qwen2_5_VL` or `Qwen3VL`."""
    names = ("im_end", "im_start", "vision_start", "vision_end", "image_pad", "video_pad")
    words = tokenizer(*(f"<|{name}|>" for name in names))
    images = hf.Qwen2VLImageProcessor(patch_size=vision["patch_size"])
    videos = hf.Qwen2VLVideoProcessor() if family == "Qwen2_5_VL" else hf.Qwen3VLVideoProcessor()
    processor = getattr(hf, f"{family}Processor")(images, words, videos, chat_template=_QWEN_CHAT)
    config = getattr(hf, f"{family}Config")(
        text_config={**text, "bos_token_id": 1, "eos_token_id": 0},
        vision_config={**vision, "out_hidden_size": text["hidden_size"]},
        tie_word_embeddings=text.get("tie_word_embeddings", False),
        vision_start_token_id=2,
        vision_end_token_id=3,
        image_token_id=4,
        video_token_id=5,
    )
    return config, processor


def decoder(
    width: int, inner: int, layers: int, heads: int, kv_heads: int, vocabulary: int
) -> dict[str, Any]:
    return {
        "hidden_size": width,
        "intermediate_size": inner,
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "num_key_value_heads": kv_heads,
        "vocab_size": vocabulary,
        "max_position_embeddings": 32768,
    }


def mrope(*sections: int) -> dict[str, Any]:
    return {
        "rope_parameters": {
            "rope_type": "default",
            "rope_theta": 1e6,
            "mrope_section": list(sections),
        }
    }


REAL_SIZES = {
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct": lambda: smolvlm(
        decoder(960, 2560, 32, 15, 5, 49280),
        {
            "hidden_size": 768,
            "intermediate_size": 3072,
            "num_hidden_layers": 12,
            "num_attention_heads": 12,
            "image_size": 512,
            "patch_size": 16,
        },
        4,
    ),
    "Qwen/Qwen2.5-VL-7B-Instruct": lambda: qwen(
        "Qwen2_5_VL",
        decoder(3584, 18944, 28, 28, 4, 152064) | mrope(16, 24, 24),
        {
            "depth": 32,
            "hidden_size": 1280,
            "intermediate_size": 3420,
            "num_heads": 16,
            "patch_size": 14,
        },
    ),
    "Qwen/Qwen3-VL-2B-Instruct": lambda: qwen(
        "Qwen3VL",
        decoder(2048, 6144, 28, 16, 8, 151936) | mrope(24, 20, 20) | {"tie_word_embeddings": True},
        {
            "depth": 24,
            "hidden_size": 1024,
            "intermediate_size": 4096,
            "num_heads": 16,
            "patch_size": 16,
            "deepstack_visual_indexes": [5, 11, 17],
        },
    ),
}


def build(name: str, described: Any, processor: Any, config: ModelConfig) -> StockModel:
    hardware = Hardware.choose(config)
    torch.manual_seed(0)
    with hardware.device:
        model = hf.AutoModelForImageTextToText.from_config(described, dtype=hardware.dtype)
    model.generation_config.update(eos_token_id=0, pad_token_id=0)
    return as_stock(name, model, processor, config)


def random_model(config: ModelConfig) -> StockModel:
    name = model_name(config, Hardware.choose(config).gpu_bytes)
    if name not in REAL_SIZES:
        raise InputError(f"--random-weights knows the sizes of {', '.join(REAL_SIZES)}, not {name}")
    return build(f"{name} (random weights)", *REAL_SIZES[name](), config)


def random_encoder(config: ModelConfig) -> Siglip:
    hardware, name = Hardware.choose(config), encoder_name(config).rpartition("/")[2]
    if "SigLIP" not in name or name not in open_clip.list_models():
        raise InputError(
            f"--random-weights needs a SigLIP encoder that open_clip knows, not {name}"
        )
    model = open_clip.create_model(name).to(hardware.device, hardware.dtype)
    return Siglip(name, model, tokenizer("<pad>").backend_tokenizer, 0, hardware)
