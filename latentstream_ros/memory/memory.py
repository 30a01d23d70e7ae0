"""The one ingest that live nodes, replay and evaluation share."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Literal

import torch
from cachetools import LRUCache
from PIL.Image import DecompressionBombError
from torch import Tensor

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import Timeline, nanoseconds
from latentstream_ros.config import Config
from latentstream_ros.memory.backlog import Backlog
from latentstream_ros.memory.budget import ROOM_TO_SPARE, Budget
from latentstream_ros.memory.cameras import Cameras
from latentstream_ros.memory.hsm import Hsm
from latentstream_ros.memory.index import FrameIndex
from latentstream_ros.memory.logbook import Logbook
from latentstream_ros.memory.names import Names
from latentstream_ros.memory.region_cache import RegionCache
from latentstream_ros.memory.restoring import latest_and_spread, restore_index, restore_regions
from latentstream_ros.memory.sizing import Sizing
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.spans import EARLIEST
from latentstream_ros.memory.store import Frame, FrameGoneError, FrameStore
from latentstream_ros.memory.subjects import Subjects
from latentstream_ros.memory.thinning import due_thinning
from latentstream_ros.memory.token_cache import TokenCache
from latentstream_ros.models.hardware import encoder_name
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.ocr import Line, Ocr
from latentstream_ros.models.protocols import LatentModel, Model, VisualTokens
from latentstream_ros.models.regions import Regions
from latentstream_ros.models.siglip import Siglip

_MOST_FRAMES_READ = 1024


class MemoryFullError(Exception):
    """Thinning has not caught up. The frame should be offered again."""


@dataclass(frozen=True)
class Ingest:
    """The work that a policy needs done ahead of questions."""

    embeddings: bool = False
    tokens: Literal["none", "novel", "all"] = "none"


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
        self.backlog = Backlog()
        self.map_id = config.camera.map_id
        """That of the newest keyframe: a tethered robot has settings of its own."""
        self.layouts = 0
        """How often a correction of the clock has moved earlier frames, which empties HSM."""
        self._config = config
        self._period = nanoseconds(1 / config.camera.sample_rate)
        self._budget = Budget.of(config.memory)
        self._sizing = Sizing(config)
        self._lock = threading.RLock()
        # Held by whatever changes the caches, for longer than a snapshot should have to wait.
        self._writing = threading.RLock()
        self.names = Names(self.store, self._writing)
        self.subjects = Subjects()
        self._cameras = Cameras(self._period)
        self._index = FrameIndex(config.memory.novelty)
        self._encoder_name = encoder_name(config.models)
        self.regions = RegionCache(
            self._budget.regions, partial(self.store.regions, self._encoder_name)
        )
        self.lacking_regions: list[int] = []
        """Searchable frames that were saved without regions, the most useful last."""
        self._hsm = self._empty_hsm()
        self._tokens = TokenCache(self._sizing)
        self._lines: LRUCache[int, list[Line]] = LRUCache(_MOST_FRAMES_READ)
        self._epoch = timeline.epoch
        self._logbook = Logbook(self.store, timeline, self._period)
        self._restore()

    @property
    def clock_is_behind(self) -> bool:
        return self._logbook.clock_is_behind

    def expect(self, keyframe: Keyframe, age: int) -> None:
        """Counts a keyframe, and all that its sender holds, as waiting until each is added."""
        with self._lock:
            self._cameras.expect(keyframe, age, self.now())

    def add(self, keyframe: Keyframe, age: int) -> Frame | None:
        """Stores a keyframe that was `age` old when sent. None if dark, forgotten or a repeat."""
        self.expect(keyframe, age)
        if self._is_full():
            raise MemoryFullError
        with self._lock:
            camera, time = keyframe.id.camera, self._cameras.deliver(keyframe, age, self.now())
            map_id = keyframe.pose.map_id if keyframe.pose else keyframe.map_id
            if map_id is not None and time == self._cameras.newest(camera):
                self.map_id = map_id
            self._logbook.hear(keyframe, time)
            if self._logbook.is_forgotten(keyframe, time):
                return None
            if not keyframe.jpeg:
                self._logbook.mark_dark(camera, time)
                return None
            if frame := self.store.add(keyframe, time, self._epoch):
                self.backlog = self.backlog.with_frames(camera, [(frame.id, time)])
            return frame

    def embed(self, frame: Frame, encoder: Siglip | None) -> bool:
        """Returns whether the frame should go on to `consolidate`."""
        try:
            picture = frame.picture()
        except (OSError, DecompressionBombError) as error:
            self.discard([frame.id])
            raise BadImageError("undecodable image", f"a keyframe of {frame.camera}") from error
        vector, regions = torch.empty(0), None
        if encoder and self.ingest.embeddings:
            vector, regions = encoder.embed_with_regions(picture)
        require_finite(vector := vector.half(), "the encoder")
        with self._writing:
            with self._lock:
                if (time := self._time_of(frame.id)) is None:
                    return False
                gaze = frame.viewpoint.gaze if frame.viewpoint else None
                event = self._index.add(frame.id, frame.camera, time, frame.pose, vector, gaze=gaze)
                if regions is not None:
                    self.regions.add(frame.id, event == frame.id, regions)
                self._logbook.mark_watched(frame.camera, [frame.id], [time])
                self.backlog = self.backlog.without([frame.id])
            if regions is not None:
                self._save_embedding(frame.id, event, vector, regions)
        return self.ingest.tokens == "all" or (self.ingest.tokens == "novel" and event == frame.id)

    def gain_regions(self, encoder: Siglip) -> None:
        """For the last frame of `lacking_regions`. One that fails is left until the next start."""
        frame_id = self.lacking_regions.pop()
        try:
            _, regions = encoder.embed_with_regions(self.store.get(frame_id).picture())
        except (FrameGoneError, OSError):
            return
        with self._writing:
            history = self.snapshot().history
            if not len(own := history[history.ids == frame_id]):
                return
            event = int(own.events[0])
            self.regions.add(frame_id, event == frame_id, regions)
            # No frame of an older memory is thinned out to make room for them.
            if self.fill()[1] < ROOM_TO_SPARE:
                self._save_embedding(frame_id, event, own.vectors()[0].half(), regions)

    def consolidate(self, frame: Frame, model: LatentModel) -> None:
        tokens = self.tokens(frame, model)
        with self._writing:
            with self._lock:
                hsm, time = self._hsm, self._time_of(frame.id)
            if time is not None:
                hsm.add(frame.camera, time, tokens)

    def take(
        self, keyframe: Keyframe, age: int, encoder: Siglip | None, model: Model | None
    ) -> bool:
        """All three stages and the upkeep, one after another. Returns whether the frame was new."""
        while self._is_full() and self.make_room():
            pass
        frame = self.add(keyframe, age)
        if frame and self.embed(frame, encoder) and isinstance(model, LatentModel):
            self.consolidate(frame, model)
        self.make_room()
        while self.store.write_back():
            pass
        return frame is not None

    def frame(self, frame_id: int) -> Frame:
        saved = self.store.get(frame_id)
        return replace(saved, time=saved.time + int(self._logbook.shifts(frame_id)))

    def tokens(self, frame: Frame, model: LatentModel, *, keep: bool = True) -> VisualTokens:
        """The frame's dense tokens, encoded only if they are not cached."""
        with self._lock:
            tokens = self._tokens.get(frame.id)
        if tokens is None:
            tokens = model.encode(frame.picture())
            require_finite(tokens.features)
            with self._lock:
                if keep and self.store.has(frame.id):
                    self._tokens.offer(frame.id, tokens)
        return tokens

    def read(self, frame: Frame, ocr: Ocr) -> list[Line]:
        """The writing in the frame, read only if it has not been lately."""
        with self._lock:
            lines = self._lines.get(frame.id)
        if lines is None:
            lines = ocr.read(frame.picture())
            with self._lock:
                if self.store.has(frame.id):
                    self._lines[frame.id] = lines
        return lines

    def has_read(self, frame_id: int) -> bool:
        return frame_id in self._lines

    def now(self) -> int:
        """Memory time. If the clock has jumped, the earlier boots are put where it now says."""
        with self._lock:
            now = self.timeline.now()
            if self._epoch != self.timeline.epoch:
                self._epoch = self.timeline.epoch
                self._follow_clock()
            return now

    def snapshot(self) -> Snapshot:
        with self._lock:
            now = self.now()
            cameras, undelivered = self._cameras.states(self._index), self._cameras.undelivered(now)
            history = replace(self._index.history(), record=self._logbook.record)
            return Snapshot(now, history, self._hsm.bank, cameras, self.backlog, undelivered)

    def date_of(self, time: int) -> datetime | None:
        """The local date and time of a memory time; None if the clock tells no date."""
        return self._logbook.date_of(time)

    def worth_consolidating(self, count: int) -> list[int]:
        """The frames to rebuild HSM from: the latest events, and a spread of older ones."""
        history = self.snapshot().history
        if self.ingest.tokens != "all":
            history = history[history.ids == history.events]
        return [] if self.ingest.tokens == "none" else latest_and_spread(history.ids, count)

    def fill(self) -> tuple[float, float]:
        """Of the RAM and the disk budgets, from 0 to 1."""
        return self._budget.fill(self._index.nbytes, *self.store.used_bytes())

    def make_room(self) -> bool:
        """Does a little sweeping or thinning, if any is due. Returns whether it did."""
        swept = self.store.sweep()
        with self._writing:
            sizes = self.fill(), self._index.nbytes
            if thinned := due_thinning(self.store, *sizes, self.snapshot, self.names.frame_ids()):
                self.save()  # Once they are gone, only the record says that they were watched.
                self.discard(thinned)
        return swept or bool(thinned)

    def discard(self, frame_ids: list[int]) -> None:
        with self._writing, self._lock:
            self.store.set_notes(self.names.notes_without(frame_ids))
            self.store.discard(frame_ids)
            self._drop(frame_ids)

    def forget(
        self, since: int | None, until: int | None, on_gone: Callable[[], None] = lambda: None
    ) -> int:
        """Erases every trace of that time, or of all time up to now. Returns how many frames.

        If it raises, nothing is erased. `on_gone` is called once the frames are out of reach, and
        before the slow work of overwriting them.
        """
        self.store.require_erasable()
        with self._writing, self._lock:
            latest = self.snapshot().latest
            since = EARLIEST if since is None else max(since, EARLIEST)
            until = latest if until is None else min(until, latest)
            if since > until:
                return 0
            ids = self._logbook.forget(since, until, self.names.notes_without)
            self._hsm.forget(since, until)
            self._drop(ids)
        on_gone()
        self.store.finish_erasing()
        return len(ids)

    def drop_tokens(self) -> None:
        """Frees everything that the VLM made."""
        with self._writing, self._lock:
            self._tokens.clear()
            self._hsm = self._empty_hsm()

    def save(self) -> None:
        """Saves the record of what was watched. Frames need no such call."""
        with self._lock:
            self.now()
            self._logbook.save()

    def close(self) -> None:
        self.save()
        self.store.close()

    def _empty_hsm(self) -> Hsm:
        # Only the paper's policy puts every frame into HSM, and it keeps the paper's budget.
        return Hsm(self._config.memory, None if self.ingest.tokens == "all" else self._sizing)

    def _save_embedding(self, frame_id: int, event: int, vector: Tensor, regions: Regions) -> None:
        saved = vector.numpy().tobytes(), regions.tobytes()
        self.store.put_embedding(frame_id, self._encoder_name, event, *saved)

    def _time_of(self, frame_id: int) -> int | None:
        saved = self.store.time_of(frame_id)
        return None if saved is None else saved + int(self._logbook.shifts(frame_id))

    def _is_full(self) -> bool:
        ram, disk = self.fill()
        return ram >= 1 or (disk >= 1 and not self.store.disk_fault)

    def _drop(self, ids: list[int]) -> None:
        if ids:
            self._index.remove(ids)
            self.regions.remove(ids)
            self.backlog = self.backlog.without(ids)
            for cache in (self._tokens, self._lines):
                for frame_id in cache.keys() & set(ids):
                    del cache[frame_id]

    def _follow_clock(self) -> None:
        self._cameras.resynchronise()
        if moves := self._logbook.set_clock(self.timeline.offset):
            self._index.shift(moves)
            self.backlog = self.backlog.shifted(moves)
            self._hsm = self._empty_hsm()
            self._cameras.recall_newest(self._index.history(), self.backlog)
            self.layouts += 1
        self._logbook.save()

    def _restore(self) -> None:
        encoder, embeddings = self._encoder_name, self.ingest.embeddings
        backlog = restore_index(self._index, self.store, encoder, embeddings=embeddings)
        self._index.shift(self._logbook.shifts)
        self.backlog = backlog.shifted(self._logbook.shifts)
        history = self._index.history()
        for camera in history.cameras:
            own = history.of_camera(camera)
            self._logbook.mark_watched(camera, own.ids, own.times)
        self._cameras.recall_newest(history, self.backlog)
        if embeddings and len(history):
            self.lacking_regions = restore_regions(self.regions, self.store, encoder, history)
