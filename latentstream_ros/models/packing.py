"""Faster linear layers for x86 CPUs.

`nn.Linear` rearranges its weights for oneDNN on every call, which on a short suffix takes longer
than the product itself. These layers do it once. The results are the same.
"""

from typing import Any

import torch
from torch import Tensor, nn

_TYPICAL_ROWS = 32
_LARGE_LAYER = 2**18
"""The fewest float32 weights for which packing pays."""


class PackedLinear(nn.Module):
    """A frozen linear layer.

    Packed weights serve the forward pass only. For a gradient, which only has to point the right
    way, a bfloat16 layer keeps an int8 copy: half the memory of a second one, and quicker too.
    A CPU that needs float32 is slow at int8, so there the weights are unpacked when needed.
    """

    def __init__(self, linear: nn.Linear, *, differentiable: bool) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        self.bias = linear.bias
        keeps_copy = differentiable and weight.dtype == torch.bfloat16
        self.coarse = _quantise(weight.T) if keeps_copy else None

    def forward(self, rows: Tensor) -> Tensor:
        result: Tensor = _Product.apply(rows, self) if rows.requires_grad else self.product(rows)
        return result

    def product(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(
            rows, self.weight, self.bias, "none", [], ""
        )
        return result


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: PackedLinear) -> Tensor:
        context.layer = layer
        return layer.product(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        if context.layer.coarse is None:
            return gradient @ context.layer.weight.to_dense(), None
        weight, weight_scale = context.layer.coarse
        rows, row_scale = _quantise(gradient.flatten(0, -2))
        product = torch._int_mm(rows, weight.T) * row_scale * weight_scale.T
        return product.to(gradient.dtype).unflatten(0, gradient.shape[:-1]), None


def _quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """int8 rows, and the scale (rows, 1) of each."""
    matrix = matrix.float()
    scale = matrix.abs().amax(1, keepdim=True).clamp_min(1e-30) / 127
    return (matrix / scale).round().to(torch.int8).contiguous(), scale


def pack(module: nn.Module, *, differentiable: bool = False) -> None:
    """Replaces the module's linear layers, where that pays."""
    for name in [name for name, _ in module.named_children()]:
        child = getattr(module, name)
        if type(child) is not nn.Linear:
            pack(child, differentiable=differentiable)
        elif child.weight.is_cpu and _packing_pays(child.weight, differentiable):
            setattr(module, name, PackedLinear(child, differentiable=differentiable))


def _packing_pays(weight: Tensor, in_decoder: bool) -> bool:
    """In float32 it pays only for the decoder's short passes, and not for a picture's patches."""
    if weight.dtype == torch.float32 and in_decoder and weight.numel() >= _LARGE_LAYER:
        on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
        return on_x86 and torch.backends.mkldnn.is_available()
    return weight.dtype == torch.bfloat16 and has_fast_bfloat16()


def has_fast_bfloat16() -> bool:
    """Without these instructions bfloat16 is emulated, and slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported() and torch.backends.mkldnn.is_available())
