"""How much HSM and the token cache hold, given the frames that the model makes."""

from collections.abc import Collection
from dataclasses import dataclass

import torch

from latentstream_ros.config import Config
from latentstream_ros.memory.budget import Budget
from latentstream_ros.models.protocols import VisualTokens

PAPER_TOKENS = 2048
"""The budget of HSM in the LatentStream paper."""

_SMALL_FRAME = 64
"""Frames of at most this many tokens suit the paper's budget, and the cache's share of the RAM."""
_CACHED_FRAMES = 256
_MOST_GPU_BYTES = 0.7e9
_GPU_SHARE = 0.04
"""The part of the GPU's memory that tokens may take. The rest is for the models."""
_HSM_SHARE = 0.25
"""HSM's part of that. The rest is the cache's."""


@dataclass(frozen=True)
class FrameSize:
    tokens: int
    nbytes: int
    device: torch.device

    @classmethod
    def of(cls, tokens: VisualTokens) -> "FrameSize":
        return cls(len(tokens), tokens.features.nbytes, tokens.features.device)


class Sizing:
    def __init__(self, config: Config) -> None:
        self._short_frames = config.memory.short_frames
        self._ram = Budget.of(config.memory)
        self._allowed_gpu_bytes = config.models.gpu_memory_gb * 1e9

    def hsm_tokens(self, frames: Collection[FrameSize]) -> int:
        """The budget whose half holds every short frame, given one frame of each camera.

        It is never less than the paper's, and is more only as far as there is room.
        """
        largest = max(frames, key=lambda frame: frame.tokens)
        if largest.tokens <= _SMALL_FRAME:
            return PAPER_TOKENS
        wanted = 2 * self._short_frames * sum(frame.tokens for frame in frames)
        room = _HSM_SHARE * self._gpu_room(largest.device) or self._ram.hsm
        return max(PAPER_TOKENS, min(wanted, int(room * largest.tokens / largest.nbytes)))

    def cache_bytes(self, frame: FrameSize) -> float:
        """The cache's share of the RAM, or more for large frames that are not in the RAM."""
        if frame.tokens <= _SMALL_FRAME:
            return self._ram.tokens
        room = (1 - _HSM_SHARE) * self._gpu_room(frame.device)
        return max(self._ram.tokens, min(_CACHED_FRAMES * frame.nbytes, room))

    def _gpu_room(self, device: torch.device) -> float:
        """In bytes. It is 0 where tokens take the host's RAM, as on a CPU or a Jetson."""
        if device.type != "cuda":
            return 0
        gpu = torch.cuda.get_device_properties(device)
        if gpu.is_integrated:
            return 0
        usable = min(gpu.total_memory, self._allowed_gpu_bytes or gpu.total_memory)
        return min(_MOST_GPU_BYTES, _GPU_SHARE * usable)
