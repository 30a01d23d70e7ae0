"""Which device and precision the models run on."""

import re
from dataclasses import dataclass

import torch

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def choose(cls, config: ModelConfig) -> "Hardware":
        device = _device(config.device)
        return cls(
            device, _dtype(device) if config.dtype == "auto" else getattr(torch, config.dtype)
        )

    def __str__(self) -> str:
        return f"{self.device} in {str(self.dtype).removeprefix('torch.')}"


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:\d+)?", name):
        raise InputError(f"device must be auto, cpu, cuda or cuda:N, not {name!r}")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(
            f"device is {name}, but torch {torch.__version__} finds "
            f"{torch.cuda.device_count()} CUDA devices; use auto or cpu"
        )
    return device


def _dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device) >= (8,) else torch.float16
    # Without these instructions bfloat16 is emulated, and slower than float32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
