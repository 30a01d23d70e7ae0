"""HME and PMO: latent tokens that retrieve evidence from HSM and are optimised with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import normalize

from latentstream_ros.config import EvolutionConfig
from latentstream_ros.memory.hsm import Bank, Tier
from latentstream_ros.models.protocols import LatentModel, LatentPrompt, Prompt
from latentstream_ros.query import reward as equations

_GROUPS = len(Tier)


@dataclass(frozen=True)
class Evolution:
    latents: Tensor
    """(3K, width): the embeddings that end the user's turn."""
    gain: float
    """How much the accepted steps raised the reward, each with its evidence held fixed."""
    iterations: int


@dataclass(frozen=True, eq=False)
class _State:
    """U: the blocks [latents; evidence] of the three groups, in float32.

    Each token is held in units of its kind's RMS, since visual tokens are many times larger than
    text embeddings, and one step size has to suit both.
    """

    values: Tensor
    pools: tuple[tuple[int, ...], ...]
    per_group: int

    @property
    def sizes(self) -> list[int]:
        return [self.per_group + len(pool) for pool in self.pools]

    @cached_property
    def is_latent(self) -> Tensor:
        flags = [at < self.per_group for size in self.sizes for at in range(size)]
        return torch.tensor(flags).to(self.values.device, non_blocking=True)

    @property
    def latents(self) -> Tensor:
        return torch.cat([block[: self.per_group] for block in self.values.split(self.sizes)])

    def joined_by(self, found: Sequence[Sequence[int]], tokens: Tensor) -> "_State":
        """Equation 5's Merge: copies of the tokens that each group does not hold yet."""
        fresh = [
            [i for i in new if i not in pool] for pool, new in zip(self.pools, found, strict=True)
        ]
        if not any(fresh):
            return self
        indices = torch.tensor([index for new in fresh for index in new])
        copies = tokens[indices.to(tokens.device, non_blocking=True)].split([*map(len, fresh)])
        pairs = zip(self.values.split(self.sizes), copies, strict=True)
        values = torch.cat([part for pair in pairs for part in pair])
        pools = tuple((*pool, *new) for pool, new in zip(self.pools, fresh, strict=True))
        return _State(values, pools, self.per_group)

    def with_latents(self, latents: Tensor) -> "_State":
        return replace(self, values=self.values.index_put((self.is_latent,), latents))


class _Objective:
    """The reward of a state: one pass over the short suffix, on the prompt's cache."""

    def __init__(
        self, prompt: LatentPrompt, model: LatentModel, visual_rms: Tensor, config: EvolutionConfig
    ) -> None:
        self._prompt, self._model, self._config = prompt, model, config
        self._text_rms, self._visual_rms = _rms(model.newline), visual_rms
        self._last: tuple[_State, Tensor, Tensor] | None = None
        self._gradient: Tensor | None = None

    def embeddings(self, state: _State) -> Tensor:
        return (
            state.values * torch.where(state.is_latent, self._text_rms, self._visual_rms)[:, None]
        )

    def reward(self, state: _State) -> Tensor:
        """On the model's device, so that the caller chooses when to wait for it."""
        return self._evaluate(state)[1].detach()

    def gradient(self, state: _State) -> Tensor:
        leaf, reward = self._evaluate(state)
        if self._gradient is None:
            # In float16 the backward pass can overflow where the forward pass did not.
            self._gradient = torch.autograd.grad(reward, leaf)[0].nan_to_num(0, 0, 0)
        return self._gradient

    def _evaluate(self, state: _State) -> tuple[Tensor, Tensor]:
        """The last pass is kept, since one iteration's result is often the next one's start."""
        if self._last is None or self._last[0] is not state:
            self._last = self._gradient = None
            leaf = state.values.detach().requires_grad_(self._config.estimator == "gradient")
            with torch.enable_grad():
                hidden = self._readings(self.embeddings(replace(state, values=leaf)), state.sizes)
                entropy = equations.top_entropy(
                    self._model.top_logits(hidden, self._config.top_delta)
                )
                absolute = self._config.reward == "absolute"
                rule = equations.absolute_confidence if absolute else equations.progression_reward
                self._last = (state, leaf, rule(entropy))
        return self._last[1:]

    def _readings(self, suffix: Tensor, sizes: list[int]) -> Tensor:
        """The three hidden states from which the groups' entropies are read."""
        ends = torch.tensor(sizes).cumsum(0)
        if self._config.reward_at == "block":
            hidden = self._prompt.probe(suffix)
            return hidden.index_select(0, (ends - 1).to(hidden.device, non_blocking=True))
        # Each group gets a branch of its own that closes the turn right after its block.
        closing, count = self._model.closing, len(suffix)
        trunk = torch.arange(count)
        steps = torch.arange(len(closing))
        offsets = torch.cat([trunk, (ends[:, None] + steps).flatten()])
        fork = torch.cat([torch.full_like(trunk, count + 1), ends.repeat_interleave(len(steps))])
        shared = (fork > count) & (offsets < fork[:, None])
        visible = (offsets <= offsets[:, None]) & (shared | (fork == fork[:, None]))
        prefix = visible.new_ones(len(offsets), len(self._prompt.frame_of_token))
        hidden = self._prompt.probe(
            torch.cat([suffix, closing.repeat(_GROUPS, 1)]),
            torch.cat([prefix, visible], 1),
            offsets,
        )
        return hidden[count + len(steps) - 1 :: len(steps)]


