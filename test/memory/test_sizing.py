from collections import Counter
from types import SimpleNamespace

import pytest
import torch
from footage import keyframe
from scenes import noise

from latentstream_ros.clock import Timeline
from latentstream_ros.config import SETTINGS, Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.hsm import Tier
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.sizing import FrameSize, Sizing
from latentstream_ros.memory.token_cache import TokenCache
from latentstream_ros.models.protocols import VisualTokens
from latentstream_ros.query.policies import POLICIES

CPU, GPU = torch.device("cpu"), torch.device("cuda")
H100 = SimpleNamespace(total_memory=85e9, is_integrated=False)
JETSON = SimpleNamespace(total_memory=16e9, is_integrated=True)


def qwen_7b(device, tokens=256):
    return FrameSize(tokens, tokens * 3584 * 2, device)


def sizing(**settings):
    return Sizing(Config().updated(settings))


@pytest.fixture
def h100(monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: H100)


def blank(side, width, device=CPU):
    features = torch.zeros(side * side, 1, width, dtype=torch.bfloat16, device=device)
    return VisualTokens.dense(features, (side, side))


def bank_after(frames, side, cameras="a", policy="default", **settings):
    """HSM's tokens, once each camera has given that many unrelated frames of side x side tokens."""
    random = torch.Generator().manual_seed(0)
    model = SimpleNamespace(
        encode=lambda _: VisualTokens.dense(
            torch.randn(side * side, 1, 16, generator=random), (side, side)
        )
    )
    memory = Memory(Config().updated(settings), POLICIES[policy].ingest, Timeline(lambda: 0))
    for second in range(frames):
        for camera in cameras:
            memory.consolidate(memory.add(keyframe(noise(0), second, camera=camera), 0), model)
    return memory.snapshot().bank


def short_frames(bank):
    return Counter(block.camera for tier, block in bank.blocks if tier == Tier.SHORT)


def test_large_frames_fill_the_short_tier_within_twice_its_tokens():
    bank = bank_after(60, 16)
    assert (short_frames(bank), len(bank)) == ({"a": 8}, 4096)


def test_each_camera_gets_its_short_frames():
    assert short_frames(bank_after(10, 16, "abcd")) == dict.fromkeys("abcd", 8)


def test_small_frames_share_the_papers_budget():
    bank = bank_after(30, 8, "abcd")
    assert (short_frames(bank), len(bank)) == (dict.fromkeys("abcd", 4), 2048)


@pytest.mark.parametrize(
    ("settings", "short", "tokens"),
    [
        ({"token_budget": 2048}, 4, 2048),
        ({"token_budget": 512}, 1, 512),
        ({"policy": "latentstream"}, 4, 2048),
        ({"policy": "latentstream", "token_budget": 3072}, 6, 3072),
    ],
)
def test_a_budget_that_is_set_or_published_is_kept(settings, short, tokens):
    bank = bank_after(40, 16, **settings)
    assert (short_frames(bank), len(bank)) == ({"a": short}, tokens)


def test_a_budget_is_zero_or_at_least_64():
    assert SETTINGS["token_budget"].parse("0") == 0
    with pytest.raises(InputError, match="must be 0, or a whole number from 64 to 65536"):
        Config().updated({"token_budget": 63})


def test_an_h100_holds_the_7b_models_frames(h100):
    frame = qwen_7b(GPU)
    assert sizing().hsm_tokens([frame] * 4) == 4 * 4096
    assert sizing().cache_bytes(frame) == 256 * frame.nbytes


@pytest.mark.parametrize(("gpu_memory_gb", "most"), [(0, 0.7e9), (8, 0.32e9)])
def test_tokens_take_a_bounded_part_of_the_gpu(h100, gpu_memory_gb, most):
    frame, sized = qwen_7b(GPU, 1024), sizing(gpu_memory_gb=gpu_memory_gb)
    held = sized.hsm_tokens([frame] * 8) * 3584 * 2 + sized.cache_bytes(frame)
    assert 0.99 * most < held <= most


@pytest.mark.parametrize("device", [CPU, GPU], ids=["cpu", "jetson"])
def test_tokens_in_the_hosts_ram_stay_within_ram_mb(monkeypatch, device):
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: JETSON)
    frame = qwen_7b(device)
    assert sizing().cache_bytes(frame) == pytest.approx(51.2e6)
    assert sizing().hsm_tokens([frame]) == 4096
    assert 40e6 < sizing().hsm_tokens([frame] * 4) * 3584 * 2 <= 0.08 * 512e6
    assert sizing(ram_mb=2048).hsm_tokens([frame] * 4) == 4 * 4096
    assert sizing(ram_mb=64).hsm_tokens([frame]) == 2048


def test_small_frames_get_the_same_cache_on_a_gpu(h100):
    assert sizing(ram_mb=64).cache_bytes(FrameSize(64, 64 * 960 * 2, GPU)) == pytest.approx(6.4e6)


def test_the_cache_drops_the_least_lately_used_and_refuses_what_cannot_fit():
    cache = TokenCache(sizing(ram_mb=4))  # It has room for three frames.
    for frame_id in range(3):
        cache.offer(frame_id, blank(8, 960))
    cache.get(0)
    cache.offer(3, blank(8, 960))
    cache.offer(4, blank(16, 960))
    assert sorted(cache) == [0, 2, 3]


def test_a_camera_with_smaller_frames_does_not_shrink_the_cache():
    cache = TokenCache(SimpleNamespace(cache_bytes=lambda frame: 4 * frame.nbytes))
    for frame_id, side in enumerate([4, 4, 4, 1]):
        cache.offer(frame_id, blank(side, 8))
    assert len(cache) == 4
    cache.clear()
    for frame_id in range(9):
        cache.offer(frame_id, blank(1, 8))
    assert len(cache) == 4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
def test_a_real_gpu_caches_more_frames_than_the_ram_would():
    if torch.cuda.get_device_properties(GPU).is_integrated:
        pytest.skip("this GPU shares the host's RAM")
    cache, tokens = TokenCache(sizing()), blank(16, 3584, GPU)
    for frame_id in range(300):
        cache.offer(frame_id, tokens)
    assert 27 < len(cache) <= 256
