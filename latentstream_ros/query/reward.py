"""The equations of HME and PMO, as pure functions. Groups come in the order short, mid, long."""

import math

import torch
from torch import Tensor
from torch.nn.functional import normalize

from latentstream_ros.memory.hsm import Tier

MOST_REWARD = 3.0
"""Neither reward can exceed this."""


def group_mask(prefix_tiers: Tensor, per_group: int) -> Tensor:
    """Equation 3 as the bootstrap's attention mask, (3K, length + 3K).

    `prefix_tiers` (length,) is each prefix token's tier, and -1 for text. A group sees the text,
    the tiers up to its own, and the latents before it.
    """
    group = torch.arange(len(Tier), device=prefix_tiers.device).repeat_interleave(per_group)
    causal = torch.ones(len(group), len(group), dtype=torch.bool, device=group.device).tril()
    return torch.cat([prefix_tiers <= group[:, None], causal], 1)


def retrieve(keys: Tensor, unit_tokens: Tensor, tiers: Tensor, count: int) -> list[list[int]]:
    """Equation 4: for each group of `keys` (3, K, width), the top `count` tokens of its scope."""
    affinity = (normalize(keys, dim=-1) @ unit_tokens.T).amax(1)
    outside = tiers > torch.arange(len(Tier), device=tiers.device)[:, None]
    best = affinity.masked_fill(outside, -math.inf).topk(min(count, len(tiers)))
    found = best.indices.where(best.values.isfinite(), -1).tolist()
    return [[index for index in row if index >= 0] for row in found]


def top_entropy(top_logits: Tensor) -> Tensor:
    """Equation 6: (n,) entropies from 0 to 1, of the top-delta logits (n, delta)."""
    log_p = top_logits.log_softmax(-1)
    return -(log_p.exp() * log_p).sum(-1) / math.log(top_logits.shape[-1])


def absolute_confidence(entropies: Tensor) -> Tensor:
    return (1 - entropies).sum()


def progression_reward(entropies: Tensor) -> Tensor:
    """Equation 7."""
    return absolute_confidence(entropies) + (entropies[:-1] - entropies[1:]).relu().sum()


def reinforce_gradient(reward: Tensor | float, noise: Tensor, sigma: float) -> Tensor:
    """Equation 9, from one sample and with no baseline."""
    return reward * noise / sigma**2
