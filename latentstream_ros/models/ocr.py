"""Reading the writing in a picture. A VLM makes up words that it cannot make out; this does not."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PIL.Image import Image

from latentstream_ros.messages import Box

_LONGEST_SIDE = 960


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    confidence: float


class Ocr:
    """Its models come with the library, and are loaded when there is first something to read."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def read(self, picture: Image) -> list[Line]:
        """From top to bottom."""
        scale = _LONGEST_SIDE / max(picture.size)
        picture = picture.resize([max(32, round(scale * side)) for side in picture.size])
        with self._lock:
            found = self._engine(picture)
        if not getattr(found, "txts", None):
            return []
        lines = []
        for text, corners, confidence in zip(found.txts, found.boxes, found.scores, strict=True):
            shares = np.clip(corners / picture.size, 0, 1)
            box = Box(*shares.min(0).tolist(), *shares.max(0).tolist())
            lines.append(Line(text.strip(), box, float(confidence)))
        return lines

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        # Frames are upright already, and the check for upside-down lines turns some good ones over.
        return RapidOCR(
            params={"Global.log_level": "error", "Global.use_cls": False, "Det.limit_side_len": 32}
        )
