"""Which files are a bag's storage, and the order that numbered files come in."""

import contextlib
import re
from pathlib import Path

_MAGIC = {b"#ROSBAG V2.0": ".bag", b"\x89MCAP": ".mcap", b"SQLite format 3": ".db3"}


def storage_of(path: Path) -> str:
    """`.bag`, `.mcap`, `.db3` or nothing. The first bytes count for more than the name does."""
    if path.name.startswith("._") or not path.is_file():
        return ""
    with contextlib.suppress(OSError), path.open("rb") as file:
        start = file.read(16)
        for magic, suffix in _MAGIC.items():
            if start.startswith(magic):
                return suffix
    named = re.search(r"(\.bag|\.mcap|\.db3)(\.zstd|\.active)?$", path.name.lower())
    return named[1] if named else ""


def natural_order(path: Path) -> list[str | int]:
    """A sort key under which `frame_9` comes before `frame_10`."""
    pieces = re.split(r"(\d+)", path.name.lower())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
