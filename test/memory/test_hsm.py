import torch
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.config import MemoryConfig
from latentstream_ros.memory.hsm import Hsm, Tier
from latentstream_ros.models.protocols import VisualTokens


def scene(seed, side=4, layers=1):
    features = torch.randn(side * side, layers, 32, generator=torch.Generator().manual_seed(seed))
    return VisualTokens.dense(features, (side, side))


def test_frames_age_through_the_tiers():
    hsm = Hsm(MemoryConfig(short_frames=2, mid_frames=3))
    for time in range(7):
        hsm.add("c", time, scene(time))
    assert [(tier, block.time) for tier, block in hsm.bank.blocks] == list(
        zip([Tier.LONG] * 2 + [Tier.MID] * 3 + [Tier.SHORT] * 2, range(7), strict=True)
    )
    assert [len(block) for _, block in hsm.bank.blocks[-2:]] == [16, 16]
    assert [hsm.bank.tier_at("c", time) for time in (-1, 3, 99)] == [
        Tier.LONG,
        Tier.MID,
        Tier.SHORT,
    ]


def test_a_still_scene_is_kept_once():
    hsm = Hsm(MemoryConfig(short_frames=2))
    for time in range(40):
        hsm.add(
            "c",
            time,
            VisualTokens.dense(scene(0).features + 0.05 * scene(time + 1).features, (4, 4)),
        )
    assert [block.time for _, block in hsm.bank.blocks] == [0, 38, 39]


def test_change_too_slow_for_the_floor_still_leaves_tokens():
    hsm = Hsm(MemoryConfig(short_frames=2))
    for time in range(60):
        angle = torch.tensor(time / 40)
        blend = angle.cos() * scene(0).features + angle.sin() * scene(1).features
        hsm.add("c", time, VisualTokens.dense(blend, (4, 4)))
    assert any(5 < block.time < 55 for _, block in hsm.bank.blocks)


def test_something_distinct_outlasts_hours_of_repetition():
    hsm = Hsm(MemoryConfig(short_frames=2, mid_frames=4, token_budget=128))
    hsm.add("c", 0, scene(99))
    for time in range(1, 300):
        hsm.add("c", time, scene(time % 3))
    assert hsm.bank.blocks[0][1].time == 0


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.integers(0, 5), st.sampled_from([1, 4, 9])),
        max_size=30,
    ),
    st.integers(64, 200),
)
def test_the_budget_holds_and_no_token_is_from_the_future(frames, budget):
    hsm = Hsm(MemoryConfig(short_frames=3, mid_frames=2, token_budget=budget))
    for time, (camera, seed, side) in enumerate(frames):
        earlier = hsm.bank
        copies = [block.tokens.features.clone() for _, block in earlier.blocks]
        hsm.add(camera, time, scene(seed, side, layers=2))
        assert 0 < len(hsm.bank) <= budget
        assert all(int(block.spans.max()) <= time for _, block in hsm.bank.blocks)
        assert all(map(torch.equal, copies, (block.tokens.features for _, block in earlier.blocks)))
        for _, block in hsm.bank.within("a", 3, 9).blocks:
            assert (
                block.camera == "a" and int(block.spans.min()) >= 3 and int(block.spans.max()) <= 9
            )
