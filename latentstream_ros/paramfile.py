"""ROS 2 parameter files, read for the command line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from latentstream_ros.errors import InputError


def read_parameters(path: Path) -> dict[str, object]:
    """The settings that the file gives to every node, or to this package's."""
    try:
        document = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    sections = list(_sections(document, ""))
    if not sections:
        raise InputError(f"{path} has no `ros__parameters` under `/**` or a latentstream node")
    return {
        str(name): value
        for section in sections
        for name, value in section.items()
        if name != "use_sim_time"
    }


def _sections(node: Any, name: str) -> Iterator[dict[Any, object]]:
    for key, value in node.items() if isinstance(node, dict) else ():
        if key != "ros__parameters":
            yield from _sections(value, str(key).rpartition("/")[2])
        elif name.startswith(("*", "latentstream_")) and isinstance(value or {}, dict):
            yield value or {}
