"""Hierarchical streaming memory: short, mid and long tiers of visual tokens under one budget."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import torch

from latentstream_ros.config import MemoryConfig
from latentstream_ros.memory.consolidation import (
    UNRELATED,
    Block,
    Route,
    best_matches,
    merge_spatially,
    most_redundant,
    route,
    temporal_scores,
    upload,
)
from latentstream_ros.memory.sizing import PAPER_TOKENS, FrameSize, Sizing
from latentstream_ros.models.protocols import VisualTokens


class Tier(IntEnum):
    SHORT = 0
    MID = 1
    LONG = 2


@dataclass(frozen=True)
class Bank:
    """HSM's blocks at one moment, oldest first, each with its tier."""

    blocks: tuple[tuple[Tier, Block], ...] = ()

    def __len__(self) -> int:
        return sum(len(block) for _, block in self.blocks)

    def within(self, camera: str, since: int | None, until: int | None) -> "Bank":
        """The tokens made wholly from that camera (any, if empty) in that time."""
        kept = []
        for tier, block in self.blocks:
            if camera not in ("", block.camera):
                continue
            if since is not None:
                block = block.keep(block.spans[:, 0] >= since)
            if until is not None:
                block = block.keep(block.spans[:, 1] <= until)
            if len(block):
                kept.append((tier, block))
        return Bank(tuple(kept))

    def tier_at(self, camera: str, time: int) -> Tier:
        """The tier that a frame of that age falls in."""
        own = [(tier, block) for tier, block in self.blocks if block.camera == camera]
        reached = [tier for tier, block in own if block.time <= time]
        return reached[-1] if reached else own[0][0] if own else Tier.SHORT


@dataclass
class _Stream:
    """One camera's tiers, each oldest first."""

    short: list[Block] = field(default_factory=list)
    mid: list[Block] = field(default_factory=list)
    long: list[Block] = field(default_factory=list)
    times: list[int] = field(default_factory=list)
    """Of the latest frames, where their number is capped."""
    before: VisualTokens | None = None
    """What the oldest short frame is compared with."""


class Hsm:
    """Written by one thread at a time. `bank` may be read from any.

    Unless `token_budget` is set, the budget comes from `sizing`, and without one it is the paper's.
    """

    def __init__(self, config: MemoryConfig, sizing: Sizing | None = None) -> None:
        self.bank = Bank()
        self._config = config
        self._sizing = sizing
        self._streams: dict[str, _Stream] = {}
        self._frame_sizes: dict[str, FrameSize] = {}

    def add(self, camera: str, time: int, tokens: VisualTokens) -> None:
        """Takes a camera's next frame. One older than its newest has missed its turn."""
        stream = self._streams.setdefault(camera, _Stream())
        if stream.short and time < stream.short[-1].time:
            return
        self._frame_sizes[camera] = FrameSize.of(tokens)
        budget = self._budget()
        stream.short.append(Block.of_frame(camera, time, tokens))
        if len(stream.short) > self._config.short_frames:
            self._leave_short(stream)
        # The budget is hard, so dense frames give way before they take more than half of it.
        while self._short_tokens() > budget // 2:
            longest = max(self._streams.values(), key=lambda other: len(other.short))
            if len(longest.short) == 1:
                break
            self._leave_short(longest)
        if most := self._config.max_frames:
            stream.times = [*stream.times, time][-most:]
            for held in (stream.short, stream.mid, stream.long):
                held[:] = [block for block in held if block.time >= stream.times[0]]
        self._evict(budget)
        self._publish()

    def forget(self, since: int, until: int) -> None:
        """Drops every token that any frame of that time went into."""
        for stream in self._streams.values():
            stream.before = None
            for held in (stream.short, stream.mid, stream.long):
                kept = (b.keep((b.spans[:, 1] < since) | (b.spans[:, 0] > until)) for b in held)
                held[:] = [block for block in kept if len(block)]
        self._publish()

    def _budget(self) -> int:
        if self._config.token_budget or not self._sizing:
            return self._config.token_budget or PAPER_TOKENS
        return self._sizing.hsm_tokens(self._frame_sizes.values())

    def _publish(self) -> None:
        blocks = [
            (tier, block)
            for each in self._streams.values()
            for tier, held in zip(Tier, (each.short, each.mid, each.long), strict=True)
            for block in held
            if len(block)
        ]
        self.bank = Bank(tuple(sorted(blocks, key=lambda entry: entry[1].time)))

    def _short_tokens(self) -> int:
        return sum(len(block) for stream in self._streams.values() for block in stream.short)

    def _leave_short(self, stream: _Stream) -> None:
        block = stream.short.pop(0)
        tokens, floor = block.tokens, self._config.still_floor
        scores = temporal_scores(stream.before, tokens, stream.short[0].tokens)
        routes = route(scores, floor)
        preserved = routes == Route.PRESERVE
        compressed = block.keep(routes == Route.COMPRESS)

        (back, ahead), (back_index, ahead_index) = best_matches(
            compressed.tokens, stream.mid[-1].tokens if stream.mid else None, stream.short[0].tokens
        )
        goes_back, goes_ahead = back < ahead, (ahead <= back) & (ahead < UNRELATED)
        if goes_back.any():
            stream.mid[-1] = stream.mid[-1].absorb(
                compressed.keep(goes_back), back_index[goes_back]
            )
        if goes_ahead.any():
            stream.short[0] = stream.short[0].absorb(
                compressed.keep(goes_ahead), ahead_index[goes_ahead]
            )

        # Where nothing moved, the older token stays the yardstick, so slow change still adds up.
        if stream.before is not None and stream.before.features.shape == tokens.features.shape:
            still = upload(scores < floor, tokens)[:, None, None]
            tokens = replace(tokens, features=stream.before.features.where(still, tokens.features))
        stream.before = tokens

        stream.mid.append(block.keep(preserved))
        if len(stream.mid) > self._config.mid_frames:
            stream.long.append(merge_spatially(stream.mid.pop(0)))

    def _evict(self, budget: int) -> None:
        streams = self._streams.values()
        older = [stream.long for stream in streams] + [stream.mid for stream in streams]
        for tiers in (older, [stream.short for stream in streams]):
            held = sum(len(block) for s in streams for block in (*s.short, *s.mid, *s.long))
            _drop_redundant(tiers, held - budget)
        for stream in streams:
            stream.long = [block for block in stream.long if len(block)]


def _drop_redundant(tiers: list[list[Block]], excess: int) -> None:
    places = [(tier, at) for tier in tiers for at, block in enumerate(tier) if len(block)]
    if excess <= 0 or not places:
        return
    places.sort(key=lambda place: place[0][place[1]].time)
    blocks = [tier[at] for tier, at in places]
    embeddings = torch.cat([block.tokens.embeddings for block in blocks])
    dropped = most_redundant(embeddings, min(excess, len(embeddings)))
    kept = torch.ones(len(embeddings), dtype=torch.bool).index_fill(0, dropped, False)
    for (tier, at), which in zip(places, kept.split([len(b) for b in blocks]), strict=True):
        tier[at] = tier[at].keep(which)
