"""Finding a model's files."""

from pathlib import Path

from huggingface_hub import snapshot_download

from latentstream_ros.errors import InputError

_NEEDED = ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model"]


def model_folder(name: str) -> Path:
    """The folder itself, or a hub model's snapshot. A model that is cached needs no network."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        return _cached(name) or Path(snapshot_download(name, allow_patterns=_NEEDED))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the model {name!r} is no folder, is not cached, and could not be downloaded "
            f"({reason}). Check its name, or run `hf download {name}` where there is a network"
        ) from error


def _cached(name: str) -> Path | None:
    try:
        folder = Path(snapshot_download(name, allow_patterns=_NEEDED, local_files_only=True))
    except FileNotFoundError:
        return None
    return folder if any(folder.glob("*.safetensors")) else None