@dataclass(frozen=True)
class PlainIfSure:
    """A `Prompt` that evolves its latents only where the model is in doubt of its reply.

    If every group were as sure as the plain reply is, and that left less than `stall` of the
    reward to gain, evolution ends before its first step.
    """

    plain: LatentPrompt
    evolved: Callable[[], Prompt]
    model: LatentModel
    config: EvolutionConfig

    def choose(self, labels: Sequence[str]) -> list[float]:
        return self._prompt_for(labels).choose(labels)

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        return self._prompt_for(()).generate(max_tokens)

    def _prompt_for(self, labels: Sequence[str]) -> Prompt:
        logits = self.model.top_logits(self.plain.reply_state(labels)[None], self.config.top_delta)
        reward = equations.absolute_confidence(equations.top_entropy(logits).expand(_GROUPS))
        is_sure = equations.MOST_REWARD - float(reward) < self.config.stall
        return self.plain if is_sure else self.evolved()


def evolve(
    prompt: LatentPrompt,
    frame_tiers: Sequence[Tier],
    bank: Bank,
    model: LatentModel,
    config: EvolutionConfig,
    checkpoint: Callable[[], None] = lambda: None,
) -> Evolution:
    """Evolves latents for a prompt whose frames belong to `frame_tiers`, on `bank`'s evidence."""
    tokens, tiers = _flatten(bank, model.newline)
    visual_rms = _rms(tokens) if len(tokens) else _rms(model.newline)
    tokens, unit_tokens = tokens / visual_rms, normalize(tokens)
    objective = _Objective(prompt, model, visual_rms, config)
    noise = torch.Generator().manual_seed(config.seed)

    keys = _bootstrap(prompt, frame_tiers, model, config.latents_per_group)
    newline = model.newline.float() / _rms(model.newline)
    start = keys if config.latent_start == "bootstrap" else newline.expand_as(keys)
    state = best = _State(start, ((),) * _GROUPS, config.latents_per_group)
    best_reward: float | None = None
    gain, step, done = 0.0, config.step, 0
    while done < config.iterations:
        done += 1
        checkpoint()
        moved_keys = (keys + state.latents - start).unflatten(0, (_GROUPS, -1))
        found = equations.retrieve(moved_keys, unit_tokens, tiers, config.evidence_per_group)
        candidate = state.joined_by(found, tokens)
        unmoved = objective.reward(candidate)
        update = _update(candidate, objective, config, step, noise)
        checkpoint()
        moved = replace(candidate, values=candidate.values + update)
        before, after = torch.stack([unmoved, objective.reward(moved)]).tolist()
        best_reward = before if best_reward is None else best_reward
        progress = after - best_reward
        if progress > 0:
            state, best, best_reward = moved, moved, after
            gain += after - before
        elif config.estimator == "reinforce":
            state = state.with_latents(moved.latents)
        else:
            step /= 4
        # Stalled: this iteration added little, or little is left to add.
        stalled = min(max(progress, 0), equations.MOST_REWARD - best_reward) < config.stall
        if config.estimator == "gradient" and gain > 0 and stalled:
            break
    final = replace(best, values=objective.embeddings(best))
    return Evolution(final.values if config.keep_evidence else final.latents, gain, done)


def _bootstrap(
    prompt: LatentPrompt, frame_tiers: Sequence[Tier], model: LatentModel, per_group: int
) -> Tensor:
    """The latents' hidden states under the group mask, (3K, width), each scaled to an RMS of 1."""
    prefix_tiers = torch.tensor([*frame_tiers, -1])[prompt.frame_of_token]
    mask = equations.group_mask(prefix_tiers, per_group)
    hidden = prompt.probe(model.newline.expand(len(mask), -1), mask).float()
    return normalize(hidden) * hidden.shape[1] ** 0.5


def _update(
    state: _State, objective: _Objective, config: EvolutionConfig, step: float, rng: torch.Generator
) -> Tensor:
    """Equation 8's increment."""
    if config.estimator == "gradient":
        direction, is_latent = objective.gradient(state), state.is_latent[:, None]
        # Latents and evidence take a step of the same length, however their gradients compare.
        squares = direction.square().mean(1, keepdim=True)
        latents, evidence = (
            (squares * kind).sum() / kind.sum() for kind in (is_latent, ~is_latent)
        )
        return step * direction / (torch.where(is_latent, latents, evidence).sqrt() + 1e-20)
    normal = torch.randn(state.values.shape, generator=rng).to(state.values.device)
    if config.estimator == "random":
        return step * normal
    noise = config.sigma * normal
    sampled = objective.reward(replace(state, values=state.values + noise))
    return config.learning_rate * equations.reinforce_gradient(sampled, noise, config.sigma)


def _flatten(bank: Bank, like: Tensor) -> tuple[Tensor, Tensor]:
    """Every token of the bank (n, width), and its tier (n,)."""
    tokens = [like.new_empty(0, len(like))] + [block.tokens.embeddings for _, block in bank.blocks]
    tiers = [torch.full((len(block),), tier) for tier, block in bank.blocks]
    every_tier = torch.cat([torch.empty(0, dtype=torch.long), *tiers])
    return torch.cat(tokens).float(), every_tier.to(like.device, non_blocking=True)


def _rms(values: Tensor) -> Tensor:
    return values.float().square().mean().sqrt()
