"""The one ingest that live nodes, replay and evaluation share, and the snapshots it gives out."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import torch
from cachetools import LRUCache

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import Timeline
from latentstream_ros.config import MemoryConfig
from latentstream_ros.memory.arrival import Arrivals
from latentstream_ros.memory.hsm import Bank, Hsm
from latentstream_ros.memory.index import FrameIndex, History
from latentstream_ros.memory.store import Frame, FrameStore
from latentstream_ros.models.protocols import LatentModel, Model, VisualTokens
from latentstream_ros.models.siglip import Siglip


@dataclass(frozen=True)
class Ingest:
    """The work that a policy needs done ahead of questions."""

    embeddings: bool = False
    tokens: Literal["none", "novel", "all"] = "none"


@dataclass(frozen=True)
class CameraState:
    newest: int
    dark: bool


@dataclass(frozen=True)
class Snapshot:
    """What a question sees: the memory at `now`."""

    now: int
    history: History
    bank: Bank
    cameras: Mapping[str, CameraState]


class Memory:
    """A frame passes three stages, each of which may have its own thread: `add` stores it,
    `embed` makes it searchable, and `consolidate` puts its visual tokens into HSM.
    """

    def __init__(self, config: MemoryConfig, ingest: Ingest, timeline: Timeline) -> None:
        self.timeline = timeline
        self.store = FrameStore()
        self.ingest = ingest
        self._lock = threading.Lock()
        self._arrivals: dict[str, Arrivals] = {}
        self._index = FrameIndex(config.novelty)
        self._hsm = Hsm(config)
        self._tokens: LRUCache[int, VisualTokens] = LRUCache(
            config.token_cache_mb * 2**20, lambda tokens: tokens.features.nbytes
        )

    def add(self, keyframe: Keyframe, age: int) -> Frame | None:
        """Stores a keyframe that was `age` old when sent. None if it is dark, or a repeat."""
        with self._lock:
            arrivals = self._arrivals.setdefault(keyframe.id.camera, Arrivals())
            time = arrivals.place(keyframe, age, self.timeline.now())
        frame_id = keyframe.jpeg and self.store.add(keyframe, time, self.timeline.epoch)
        return self.store.get(frame_id) if frame_id else None

    def embed(self, frame: Frame, encoder: Siglip | None) -> bool:
        """Returns whether the frame should go on to `consolidate`."""
        try:
            picture = frame.picture()
        except OSError as error:
            self.store.remove(frame.id)
            raise BadImageError("undecodable image", f"a keyframe of {frame.camera}") from error
        vector = (
            encoder.embed_picture(picture) if encoder and self.ingest.embeddings else torch.empty(0)
        )
        with self._lock:
            novel = self._index.add(frame.id, frame.camera, frame.time, vector)
        return self.ingest.tokens == "all" or (self.ingest.tokens == "novel" and novel)

    def consolidate(self, frame: Frame, model: LatentModel) -> None:
        self._hsm.add(frame.camera, frame.time, self.tokens(frame, model))

    def take(self, keyframe: Keyframe, age: int, encoder: Siglip | None, model: Model) -> bool:
        """All three stages, one after another. Returns whether the frame was new."""
        frame = self.add(keyframe, age)
        if frame and self.embed(frame, encoder) and isinstance(model, LatentModel):
            self.consolidate(frame, model)
        return frame is not None

    def tokens(self, frame: Frame, model: LatentModel, *, keep: bool = True) -> VisualTokens:
        """The frame's dense tokens, encoded only if they are not cached."""
        with self._lock:
            tokens = self._tokens.get(frame.id)
        if tokens is None:
            tokens = model.encode(frame.picture())
            if keep and tokens.features.nbytes <= self._tokens.maxsize:
                with self._lock:
                    self._tokens[frame.id] = tokens
        return tokens

    def snapshot(self) -> Snapshot:
        with self._lock:
            cameras = {
                name: CameraState(arrivals.newest, arrivals.dark)
                for name, arrivals in self._arrivals.items()
                if arrivals.newest is not None
            }
            return Snapshot(self.timeline.now(), self._index.history(), self._hsm.bank, cameras)
