from unittest import mock

import pytest
import tiny
import torch
from footage import TOUR, photo
from hypothesis import given, settings
from hypothesis import strategies as st

from latentstream_ros.config import EvolutionConfig, MemoryConfig
from latentstream_ros.memory.hsm import Bank, Hsm, Tier
from latentstream_ros.query.evolution import evolve

MODEL = tiny.smolvlm()
FRAMES = [MODEL.encode(photo(name)) for name in TOUR]
HSM = Hsm(MemoryConfig(short_frames=1, mid_frames=2, still_floor=0))
for time, tokens in enumerate(FRAMES):
    HSM.add("c", time, tokens)


def run(bank=HSM.bank, **settings):
    prompt = MODEL.prompt([FRAMES[0], FRAMES[-1], "What?"])
    config = EvolutionConfig(**{"estimator": "gradient", "stall": 0, **settings})
    return evolve(prompt, [Tier.LONG, Tier.SHORT], bank, MODEL, config)


@pytest.mark.parametrize("reward_at", ["block", "answer"])
@pytest.mark.parametrize("bank", [HSM.bank, Bank()], ids=["evidence", "empty"])
def test_the_gradient_raises_the_reward_and_leaves_no_evidence(bank, reward_at):
    result = run(bank, reward_at=reward_at)
    assert result.gain > 0
    assert result.latents.shape == (6, 48)
    assert not torch.allclose(result.latents[0], MODEL.newline)


def test_without_iterations_the_latents_are_newlines():
    assert torch.allclose(run(iterations=0).latents, MODEL.newline.expand(6, -1))


def test_evidence_joins_the_pool_only_when_the_reward_rises():
    assert len(run(keep_evidence=True, iterations=1, step=1e-3).latents) == 6 + 3 * 8
    unmoved = run(keep_evidence=True, iterations=1, estimator="reinforce", learning_rate=0)
    assert (len(unmoved.latents), unmoved.gain) == (6, 0)


def test_it_stops_once_the_reward_stalls():
    assert (run(step=1e-3).iterations, run(step=1e-3, stall=5).iterations) == (4, 1)


def test_the_prefix_is_run_once():
    with mock.patch.object(MODEL, "run", wraps=MODEL.run) as passes:
        run()
    with_frames = [call for call in passes.call_args_list if any(s.frame for s in call.args[1])]
    assert len(with_frames) == 1 < passes.call_count


def test_the_reward_at_the_answer_reads_what_the_answer_would():
    from latentstream_ros.query.evolution import _Objective

    prompt = MODEL.prompt([FRAMES[0], "What?"])
    suffix = torch.randn(9, 48, generator=torch.Generator().manual_seed(0)).to(MODEL.device)
    objective = _Objective(prompt, MODEL, torch.tensor(1), EvolutionConfig(reward_at="answer"))
    alone = [prompt.probe(torch.cat([suffix[:end], MODEL.closing]))[-1] for end in (2, 5, 9)]
    assert torch.allclose(objective._readings(suffix, [2, 3, 4]), torch.stack(alone), atol=1e-4)


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from(["gradient", "reinforce", "random"]))
def test_the_same_seed_gives_the_same_latents(seed, estimator):
    first, second = (run(seed=seed, estimator=estimator).latents for _ in range(2))
    assert torch.equal(first, second)


def test_a_backward_pass_that_overflows_leaves_the_latents_as_they_were():
    def overflowing(hidden, count, real=MODEL.top_logits):
        hidden.register_hook(lambda gradient: gradient * torch.inf)
        return real(hidden, count)

    with mock.patch.object(MODEL, "top_logits", overflowing):
        result = run(Bank())
    assert result.gain == 0
    assert torch.allclose(result.latents, MODEL.newline.expand(6, -1))
