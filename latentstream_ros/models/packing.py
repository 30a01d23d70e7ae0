"""Faster linear layers for CPUs with bfloat16 instructions.

`nn.Linear` rearranges its weights for oneDNN on every call, which on a short suffix takes longer
than the product itself. These layers do it once. The results are the same.
"""

from typing import Any

import torch
from torch import Tensor, nn

_TYPICAL_ROWS = 32


class PackedLinear(nn.Module):
    """A frozen linear layer.

    Packed weights serve the forward pass only. For a gradient, which only has to point the right
    way, it keeps an int8 copy: half the memory of a second bfloat16 one, and quicker too.
    """

    def __init__(self, linear: nn.Linear, *, differentiable: bool) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        self.bias = linear.bias
        self.coarse = _quantise(weight.T) if differentiable else None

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
        context.coarse = layer.coarse
        return layer.product(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        weight, weight_scale = context.coarse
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
        elif child.weight.is_cpu and child.weight.dtype == torch.bfloat16 and has_fast_bfloat16():
            setattr(module, name, PackedLinear(child, differentiable=differentiable))


def has_fast_bfloat16() -> bool:
    """Without these instructions bfloat16 is emulated, and slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported() and torch.backends.mkldnn.is_available())
