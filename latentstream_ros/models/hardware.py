"""Which device and precision the models run on."""

import ctypes
import gc
import re
from dataclasses import dataclass

import torch

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.graphs import RECORDING
from latentstream_ros.models.packing import has_fast_bfloat16


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    gpu_bytes: float = 0
    """The GPU memory that may be used."""
    graphs: bool = False

    @classmethod
    def choose(cls, config: ModelConfig) -> "Hardware":
        device = _device(config.device)
        dtype = _dtype(device) if config.dtype == "auto" else getattr(torch, config.dtype)
        if device.type != "cuda":
            return cls(device, dtype)
        total = torch.cuda.get_device_properties(device).total_memory
        allowed = min(total, config.gpu_memory_gb * 1e9 or total)
        if allowed < total:
            torch.cuda.set_per_process_memory_fraction(allowed / total, device.index)
        return cls(device, dtype, allowed, config.cuda_graphs)

    def __str__(self) -> str:
        return f"{self.device} in {str(self.dtype).removeprefix('torch.')}"


def encoder_name(config: ModelConfig) -> str:
    """The finer encoder finds more small things, for six times the work, which suits a GPU."""
    if config.encoder != "auto":
        return config.encoder
    on_gpu = config.device != "cpu" and torch.cuda.is_available()
    return "timm/ViT-B-16-SigLIP2-512" if on_gpu else "timm/ViT-B-16-SigLIP2"


def release_heap() -> None:
    """Hands freed memory back to the system. Loading leaves hundreds of megabytes of it."""
    with RECORDING:
        gc.collect()
        torch.cuda.empty_cache()
    trim_heap()


def trim_heap() -> None:
    """The quick part of that: glibc keeps the holes between long-lived blocks until asked."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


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
    return torch.bfloat16 if has_fast_bfloat16() else torch.float32
