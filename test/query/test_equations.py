"""Expected values are worked out with the standard library or by hand, from the papers."""

import math
import statistics

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.query import reward, wrws


def test_wrws_on_a_worked_example():
    cosines = [0.30, 0.10, 0.12, 0.08, 0.10]
    mean, spread = statistics.mean(cosines), statistics.pstdev(cosines)
    c = [1 / (1 + math.exp(-(s - mean) / (spread + 1e-6))) for s in cosines]
    lower, _, upper = statistics.quantiles(c, n=4, method="inclusive")
    weights = [math.exp(value / (upper - lower)) for value in c]
    alpha = -sum(w / sum(weights) * math.log(w / sum(weights)) for w in weights) / math.log(5)
    fused = [(1 - alpha) * value + alpha * at / 4 for at, value in enumerate(c)]
    relevance = wrws.calibrate(np.array(cosines))
    assert relevance == pytest.approx(c)
    assert wrws.uncertainty(relevance) == pytest.approx(alpha)
    assert wrws.fuse(relevance, alpha) == pytest.approx(fused)
    assert wrws.select(np.array(cosines), 2).tolist() == [0, 2]


def test_wrws_stays_when_nothing_stands_out():
    assert wrws.uncertainty(wrws.calibrate(np.full(9, 0.1))) == 1
    assert wrws.select(np.full(9, 0.1), 4).tolist() == [5, 6, 7, 8]
    assert wrws.uncertainty(np.array([0.5])) == 0


@given(st.lists(st.floats(-1, 1, width=32), min_size=1, max_size=60), st.integers(1, 8))
def test_wrws_picks_distinct_frames_in_time_order(cosines, count):
    chosen = wrws.select(np.array(cosines), count).tolist()
    assert chosen == sorted(set(chosen)) and len(chosen) == min(count, len(cosines))
    assert 0 <= wrws.uncertainty(wrws.calibrate(np.array(cosines))) <= 1


def test_each_group_sees_the_text_and_the_tiers_up_to_its_own():
    mask = reward.group_mask(torch.tensor([2, 1, 0, -1]), per_group=1)
    assert mask.int().tolist() == [
        [0, 0, 1, 1, 1, 0, 0],
        [0, 1, 1, 1, 1, 1, 0],
        [1, 1, 1, 1, 1, 1, 1],
    ]


def test_retrieval_takes_the_best_match_of_any_latent_within_the_scope():
    tokens = torch.tensor([[1.0, 0], [0, 1], [0.6, 0.8], [-1, 0]])
    keys = torch.tensor([[[1.0, 0], [-0.1, 1]]]).expand(3, -1, -1)
    assert reward.retrieve(keys, tokens, torch.tensor([2, 1, 1, 0]), 2) == [[3], [1, 2], [0, 1]]


def test_top_delta_entropy_is_normalised():
    logits = torch.tensor([[0.25, 0.25, 0.25], [0.4, 0.2, 0.2]]).log()
    assert reward.top_entropy(logits).tolist() == pytest.approx(
        [1, 1.5 * math.log(2) / math.log(3)]
    )


def test_the_progression_reward_counts_only_falls_in_entropy():
    assert reward.progression_reward(torch.tensor([0.9, 0.5, 0.2])) == pytest.approx(1.4 + 0.7)
    assert reward.progression_reward(torch.tensor([0.2, 0.9, 0.5])) == pytest.approx(1.4 + 0.4)


def test_reinforce_averages_to_the_gradient():
    slope, noise = (
        torch.tensor([2.0, -1]),
        0.1 * torch.randn(20000, 2, generator=torch.Generator().manual_seed(0)),
    )
    estimates = [reward.reinforce_gradient(float(slope @ sample), sample, 0.1) for sample in noise]
    assert torch.stack(estimates).mean(0).tolist() == pytest.approx([2, -1], abs=0.08)
