import math

import pytest
import torch

from latentstream_ros.memory.consolidation import (
    Block,
    Route,
    jenks_classes,
    merge_spatially,
    most_redundant,
    route,
    temporal_scores,
)
from latentstream_ros.models.protocols import VisualTokens


def row(*degrees):
    """One row of unit vectors, so the distance between two is 1 - cos of their angle."""
    angles = torch.tensor(degrees, dtype=torch.float32).deg2rad()
    return VisualTokens.dense(
        torch.stack([angles.cos(), angles.sin()], 1)[:, None], (1, len(degrees))
    )


def test_temporal_score_is_the_larger_of_the_two_nearest_neighbour_distances():
    before, after = row(0, 0, 0, 90), row(60, 180, 180, 180)
    # Token 0 matches before, and is 60 degrees from after. Token 1 reaches neither cell 3 of
    # before, nor better than 30 degrees in after. Token 2 does reach cell 3.
    scores = temporal_scores(before, row(0, 90, 90, 180), after)
    assert scores.tolist() == pytest.approx([0.5, 1, 1, 1], abs=1e-6)
    assert temporal_scores(
        before, row(0, 90, 90, 180), row(0, 90, 90, 180)
    ).tolist() == pytest.approx([0, 1, 0, 1], abs=1e-6)


def test_jenks_routes_three_clusters():
    scores = torch.tensor([0.9, 0.21, 0.5, 0.2, 0.52, 0.95])
    assert route(scores, floor=0.1).tolist() == [2, 0, 1, 0, 1, 2]


def test_the_floor_drops_noise_that_jenks_would_keep():
    noise = torch.tensor([0.001, 0.002, 0.02, 0.021, 0.06, 0.061])
    assert jenks_classes(noise, 3).tolist() == [0, 0, 1, 1, 2, 2]
    assert set(route(noise, floor=0.1).tolist()) == {Route.DROP}


def test_too_few_distinct_scores_are_preserved():
    assert route(torch.tensor([0.0, 0.7, 0.7]), floor=0.1).tolist() == [0, 2, 2]


def test_like_neighbours_merge_into_their_mean_at_the_nearest_member():
    merged = merge_spatially(Block.of_frame("c", 5, row(0, 10, 20, 120, 220)))
    assert merged.tokens.cells.tolist() == [[0, 1], [0, 3], [0, 4]]
    assert merged.counts.tolist() == [3, 1, 1]
    length = (1 + 2 * math.cos(math.radians(10))) / 3
    assert torch.allclose(merged.tokens.embeddings[0], length * row(10).embeddings[0], atol=1e-6)


def test_absorbing_weighs_by_counts_and_widens_the_time_span():
    block = Block.of_frame("c", 5, row(0, 90))
    block = block.absorb(Block.of_frame("c", 3, row(90)), torch.tensor([0]))
    block = block.absorb(Block.of_frame("c", 9, row(90)), torch.tensor([0]))
    assert block.tokens.embeddings[0].tolist() == pytest.approx([1 / 3, 2 / 3])
    assert block.spans.tolist() == [[3, 9], [5, 5]]


def test_of_two_twins_only_the_older_is_redundant():
    assert most_redundant(row(0, 100, 1, 140).embeddings, 2).tolist() == [0, 1]
