"""Turning the model settings into models."""

import logging

import transformers
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.hardware import Hardware
from latentstream_ros.models.protocols import Model
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.models.smolvlm import SmolVlm
from latentstream_ros.models.weights import model_folder

_log = logging.getLogger(__name__)

_FAMILIES = {"smolvlm": SmolVlm}
_DEFAULT = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"


def load_encoder(config: ModelConfig) -> Siglip:
    return Siglip(config.encoder, model_folder(config.encoder), Hardware.choose(config))


def load_model(config: ModelConfig) -> Model:
    hardware = Hardware.choose(config)
    name = _DEFAULT if config.model == "auto" else config.model
    _log.info("loading %s on %s", name, hardware)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = model_folder(name)
    try:
        family = AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type
        if family not in _FAMILIES:
            raise ValueError(f"its type is {family}, not one of {', '.join(_FAMILIES)}")
        model = AutoModelForImageTextToText.from_pretrained(folder, dtype=hardware.dtype)
        processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"the model {name!r} cannot be loaded: {reason}") from error
    return _FAMILIES[family](name, model.to(hardware.device), processor)
