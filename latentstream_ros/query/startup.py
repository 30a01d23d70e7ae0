"""Getting the models ready for the first question."""

import io
from collections.abc import Iterable

from PIL import Image

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.language.reader import Reader
from latentstream_ros.memory.memory import Memory
from latentstream_ros.messages import Request
from latentstream_ros.models.loading import load_encoder, load_model
from latentstream_ros.query.answering import answer
from latentstream_ros.query.inquiry import Models
from latentstream_ros.query.policies import POLICIES


def load_models(config: Config, policies: Iterable[str]) -> Models:
    """What those policies need, and no more."""
    needs = [POLICIES[name] for name in policies]
    vlm = load_model(config.models)
    encoder = load_encoder(config.models) if any(p.ingest.embeddings for p in needs) else None
    reader = Reader(encoder) if encoder and any(p.reads_questions for p in needs) else None
    return Models(vlm, encoder, reader)


def warm_up(models: Models, config: Config) -> None:
    """Answers on a scratch memory, so that the first real question finds every kernel built."""
    memory = Memory(config.memory, POLICIES[config.query.policy].ingest, Timeline(lambda: 0))
    jpeg = io.BytesIO()
    Image.radial_gradient("L").resize((640, 360)).save(jpeg, "JPEG")
    memory.take(
        Keyframe(FrameId("warm-up", "", 0), 0, 0, jpeg.getvalue()), 0, models.encoder, models.vlm
    )
    for choices in ((), ("a circle", "a square")):
        request = Request("What do you see?", choices)
        answer(request, memory, models, config.updated({"max_new_tokens": 2}))
