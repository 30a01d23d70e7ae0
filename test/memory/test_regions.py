"""Regions: their packing, their place in the memory's bounds, and their erasure."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scenes import Robot, plain_scene
from torch.nn.functional import normalize
from waiting import until

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.live.indexer import Indexer
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.region_cache import RegionCache
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.models import regions as region
from latentstream_ros.query.resources import Models

WIDTH = 768
FRAME_BYTES = region.COUNT * region.region_type(WIDTH).itemsize


def direction(seed, *shape):
    generator = torch.Generator().manual_seed(seed)
    return normalize(torch.randn(*shape, WIDTH, generator=generator), dim=-1)


def cluttered(seed, thing=None, row=0, column=0):
    """A picture whose own vector says nothing of the `thing` on two by two of its patches."""
    whole = direction(seed)
    patches = whole + 0.4 * direction(seed + 1, 14, 14)
    if thing is not None:
        patches[row : row + 2, column : column + 2] += thing
    return whole, region.merge_patches(whole, normalize(patches, dim=-1))


@given(st.integers(0, 1000), st.integers(0, 12), st.integers(0, 12))
def test_a_small_thing_keeps_its_cosine_and_its_place(seed, row, column):
    thing = direction(5000 + seed)
    whole, regions = cluttered(seed, thing, row, column)
    for score in (region.cosines, region.rough_cosines):
        cosines = score(regions, thing.numpy(), float(whole @ thing))
        expected = np.array([column, row, column + 2, row + 2]) / 14
        assert region.box_of(regions[cosines.argmax()]) == pytest.approx(expected, abs=0.01)
    assert region.cosines(regions, thing.numpy(), float(whole @ thing)).max() == pytest.approx(
        0.7, abs=0.08
    )


@pytest.mark.parametrize(("room", "frames"), [(2000, 1500), (100, 1500), (100, 60)])
def test_a_search_finds_the_one_frame_among_many(room, frames):
    thing, saved = direction(99), {}
    cache = RegionCache(room * FRAME_BYTES, lambda ids: {each: saved[each] for each in ids})
    plain, rare = cluttered(1)[1], cluttered(1, thing)[1]
    for frame_id in range(frames):
        regions = rare if frame_id == 7 else plain
        saved[frame_id] = regions.tobytes()
        cache.add(frame_id, frame_id % 100 == 7, regions)
    scores = cache.search(np.arange(frames), thing.numpy(), np.zeros(frames, np.float32))
    assert np.nanargmax(scores) == 7
    assert not np.isnan(scores[-5:]).any()
    assert cache._regions.nbytes <= room * FRAME_BYTES
    assert cache.get(8).tobytes() == plain.tobytes()


def test_regions_are_saved_and_forgotten_with_their_frames(tmp_path):
    robot = Robot(tmp_path)
    robot.see(1, 2)
    robot.see(2, 2)
    robot.close()
    robot = Robot(tmp_path, robot.second)
    secret = plain_scene(2, 64)[1].tobytes()
    assert robot.memory.regions.get(3).tobytes() == secret
    assert secret in (tmp_path / "memory.sqlite3").read_bytes()
    robot.memory.forget(int(robot.memory.snapshot().history.times[2]), None)
    assert [robot.memory.regions.get(each) is None for each in (2, 3)] == [False, True]
    assert secret not in robot.memory.regions._regions.tobytes()
    assert not any(secret in path.read_bytes() for path in tmp_path.iterdir())


class Encoder:
    def embed_with_regions(self, _):
        return cluttered(0)


def open_format_1(folder, **options):
    if not folder.exists():
        shutil.copytree(Path(__file__).parent / "format_1", folder)
    config = Config().updated({"device": "cpu"})
    return Memory(config, Ingest(True), Timeline(lambda: 0), FrameStore(folder, **options))


def test_a_memory_in_format_1_gains_regions_in_the_background(tmp_path):
    memory = open_format_1(tmp_path / "m", read_only=True)
    assert (len(memory.lacking_regions), memory.regions.get(1)) == (3, None)
    memory.store.close()
    memory = open_format_1(tmp_path / "m")
    vectors, indexer = memory.snapshot().history.vectors(), Indexer(memory, lambda *_: None)
    indexer.use(Models(None, Encoder()))
    until(lambda: not memory.lacking_regions)
    indexer.stop()
    memory.close()
    memory = open_format_1(tmp_path / "m")
    assert memory.lacking_regions == []
    assert memory.regions.get(1).tobytes() == cluttered(0)[1].tobytes()
    assert torch.equal(memory.snapshot().history.vectors(), vectors)


def test_regions_do_not_push_the_frames_of_a_full_memory_out(tmp_path, monkeypatch):
    memory = open_format_1(tmp_path / "m")
    monkeypatch.setattr(memory, "fill", lambda: (0.1, 0.89))
    while memory.lacking_regions:
        memory.gain_regions(Encoder())
    assert memory.regions.get(1) is not None
    assert memory.store.ids_with_regions("timm/ViT-B-16-SigLIP2") == []
