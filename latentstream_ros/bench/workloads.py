"""What the benchmark asks, and of what memory."""

import io
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, Protocol, cast

import numpy as np
from PIL import Image

from latentstream_ros.bench.standins import QUESTION
from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Request
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query import wrws
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Models

NOVEL_EVERY = 5
_MINUTE = 60
_SCENES = 16


@dataclass
class Ingested:
    frames: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Moment:
    kind: str
    request: Request
    memory: Memory


class Workload(Protocol):
    config: Config
    policy: Policy
    ingested: Ingested

    def moments(self, models: Models, ingest: Ingest) -> Iterator[Moment]: ...


class Synthetic:
    """Fixed work: one frame in five is novel; four are selected, one not yet encoded; R is 4."""

    def __init__(self, repeats: int, config: Config) -> None:
        self.config = config.updated({"stall": 0})
        self.policy = replace(POLICIES["default"], find=_three_novel_and_the_newest)
        self.ingested = Ingested()
        self._repeats = repeats

    def moments(self, models: Models, ingest: Ingest) -> Iterator[Moment]:
        # 640 x 480 gives the Qwen families close to their full number of tokens.
        pictures = [blur.resize((640, 480), Image.Resampling.BICUBIC) for blur in _blurs(_MINUTE)]
        memory = Memory(self.config, ingest, Timeline(lambda: 0))
        began = time.perf_counter()
        for at, picture in enumerate(pictures):
            frame = memory.add(
                _keyframe(at - _MINUTE + 1, _jpeg(picture)), (_MINUTE - 1 - at) * SECOND
            )
            assert frame
            memory.embed(frame, models.encoder)
            if (
                at % NOVEL_EVERY == 0
                and ingest.tokens != "none"
                and isinstance(models.vlm, LatentModel)
            ):
                memory.consolidate(frame, models.vlm)
        self.ingested = Ingested(_MINUTE, time.perf_counter() - began)
        for _ in range(self._repeats):
            yield Moment("synthetic", Request(QUESTION), memory)


def _three_novel_and_the_newest(inquiry: Inquiry) -> Finding:
    """Pays for the search, whose result means nothing on synthetic frames, and sets it aside."""
    history = inquiry.snapshot.history
    wrws.select(history.cosines(inquiry.encoder.embed_texts([QUESTION])[0]), 4)
    frames = inquiry.frames(history[[-3 * NOVEL_EVERY, -2 * NOVEL_EVERY, -NOVEL_EVERY, -1]])
    return inquiry.decode(inquiry.look(frames), inquiry.request.question, frames)


def lengthen(memory: Memory, hours: float, models: Models, config: Config) -> Memory:
    """A memory with the last minute of `memory`, after that many hours of unrelated frames.

    Those are a few blurs of colour, over and over, each embedded once. Random vectors would not do:
    among thousands, some match any text better than a true picture does.
    """
    assert models.encoder
    history = memory.snapshot().history[-_MINUTE:]
    # Room for the pictures, which a robot would keep on disk, so that nothing is thinned out.
    roomy = config.updated({"ram_mb": max(config.memory.ram_mb, 48 * hours)})
    longer = Memory(roomy, memory.ingest, Timeline(lambda: 0))
    scenes = [(_jpeg(blur), models.encoder.embed_with_regions(blur)) for blur in _blurs(_SCENES)]
    for second in range(-round(hours * 3600) - len(history) + 1, -len(history) + 1):
        jpeg, embedded = scenes[second // NOVEL_EVERY % _SCENES]
        frame = longer.add(_keyframe(second, jpeg), -second * SECOND)
        assert frame
        known = SimpleNamespace(embed_with_regions=lambda _, embedded=embedded: embedded)
        longer.embed(frame, cast("Any", known))
    for second, frame_id in enumerate(history.ids.tolist(), 1 - len(history)):
        frame = longer.add(_keyframe(second, memory.store.get(frame_id).jpeg), -second * SECOND)
        assert frame
        novel = longer.embed(frame, models.encoder)
        if (novel or second % NOVEL_EVERY == 1) and isinstance(models.vlm, LatentModel):
            longer.consolidate(frame, models.vlm)
    return longer


def _blurs(count: int) -> list[Image.Image]:
    noise = np.random.default_rng(count).integers(0, 256, (count, 12, 16, 3), np.uint8)
    return [Image.fromarray(each) for each in noise]


def _keyframe(second: int, jpeg: bytes) -> Keyframe:
    return Keyframe(FrameId("bench", "", second + 2**40), 0, second * SECOND, jpeg)


def _jpeg(picture: Image.Image) -> bytes:
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=85)
    return data.getvalue()
