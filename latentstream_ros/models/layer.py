"""The transformer layer of Llama and Qwen, on `transformers`' weights, in fewer kernels."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

Rotation = tuple[Tensor, Tensor]
"""The cosines and signed sines (tokens, heads, size) that turn queries and keys by position."""

_ALIGNMENT = 8
"""A GPU's fast matrix kernels need widths that are a multiple of this."""


class Layer(nn.Module):
    """Queries, keys and values come from one product, as do the two halves of the gated MLP."""

    def __init__(
        self,
        norms: tuple[Any, Any],
        projections: list[nn.Linear],
        output: nn.Linear,
        mlp: Any,
        head_size: int,
        head_norms: tuple[Any, Any] | None = None,
    ) -> None:
        super().__init__()
        self.attention_norm, self.mlp_norm = map(rms_norm_like, norms)
        self.head_norms = nn.ModuleList(map(rms_norm_like, head_norms or ()))
        self.project, self.output = _stacked(projections), output
        self.head_size = head_size
        self.query_heads = output.in_features // head_size
        self.key_heads = (self.project.out_features // head_size - self.query_heads) // 2
        spare = -mlp.down_proj.in_features % _ALIGNMENT
        self.gate_and_up = _stacked([mlp.gate_proj, mlp.up_proj], spare)
        self.activation = mlp.act_fn
        self.down = _linear(pad(mlp.down_proj.weight, (0, spare)), mlp.down_proj.bias)

    def rotation(self, cosines: Tensor, sines: Tensor) -> Rotation:
        """From `transformers`' tables (tokens, size). Values are turned too, but by no angle."""
        first, second = sines.chunk(2, -1)
        turned, unturned = self.query_heads + self.key_heads, (0, 0, 0, self.key_heads)
        return (
            pad(cosines[:, None].expand(-1, turned, -1), unturned, value=1),
            pad(torch.cat([-first, second], -1)[:, None].expand(-1, turned, -1), unturned),
        )

    def forward(
        self,
        hidden: Tensor,
        rotation: Rotation,
        mask: Tensor | None,
        past: Tensor | None = None,
        causal: bool = False,
    ) -> tuple[Tensor, Tensor]:
        """The new states (tokens, width), and these tokens' keys and values (tokens, heads, size).

        `past` holds those of earlier tokens, and `mask` is added to the attention scores.
        """
        heads = self.project(self.attention_norm(hidden)).unflatten(1, (-1, self.head_size))
        if self.head_norms:
            queries, keys, values = heads.split([self.query_heads, *[self.key_heads] * 2], 1)
            heads = torch.cat([self.head_norms[0](queries), self.head_norms[1](keys), values], 1)
        cosines, sines = rotation
        swapped = heads.unflatten(2, (2, -1)).flip(2).flatten(2)
        heads = torch.addcmul(heads * cosines, swapped, sines).to(hidden.dtype)
        queries, own = heads.split([self.query_heads, 2 * self.key_heads], 1)
        seen = own.contiguous() if past is None else torch.cat([past, own])
        hidden = hidden + self.output(_attend(queries, seen, mask, causal))
        gate, up = self.gate_and_up(self.mlp_norm(hidden)).chunk(2, 1)
        return hidden + self.down(self.activation(gate) * up), seen[-len(hidden) :].detach()


def _attend(queries: Tensor, seen: Tensor, mask: Tensor | None, causal: bool) -> Tensor:
    """From (tokens, heads, size) to (tokens, width)."""
    keys, values = seen[None].transpose(1, 2).chunk(2, 1)
    if len(queries) == 1 and queries.is_cpu:
        # As rows of one head, the queries that share keys take a quarter of the time.
        grouped = queries.unflatten(1, (keys.shape[1], -1))
        return scaled_dot_product_attention(grouped, keys, values, mask).flatten(1)
    mixed = scaled_dot_product_attention(
        queries[None].transpose(1, 2), keys, values, mask, is_causal=causal, enable_gqa=True
    )
    return mixed[0].transpose(0, 1).flatten(1)


def additive_mask(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    """From which keys each query may attend to (queries, keys)."""
    mask = torch.full(allowed.shape, -torch.inf, dtype=dtype, device=allowed.device)
    return mask.masked_fill_(allowed, 0)[None, None]


def rms_norm_like(norm: Any) -> nn.RMSNorm:
    """torch's own, which is one kernel on a GPU."""
    fused = nn.RMSNorm(len(norm.weight), norm.variance_epsilon, device="meta")
    fused.weight = norm.weight
    return fused


def as_linear(convolution: Any) -> nn.Linear:
    """For a convolution whose kernel covers its whole input, given flat."""
    return _linear(convolution.weight.flatten(1), convolution.bias)


def _stacked(parts: list[nn.Linear], spare: int = 0) -> nn.Linear:
    """One layer that gives each part's outputs in turn, each followed by `spare` zeros."""
    weight = torch.cat([pad(part.weight, (0, 0, 0, spare)) for part in parts])
    if parts[0].bias is None:
        return _linear(weight, None)
    return _linear(weight, torch.cat([pad(part.bias, (0, spare)) for part in parts]))


def _linear(weight: Tensor, bias: Tensor | None) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = nn.Parameter(weight, requires_grad=False)
    if bias is not None:
        linear.bias = nn.Parameter(bias, requires_grad=False)
    return linear
