"""Adding a recording to a saved memory, in one go or several."""

import hashlib
import itertools
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND, YEAR_2000, Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.query.resources import Models
from latentstream_ros.replay.recording import Recording, sample
from latentstream_ros.replay.saved import index_backlog

_SAMPLED_BYTES = 2**20


def fingerprint(path: Path) -> str:
    """Knows a recording again under another name, without reading all of it."""
    path = path.parent if path.name == "metadata.yaml" else path
    files = sorted(each for each in path.iterdir() if each.is_file()) if path.is_dir() else [path]
    digest = hashlib.sha256()
    for file in files:
        if file.name == "metadata.yaml" or file.name.endswith(("-wal", "-shm")):
            continue
        size = file.stat().st_size
        digest.update(str(size).encode())
        with file.open("rb") as data:
            for start in (0, size // 2, max(0, size - _SAMPLED_BYTES)):
                data.seek(start)
                digest.update(data.read(_SAMPLED_BYTES))
    return digest.hexdigest()[:32]


def remember(
    recording: Recording,
    name: str,
    store: FrameStore,
    config: Config,
    models: Models,
    on_progress: Callable[[float], object] = lambda _: None,
) -> int:
    """Resumes any earlier call with that `name`. Returns how many frames it added."""
    key = f"recording {name}"
    tag, shift = store.note(key) or ("", 0)
    reached = store.newest_of_runs(tag) if tag else {}
    if not reached:
        # A recording without a date, as a video is, is taken to have just ended.
        dated = recording.start > YEAR_2000
        shift = 0 if dated else time.time_ns() - recording.duration - recording.start
        tag = uuid.uuid4().hex[:8]
        store.set_notes({key: (tag, shift)})

    reached = {camera: saved_time - shift for camera, saved_time in reached.items()}
    keyframes = _not_yet_taken(recording, config, reached)
    first = next(keyframes, None)
    # The memory opens at the first new frame, and its clock then follows the loop below.
    now = first[0] if first else max(reached.values(), default=recording.start)
    memory = Memory(config, Ingest(embeddings=True), Timeline(lambda: now + shift), store)
    added = 0
    try:
        index_backlog(memory, models)
        while memory.lacking_regions and models.encoder:
            memory.gain_regions(models.encoder)
        for now, keyframe in itertools.chain([first] if first else [], keyframes):
            tagged = replace(keyframe, id=keyframe.id._replace(run=tag + keyframe.id.run))
            added += memory.take(tagged, now - keyframe.captured, models.encoder, None)
            require_saving(store)
            on_progress((now - recording.start) / SECOND)
    finally:
        memory.save()
    return added


def require_saving(store: FrameStore) -> None:
    if store.disk_fault:
        raise InputError(
            f"the memory cannot be saved: {store.disk_fault}; the same command will resume"
        )


def _not_yet_taken(
    recording: Recording, config: Config, reached: dict[str, int]
) -> Iterator[tuple[int, Keyframe]]:
    """Each with the time at which it was sent."""
    for now, keyframe in sample(recording, config.camera):
        if keyframe and keyframe.captured > reached.get(keyframe.id.camera, keyframe.captured - 1):
            yield now, keyframe
