"""A folder of pictures, as the footage of one camera."""

import functools
import mimetypes
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from latentstream_ros.camera.decode import BadImageError, Pixels, decompress
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.filenames import natural_order
from latentstream_ros.replay.reencode import decoded_shot
from latentstream_ros.replay.shots import PoselessRecording, Shot

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".ppm", ".pgm")


class Folder(PoselessRecording):
    """The pictures come a second apart, in natural order, unless their names are Unix times."""

    def __init__(self, path: Path) -> None:
        super().__init__("a folder of pictures")
        entries = sorted(
            (each for each in path.iterdir() if not each.name.startswith(".")), key=natural_order
        )
        pictures = [each for each in entries if each.suffix.lower() in _SUFFIXES]
        if not pictures:
            raise InputError(
                f"{path} is no bag: it holds no .mcap, .db3 or .bag file, and no JPEG or PNG either"
            )
        self._pictures = sorted(zip(_times(pictures), pictures, strict=True))
        self.start = self._pictures[0][0]
        self.duration = self._pictures[-1][0] - self.start
        others = [each.name for each in entries if _may_be_other_footage(each)]
        if others:
            more = f" and {len(others) - 3} more" if len(others) > 3 else ""
            self.mark_partial(f"left out of the folder's pictures: {', '.join(others[:3])}{more}")

    def shots(self) -> Iterator[Shot]:
        for time, path in self._pictures:
            yield decoded_shot(self.cameras[0], time, functools.partial(_load, path, time))


def _times(pictures: Sequence[Path]) -> list[int]:
    """Data sets name pictures in seconds with a fraction, or in nanoseconds."""
    if all(re.fullmatch(r"1\d{9}\.\d+", each.stem) for each in pictures):
        return [int(Decimal(each.stem) * SECOND) for each in pictures]
    if all(re.fullmatch(r"1\d{18}", each.stem) for each in pictures):
        return [int(each.stem) for each in pictures]
    return [index * SECOND for index in range(len(pictures))]


def _may_be_other_footage(path: Path) -> bool:
    if path.suffix.lower() in _SUFFIXES:
        return False
    return path.is_dir() or (mimetypes.guess_type(path)[0] or "").startswith(("image/", "video/"))


def _load(path: Path, time: int) -> tuple[Pixels, int]:
    try:
        return decompress(path.read_bytes(), upright=True), time
    except OSError as error:
        raise BadImageError("unreadable file", f"{path.name}: {error.strerror}") from error
