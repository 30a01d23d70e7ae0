"""The one ingest that live nodes, replay and evaluation share, and the snapshots it gives out."""

import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np
import torch
from cachetools import LRUCache

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND, YEAR_2000, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.arrival import Arrivals
from latentstream_ros.memory.budget import THIN_FROM, Budget
from latentstream_ros.memory.hsm import Bank, Hsm
from latentstream_ros.memory.index import FrameIndex, History
from latentstream_ros.memory.store import Frame, FrameStore
from latentstream_ros.memory.thinning import cheapest
from latentstream_ros.models.protocols import LatentModel, Model, VisualTokens
from latentstream_ros.models.siglip import Siglip

_THINNED_SHARE = 0.1
_REMOVALS_A_FRAME = 16


class MemoryFullError(Exception):
    """Thinning has not caught up. The frame should be offered again."""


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

    def __init__(
        self, config: Config, ingest: Ingest, timeline: Timeline, store: FrameStore | None = None
    ) -> None:
        self.timeline = timeline
        self.store = store or FrameStore()
        self.ingest = ingest
        self.unembedded: deque[int] = deque()
        """Saved frames that `embed` has yet to see, as after a change of encoder."""
        self.map_id = config.camera.map_id
        """That of the newest keyframe with a pose: a tethered robot has settings of its own."""
        self._encoder_name = config.models.encoder
        self._budget = Budget.of(config.memory)
        self._lock = threading.RLock()
        # Held by whatever changes the caches, for longer than a snapshot should have to wait.
        self._writing = threading.RLock()
        self._arrivals: dict[str, Arrivals] = {}
        self._index = FrameIndex(config.memory.novelty)
        self._hsm = Hsm(config.memory)
        self._tokens: LRUCache[int, VisualTokens] = LRUCache(
            self._budget.tokens, lambda t: t.features.nbytes
        )
        self._thinned: list[int] = []
        self._epoch = -1
        self._restore()

    def add(self, keyframe: Keyframe, age: int) -> Frame | None:
        """Stores a keyframe that was `age` old when sent. None if it is dark, or a repeat."""
        if max(self.fill()) >= 1:
            raise MemoryFullError
        now = self.timeline.now()
        if self._epoch != self.timeline.epoch:
            self._begin_epoch()
        with self._lock:
            arrivals = self._arrivals.setdefault(keyframe.id.camera, Arrivals())
            time = arrivals.place(keyframe, age, now)
            if keyframe.pose and time == arrivals.newest:
                self.map_id = keyframe.pose.map_id
        return self.store.add(keyframe, time, self._epoch) if keyframe.jpeg else None

    def embed(self, frame: Frame, encoder: Siglip | None) -> bool:
        """Returns whether the frame should go on to `consolidate`."""
        try:
            picture = frame.picture()
        except OSError as error:
            self.store.remove([frame.id])
            raise BadImageError("undecodable image", f"a keyframe of {frame.camera}") from error
        embeds = encoder and self.ingest.embeddings
        vector = encoder.embed_picture(picture).half() if encoder and embeds else torch.empty(0)
        with self._writing:
            if not self.store.has(frame.id):
                return False
            with self._lock:
                event = self._index.add(frame.id, frame.camera, frame.time, frame.pose, vector)
            if embeds:
                self.store.put_embedding(
                    frame.id, self._encoder_name, event, vector.numpy().tobytes()
                )
        self.make_room()
        return self.ingest.tokens == "all" or (self.ingest.tokens == "novel" and event == frame.id)

    def consolidate(self, frame: Frame, model: LatentModel) -> None:
        tokens = self.tokens(frame, model)
        with self._writing:
            if self.store.has(frame.id):
                self._hsm.add(frame.camera, frame.time, tokens)

    def take(
        self, keyframe: Keyframe, age: int, encoder: Siglip | None, model: Model | None
    ) -> bool:
        """All three stages, one after another. Returns whether the frame was new."""
        while max(self.fill()) >= 1 and self.make_room():
            pass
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
            with self._lock:
                if (
                    keep
                    and tokens.features.nbytes <= self._tokens.maxsize
                    and self.store.has(frame.id)
                ):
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

    def date_of(self, time: int) -> datetime | None:
        """The local date and time of a memory time; None if the clock tells no date."""
        offset = self.timeline.offset
        reading = time - ((self.store.note("clock offset") or 0) if offset is None else offset)
        return datetime.fromtimestamp(reading / SECOND) if reading > YEAR_2000 else None

    def worth_consolidating(self, count: int) -> list[int]:
        """The frames to rebuild HSM from: the latest events, and a spread of older ones."""
        history = self.snapshot().history
        ids = (
            history.ids
            if self.ingest.tokens == "all"
            else history.ids[history.ids == history.events]
        )
        older, latest = ids[: -count // 2], ids[-count // 2 :]
        spread = older[:: max(1, -(-len(older) // (count // 2)))]
        return [] if self.ingest.tokens == "none" else [*spread.tolist(), *latest.tolist()]

    def fill(self) -> tuple[float, float]:
        """Of the RAM and the disk budgets, from 0 to 1."""
        return self._budget.fill(self._index.nbytes, *self.store.used_bytes())

    def make_room(self) -> bool:
        """Does a little thinning, if any is due. Returns whether it did."""
        with self._writing:
            if not self._thinned:
                self._thinned = self._plan_thinning()
                with self._lock:
                    self._drop(self._thinned)
            removed = self._thinned[-_REMOVALS_A_FRAME:]
            del self._thinned[-_REMOVALS_A_FRAME:]
            self.store.remove(removed)
        return bool(removed)

    def forget(self, since: int | None, until: int | None) -> int:
        """Erases every trace of that time, or of all time up to now. Returns how many frames."""
        now = self.timeline.now()
        span = (-(2**63) if since is None else since, now if until is None else min(until, now))
        with self._writing:
            self.store.mark_forgotten(*span)
            ids = self.store.ids_between(*span)
            self._hsm.forget(*span)
            with self._lock:
                self._drop(ids)
            self.store.erase(ids)
            with self._lock:
                self._drop(ids)  # Tokens that a question was encoding meanwhile.
        return len(ids)

    def drop_tokens(self, config: Config) -> None:
        """Frees everything that the VLM made."""
        with self._writing, self._lock:
            self._tokens.clear()
            self._hsm = Hsm(config.memory)

    def _drop(self, ids: list[int]) -> None:
        if ids:
            self._index.remove(ids)
            for frame_id in self._tokens.keys() & set(ids):
                del self._tokens[frame_id]

    def _plan_thinning(self) -> list[int]:
        ram, disk = self.fill()
        if max(ram, disk) < THIN_FROM:
            return []
        history = self.snapshot().history
        if ram >= THIN_FROM:
            # With a full disk, the few frames that spilled into RAM may be what fills it.
            in_ram = history[np.isin(history.ids, self.store.ids_in_ram())]
            history = in_ram if self.store.used_bytes()[0] > self._index.nbytes else history
        # While saved frames are being embedded anew, the index is no fair sample of them.
        if max(ram, disk) < 1 and len(self.unembedded) > len(history):
            return []
        return list(cheapest(history, max(1, round(_THINNED_SHARE * len(history)))).tolist())

    def _begin_epoch(self) -> None:
        self._epoch = self.timeline.epoch
        with self._lock:
            for arrivals in self._arrivals.values():
                arrivals.resynchronise()
        if self.timeline.offset is not None:
            self.store.set_note("clock offset", self.timeline.offset)

    def _restore(self) -> None:
        if (newest := self.store.newest_time()) is not None:
            self.timeline.resume(newest, self.store.note("clock offset") or 0)
        for frame_id, camera, time, pose, event, vector in self.store.catalogue(self._encoder_name):
            self._arrivals.setdefault(camera, Arrivals()).recall(time)
            if not self.ingest.embeddings:
                self._index.add(frame_id, camera, time, pose, torch.empty(0), frame_id)
            elif event is None:
                self.unembedded.append(frame_id)
            else:
                self._index.add(
                    frame_id,
                    camera,
                    time,
                    pose,
                    torch.frombuffer(bytearray(vector), dtype=torch.float16),
                    event,
                )
