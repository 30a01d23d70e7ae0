"""Finding and reading a model's files."""

import os
import weakref
from collections.abc import Collection
from pathlib import Path

import torch
from huggingface_hub import constants, snapshot_download
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from latentstream_ros.errors import InputError

_NEEDED = ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model"]
_LONGEST_WAIT = 86_400


def model_folder(name: str) -> Path:
    """The folder itself, or a hub model's snapshot. A model that is cached needs no network."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    # The hub's HTTP client overflows on a timeout of weeks, which people set to mean none.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    try:
        return _cached(name) or Path(snapshot_download(name, allow_patterns=_NEEDED))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the model {name!r} is no folder, is not cached, and could not be downloaded "
            f"({reason}). Check its name, or run `hf download {name}` where there is a network"
        ) from error


def read_tensors(
    folder: Path, dtype: torch.dtype, as_stored: Collection[str] = ()
) -> dict[str, Tensor]:
    """The weights in `dtype`. Those named in `as_stored` stay on disk until they are used.

    Each tensor is mapped on its own, so that a float32 file is never resident beside its copy.
    """
    tensors = {}
    for path in sorted(folder.glob("*.safetensors")):
        try:
            with safe_open(path, "pt") as file:
                names = file.keys()
            for name in names:
                with safe_open(path, "pt") as file:
                    tensor = file.get_tensor(name)
                keep = name in as_stored or not tensor.is_floating_point()
                tensors[name] = tensor if keep else tensor.to(dtype)
        except SafetensorError as error:
            raise InputError(f"{path} is damaged: {error}") from error
    if not tensors:
        raise InputError(f"{folder} holds no .safetensors weights")
    return tensors


class _StoredVocabulary(nn.Module):
    def __init__(self, path: Path, name: str, dtype: torch.dtype) -> None:
        super().__init__()
        # Held open, so that a cache that is cleaned meanwhile does no harm.
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        self._name, self._dtype = name, dtype

    def forward(self, ids: Tensor) -> Tensor:
        # Mapped anew each time, in half a millisecond, or the pages round each word would pile up.
        with safe_open(f"/dev/fd/{self._descriptor}", "pt") as file:
            return file.get_tensor(self._name)[ids].to(self._dtype)


def stored_vocabulary(folder: Path, suffix: str, dtype: torch.dtype) -> nn.Module | None:
    """For the CPU, an embedding layer that reads each word from its file: a robot hears few."""
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            names = file.keys()
        for name in (name for name in names if name.endswith(suffix)):
            return _StoredVocabulary(path, name, dtype)
    return None


def _cached(name: str) -> Path | None:
    try:
        folder = Path(snapshot_download(name, allow_patterns=_NEEDED, local_files_only=True))
    except FileNotFoundError:
        return None
    return folder if any(folder.glob("*.safetensors")) else None
