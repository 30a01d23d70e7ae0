"""The language model's pass over new tokens, on a cache that the pass never changes."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from latentstream_ros.models.graphs import Graphs
from latentstream_ros.models.layer import Layer, additive_mask, rms_norm_like

LONGEST_FIXED = 2048
"""A pass over more tokens keeps a GPU busy by itself, so it is neither padded nor recorded."""
_SHORT_PASSES = (1, 32, 64, 128)
_TOKEN_STEP, _KEY_STEP = 128, 512
_USUAL_KEYS = 1536
_SPARE_ROWS = 64
_KNOWN_TYPES = ("llama", "qwen2", "qwen2_5_vl_text", "qwen3_vl_text")


@dataclass
class Cache:
    """The keys and values of the tokens run so far."""

    rows: Tensor | None = None
    """(layers, capacity, heads, size): the keys' heads, and then the values'."""
    length: int = 0

    def forked(self, more: Tensor) -> "Cache":
        """A cache of its own, with more rows. This one stays as it is."""
        earlier = [] if self.rows is None else [self.rows[:, : self.length]]
        return Cache(torch.cat([*earlier, more], 1), self.length + more.shape[1])

    def append(self, more: Tensor) -> None:
        """In place, so only for a fork that nobody shares."""
        assert self.rows is not None
        end = self.length + more.shape[1]
        if end > self.rows.shape[1]:
            self.rows = _padded(self.rows, end + _SPARE_ROWS)
        self.rows[:, self.length : end] = more
        self.length = end


class Decoder(nn.Module):
    """Takes over the layers of a `transformers` decoder, which cannot be used afterwards."""

    def __init__(self, source: Any, position_axes: int) -> None:
        super().__init__()
        self.rotary, self.norm = source.rotary_emb, rms_norm_like(source.norm)
        # One at a time, so that only one layer is ever held twice.
        self.layers: Any = nn.ModuleList(
            _fused(source.layers.pop(0)) for _ in range(len(source.layers))
        )
        del source.layers
        self.graphs = Graphs(self.norm.weight.device, enabled=False)
        self.fixed_shapes = False
        """Whether passes are padded to a few lengths, so that a few graphs serve them all."""
        self._position_axes = position_axes

    @staticmethod
    def can_run(config: Any) -> bool:
        """Whether that text model is of the plain kind that `Layer` computes."""
        return (
            config.model_type in _KNOWN_TYPES
            and not getattr(config, "use_sliding_window", False)
            and config.rope_parameters["rope_type"] not in ("dynamic", "longrope")
        )

    def run(
        self,
        cache: Cache,
        embeddings: Tensor,
        positions: Tensor,
        visible: Tensor | None = None,
        side: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The last hidden states (n, width) of embeddings (n, width), and their rows for a cache.

        `positions` is (axes, n). Attention is causal, except that `visible` (m, cached + n) says
        what the last m tokens may attend to. `side` (layers, n, width) is added to the states
        after the first layers.
        """
        count = tokens = len(embeddings)
        room, graphs = cache.length, self.graphs
        if count > LONGEST_FIXED:
            graphs = Graphs(embeddings.device, enabled=False)
        elif self.fixed_shapes:
            tokens, room = _fixed_lengths(count, cache.length)
        allowed = None
        if room or visible is not None:
            allowed = _allowed(count, tokens, cache.length, room, visible)
        hidden, rows = graphs.run(
            self,
            pad(embeddings, (0, 0, 0, tokens - count)) if tokens > count else embeddings,
            pad(positions, (0, tokens - count)),
            allowed,
            None if cache.rows is None else _padded(cache.rows, room),
            None if side is None else _padded(side, tokens),
        )
        return hidden[:count], rows[:, :count]

    def forward(
        self,
        hidden: Tensor,
        positions: Tensor,
        allowed: Tensor | None,
        past: Tensor | None,
        side: Tensor | None,
    ) -> tuple[Tensor, Tensor]:
        """The pass itself. It reads nothing back from the device, so it is one graph."""
        cosines, sines = self.rotary(
            hidden, positions[:, None] if self._position_axes > 1 else positions
        )
        rotation = self.layers[0].rotation(cosines[0], sines[0])
        mask = None if allowed is None else additive_mask(allowed, hidden.dtype)
        rows = []
        for at, layer in enumerate(self.layers):
            earlier = None if past is None else past[at]
            hidden, own = layer(hidden, rotation, mask, earlier, causal=mask is None)
            rows.append(own)
            if side is not None and at < len(side):
                hidden = hidden + side[at]
        return self.norm(hidden), torch.stack(rows)

    def record_usual_shapes(self, side_layers: int) -> None:
        """Spares the first questions the recording. The longest go first, to size the memory."""
        blank = self.norm.weight.new_zeros(_USUAL_KEYS, len(self.norm.weight))
        positions = torch.zeros(self._position_axes, _USUAL_KEYS, dtype=torch.long)
        for count in range(_USUAL_KEYS, 0, -_TOKEN_STEP):
            side = blank[:count].expand(side_layers, -1, -1) if side_layers else None
            for visible in (None, torch.ones(1, count, dtype=torch.bool)):
                _, rows = self.run(Cache(), blank[:count], positions[:, :count], visible, side)
            if count % _KEY_STEP == 0:
                cache = Cache(rows, count - _TOKEN_STEP)
                for short in reversed(_SHORT_PASSES):
                    self.run(cache, blank[:short], positions[:, :short])
                    if short > 1:
                        self.run(cache, blank[:short].requires_grad_(), positions[:, :short])


def _fused(layer: Any) -> Layer:
    attention = layer.self_attn
    return Layer(
        (layer.input_layernorm, layer.post_attention_layernorm),
        [attention.q_proj, attention.k_proj, attention.v_proj],
        attention.o_proj,
        layer.mlp,
        attention.head_dim,
        (attention.q_norm, attention.k_norm) if hasattr(attention, "q_norm") else None,
    )


def _fixed_lengths(count: int, cached: int) -> tuple[int, int]:
    """How many tokens a padded pass has, and how many cached rows."""
    longer = (length for length in _SHORT_PASSES if length >= count)
    tokens = next(longer, _rounded_up(count, _TOKEN_STEP))
    return tokens, _rounded_up(cached + tokens, _KEY_STEP) - tokens if cached else 0


def _allowed(count: int, tokens: int, cached: int, room: int, visible: Tensor | None) -> Tensor:
    """(tokens, room + tokens), where `count` tokens and `cached` rows are real and the rest pad."""
    allowed = torch.ones(tokens, room + tokens, dtype=torch.bool).tril_(room)
    allowed[:, cached:room] = False
    if visible is not None:
        last = slice(count - len(visible), count)
        allowed[last, :cached] = visible[:, :cached]
        allowed[last, room : room + count] = visible[:, cached:]
    return allowed


def _padded(rows: Tensor, length: int) -> Tensor:
    """Cut or filled with zeros to that length along the second axis."""
    if rows.shape[1] >= length:
        return rows[:, :length]
    return pad(rows, (0, 0) * (rows.dim() - 2) + (0, length - rows.shape[1]))


def _rounded_up(count: int, step: int) -> int:
    return count + -count % step
