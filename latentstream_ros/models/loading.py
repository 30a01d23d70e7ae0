"""Turning the model settings into models."""

import logging
from typing import Any

import transformers
from transformers import (
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoProcessor,
    GenerationConfig,
)

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.backbone import Backbone
from latentstream_ros.models.decoder import Decoder
from latentstream_ros.models.hardware import Hardware, encoder_name, release_heap
from latentstream_ros.models.llava import LlavaOnevision
from latentstream_ros.models.protocols import Model
from latentstream_ros.models.qwen import QwenVl
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.models.smolvlm import SmolVlm
from latentstream_ros.models.stock import Manner, StockModel
from latentstream_ros.models.weights import model_folder, read_tensors, stored_vocabulary

_log = logging.getLogger(__name__)

FAMILIES: dict[str, type[Backbone]] = {
    "smolvlm": SmolVlm,
    "qwen2_5_vl": QwenVl,
    "qwen3_vl": QwenVl,
    "llava_onevision": LlavaOnevision,
}
# The free memory that each model needs, with the encoder and a little to spare.
_BY_GPU_BYTES = (
    (21e9, "Qwen/Qwen2.5-VL-7B-Instruct"),
    (7.6e9, "Qwen/Qwen3-VL-2B-Instruct"),
    (0, "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"),
)


def model_name(config: ModelConfig, gpu_bytes: float) -> str:
    if config.model != "auto":
        return config.model
    return next(name for needed, name in _BY_GPU_BYTES if gpu_bytes >= needed)


def is_remote(config: ModelConfig) -> bool:
    return config.model.lower().startswith(("http://", "https://"))


def load_encoder(config: ModelConfig) -> Siglip:
    name = encoder_name(config)
    return Siglip.load(name, model_folder(name), Hardware.choose(config))


def load_model(config: ModelConfig) -> Model:
    if is_remote(config):
        from latentstream_ros.models.remote import RemoteModel

        return RemoteModel(config.model, config.served_model)
    return adapt(load_stock(config), graphs=config.cuda_graphs)


def adapt(stock: StockModel, *, graphs: bool = False) -> Model:
    """The family's adapter, which takes the weights over, or else the model as it is."""
    family = _family_of(stock.model.config)
    if family is None:
        _log.info("%s has no adapter: frames are selected, without HSM or evolution", stock.name)
        return stock
    backbone = family(stock)
    backbone.tune(graphs=graphs)
    release_heap()
    return backbone


def _family_of(described: Any) -> type[Backbone] | None:
    family = FAMILIES.get(described.model_type)
    return family if family and Decoder.can_run(described.get_text_config()) else None


def load_stock(config: ModelConfig) -> StockModel:
    hardware = Hardware.choose(config)
    name = model_name(config, hardware.gpu_bytes)
    _log.info("loading %s on %s", name, hardware)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = model_folder(name)
    try:
        described = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if type(described) not in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
            raise ValueError(f"{described.model_type} is not an image-text model")
        processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        model, report = MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING[type(described)].from_pretrained(
            None,
            config=described,
            state_dict=read_tensors(folder, hardware.dtype),
            dtype=hardware.dtype,
            output_loading_info=True,
        )
        if missing := report["missing_keys"]:
            raise ValueError(f"its files lack {len(missing)} weights, such as {min(missing)}")
        if (folder / "generation_config.json").exists():
            model.generation_config = GenerationConfig.from_pretrained(folder)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"the model {name!r} cannot be loaded: {reason}") from error
    vocabulary = stored_vocabulary(folder, ".embed_tokens.weight", hardware.dtype)
    if vocabulary and _family_of(described) and hardware.device.type == "cpu":
        model.set_input_embeddings(vocabulary)
    return as_stock(name, model.to(hardware.device), processor, config)


def as_stock(name: str, model: Any, processor: Any, config: ModelConfig) -> StockModel:
    """At the resolution that its adapter uses, if it has one."""
    family = _family_of(model.config)
    if family:
        family.set_resolution(processor, config.frame_tokens)
    return StockModel(name, model, processor, family.manner if family else Manner())
