"""Getting the models ready for the first question."""

import io
import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config, ModelConfig
from latentstream_ros.language.reader import Reader
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Request
from latentstream_ros.models.backbone import Backbone
from latentstream_ros.models.hardware import Hardware, encoder_name, release_heap
from latentstream_ros.models.loading import load_encoder, load_model, model_name
from latentstream_ros.models.protocols import LatentModel, Model
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Models
from latentstream_ros.query.seeing.calibration import Calibration, calibration_for, read_calibration

_log = logging.getLogger(__name__)

_COLOURS = ("green", "red", "blue")
_TOLERATED_LOSS = 0.3


def load_models(config: Config, needs: Collection[Policy], *, with_vlm: bool = True) -> Models:
    """What those policies need, and no more."""
    if config.models.calibration != "auto":
        load_calibration(config.models, None)  # A bad file is reported before the long wait.
    # The largest comes last, so that the others' passing needs do not add to the peak.
    encoder = load_encoder(config.models) if any(p.ingest.embeddings for p in needs) else None
    reader = Reader.load() if any(p.reads_questions for p in needs) else None
    release_heap()
    vlm = load_model(config.models) if with_vlm else None
    no_latents = "" if isinstance(vlm, LatentModel) else "the model's insides are out of reach"
    calibration = load_calibration(config.models, vlm)
    if calibration.caveat and encoder and vlm:
        _log.warning("%s", calibration.caveat)
    return Models(vlm, encoder, reader, no_latents, calibration)


def load_calibration(config: ModelConfig, vlm: Model | None) -> Calibration:
    if config.calibration != "auto":
        return read_calibration(Path(config.calibration).expanduser())
    name = vlm.name if vlm else model_name(config, Hardware.choose(config).gpu_bytes)
    return calibration_for(encoder_name(config), name)


def warm_up(models: Models, config: Config) -> Models:
    """Builds every kernel on a scratch memory, and turns evolution off if it does harm."""
    policy = POLICIES[config.query.policy]
    if isinstance(models.vlm, Backbone):
        models.vlm.record_graphs()
    memory = _memory_of(colour_card("red"), policy.ingest, models, config)
    for request in (Request("What do you see?"), Request("Have you seen a ball?", ("yes", "no"))):
        answer(request, memory, models, config.updated({"max_new_tokens": 2}))
    if policy.estimator and config.evolution.evolve and (harm := latent_harm(models.vlm, config)):
        _log.warning("evolution is off: %s", harm)
        return replace(models, no_latents=harm)
    return models


def latent_harm(vlm: Model | None, config: Config) -> str:
    """How the latents damage an easy answer; empty if they do not."""
    if not isinstance(vlm, LatentModel):
        return ""
    models, ingest = Models(vlm), Ingest(tokens="all")
    estimator = POLICIES[config.query.policy].estimator or "gradient"
    policy = Policy(POLICIES["recent"].find, ingest, estimator)
    request = Request("What colour is the circle?", _COLOURS)
    for colour in _COLOURS[1:]:
        memory = _memory_of(colour_card(colour), ingest, models, config)
        plain, evolved = (
            answer(request, memory, models, config.updated({"evolve": evolve}), policy=policy)
            for evolve in (False, True)
        )
        if (
            evolved.text != plain.text
            or not evolved.probability > plain.probability - _TOLERATED_LOSS
        ):
            return (
                f"latents turn {plain.text!r} ({plain.probability:.2f}) into {evolved.text!r} "
                f"({evolved.probability:.2f}) for a {colour} circle"
            )
    return ""


def colour_card(colour: str) -> Image.Image:
    card = Image.new("RGB", (640, 360), "white")
    ImageDraw.Draw(card).ellipse((200, 60, 440, 300), colour)
    return card


def _memory_of(picture: Image.Image, ingest: Ingest, models: Models, config: Config) -> Memory:
    memory, jpeg = Memory(config, ingest, Timeline(lambda: 0)), io.BytesIO()
    picture.save(jpeg, "JPEG")
    memory.take(
        Keyframe(FrameId("card", "", 0), 0, 0, jpeg.getvalue()), 0, models.encoder, models.vlm
    )
    return memory
