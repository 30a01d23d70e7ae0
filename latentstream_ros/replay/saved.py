"""A saved memory, as it stood at its newest frame."""

import contextlib
from collections.abc import Callable, Iterable

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.logbook import saved_boots
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameGoneError, FrameStore
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query.resources import Models

Track = Callable[[list[int]], Iterable[int]]
"""Shows the progress through some frames."""


def reopen(
    store: FrameStore, config: Config, models: Models, ingest: Ingest, track: Track = iter
) -> tuple[Memory, int]:
    """With its caches rebuilt; and the time of its oldest frame."""
    readings = [end - boot.offset for boot, end in saved_boots(store) if end is not None]
    clock_at_the_end = readings[-1] if readings else 0
    memory = Memory(config, ingest, Timeline(lambda: clock_at_the_end), store)
    index_backlog(memory, models, track)
    if isinstance(models.vlm, LatentModel):
        count = config.memory.short_frames + config.memory.mid_frames * (ingest.tokens == "all")
        for frame_id in track(memory.worth_consolidating(max(count, 2))):
            with contextlib.suppress(FrameGoneError):
                memory.consolidate(memory.frame(frame_id), models.vlm)
    times = memory.snapshot().history.times
    return memory, int(times[0]) if len(times) else 0


def index_backlog(memory: Memory, models: Models, track: Track = iter) -> None:
    for frame_id in track(memory.backlog.ids):
        try:
            memory.embed(memory.frame(frame_id), models.encoder)
        except (FrameGoneError, BadImageError):
            memory.discard([frame_id])
