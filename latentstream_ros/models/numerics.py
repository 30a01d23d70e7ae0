"""Catching a model whose numbers have overflowed, as in float16 they often do."""

from collections.abc import Sequence

import torch
from torch import Tensor

from latentstream_ros.messages import Status, UnansweredError


def require_finite(values: Tensor | Sequence[float] | float, source: str = "the model") -> None:
    """Every comparison with NaN is false, so unchecked it would pass for a confident answer."""
    if not torch.as_tensor(values).isfinite().all():
        raise UnansweredError(
            Status.FAILED,
            f"{source} gave numbers that are not finite; try dtype bfloat16 or float32",
        )
