"""Filling the caches of a memory from its saved frames."""

import math
import struct
from collections import defaultdict

import numpy as np
import torch

from latentstream_ros.memory.backlog import Backlog
from latentstream_ros.memory.index import FrameIndex, History, Indices
from latentstream_ros.memory.region_cache import RegionCache, most_useful
from latentstream_ros.memory.store import FrameStore


def restore_index(
    index: FrameIndex, store: FrameStore, encoder_name: str, *, embeddings: bool
) -> Backlog:
    """Adds the frames at their saved times, and returns those that must be embedded first."""
    waiting = defaultdict(list)
    for frame_id, camera, time, pose, gaze, event, saved_vector in store.catalogue(encoder_name):
        if not embeddings:
            index.add(frame_id, camera, time, pose, torch.empty(0), frame_id, gaze)
        elif event is None or not _is_sound(saved_vector):
            waiting[camera].append((frame_id, time))
        else:
            vector = torch.frombuffer(bytearray(saved_vector), dtype=torch.float16)
            index.add(frame_id, camera, time, pose, vector, event, gaze)
    backlog = Backlog()
    for camera, frames in waiting.items():
        backlog = backlog.with_frames(camera, frames)
    return backlog


def restore_regions(
    regions: RegionCache, store: FrameStore, encoder_name: str, history: History
) -> list[int]:
    """Loads the saved regions, and returns the frames that have none, the most useful last."""
    ids, novel = history.ids, history.ids == history.events
    saved = np.isin(ids, store.ids_with_regions(encoder_name))
    regions.fill(ids[saved], novel[saved], history.all_vectors.shape[1])
    ids, novel = ids[~saved], novel[~saved]
    return ids[most_useful(ids, novel, len(ids))][::-1].tolist()


def latest_and_spread(ids: Indices, count: int) -> list[int]:
    """About `count` of the ids: half are the latest, and half are spread over the older ones."""
    older, latest = ids[: -count // 2], ids[-count // 2 :]
    spread = older[:: max(1, -(-len(older) // (count // 2)))]
    return [*spread.tolist(), *latest.tolist()]


def _is_sound(saved_vector: bytes) -> bool:
    """An encoder that overflowed made every number of its vector NaN, so one of them tells."""
    return len(saved_vector) > 1 and math.isfinite(struct.unpack_from("e", saved_vector)[0])
