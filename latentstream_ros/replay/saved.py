"""A saved memory, as it stood at its newest frame."""

from collections.abc import Callable, Iterable

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query.inquiry import Models


def reopen(
    store: FrameStore,
    config: Config,
    models: Models,
    ingest: Ingest,
    track: Callable[[list[int]], Iterable[int]] = iter,
) -> tuple[Memory, int]:
    """With its caches rebuilt; and the time of its oldest frame. `track` shows the progress."""
    memory = Memory(config, ingest, Timeline(lambda: -(2**62)), store)
    for frame_id in track(list(memory.unembedded)):
        if store.has(memory.unembedded.popleft()):
            memory.embed(store.get(frame_id), models.encoder)
    if isinstance(models.vlm, LatentModel):
        count = config.memory.short_frames + config.memory.mid_frames * (ingest.tokens == "all")
        for frame_id in track(memory.worth_consolidating(max(count, 2))):
            memory.consolidate(store.get(frame_id), models.vlm)
    times = memory.snapshot().history.times
    return memory, int(times[0]) if len(times) else 0
