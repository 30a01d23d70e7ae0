"""Which device and precision the models run on."""

import ctypes
import functools
import gc
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

import torch

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.graphs import RECORDING
from latentstream_ros.models.packing import has_fast_bfloat16

_log = logging.getLogger(__name__)

_DRIVER, _JETSON = Path("/proc/driver/nvidia/version"), Path("/etc/nv_tegra_release")
_OLDER_CUDA = (
    "pip install --force-reinstall torch torchvision "
    "--index-url https://download.pytorch.org/whl/cu126"
)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    gpu_bytes: float = 0
    """The GPU memory that may be used, and that no other program holds."""
    graphs: bool = False

    @classmethod
    def choose(cls, config: ModelConfig) -> "Hardware":
        device = _device(config.device)
        dtype = _dtype(device) if config.dtype == "auto" else getattr(torch, config.dtype)
        if device.type != "cuda":
            return cls(device, dtype)
        gpu = torch.cuda.get_device_properties(device)
        total = gpu.total_memory
        allowed = min(total, config.gpu_memory_gb * 1e9 or total)
        if allowed < total:
            torch.cuda.set_per_process_memory_fraction(allowed / total, device.index)
        if gpu.is_integrated:
            # A Jetson's memory is also the system's, and that of the robot's other programs.
            free = total / 2
        else:
            free = torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device)
        return cls(device, dtype, min(allowed, free), config.cuda_graphs)

    def __str__(self) -> str:
        return f"{self.device} in {str(self.dtype).removeprefix('torch.')}"


def encoder_name(config: ModelConfig) -> str:
    """The finer encoder finds more small things, for six times the work, which suits a GPU."""
    if config.encoder != "auto":
        return config.encoder
    on_gpu = _device(config.device).type == "cuda"
    return "timm/ViT-B-16-SigLIP2-512" if on_gpu else "timm/ViT-B-16-SigLIP2"


@functools.cache
def gpu_fault(index: int = 0) -> str:
    """Why torch cannot use a GPU that this machine has, and what mends that; else empty."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if torch.cuda.is_available():
        if index >= torch.cuda.device_count() or _has_kernels(index):
            return ""
        cause = f"has no kernels for the {torch.cuda.get_device_name(index)}"
    elif hidden or not (_DRIVER.exists() or _JETSON.exists()):
        return ""
    elif torch.version.cuda:
        cause = f"needs a driver for CUDA {torch.version.cuda}, which this GPU's is not"
    else:
        cause = "was built without CUDA"
    remedy = "install JetPack's own torch" if _JETSON.exists() else f"run `{_OLDER_CUDA}`"
    fault = f"torch {torch.__version__} {cause}; to use the GPU, {remedy}"
    _log.warning("%s", fault)
    return fault


def _has_kernels(index: int) -> bool:
    try:
        torch.ones(1, device=index).item()
    except RuntimeError as error:
        if "no kernel image" in str(error):
            return False
        raise
    return True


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
        name = "cuda" if not gpu_fault() and torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:\d+)?", name):
        raise InputError(f"device must be auto, cpu, cuda or cuda:N, not {name!r}")
    device = torch.device(name)
    if device.type == "cuda" and (fault := gpu_fault(device.index or 0)):
        raise InputError(f"device is {name}, but {fault}")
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
