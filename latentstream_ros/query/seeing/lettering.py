"""Reading out what is written on a thing."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box
from latentstream_ros.models.ocr import Line
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.boxes import close_up_of, crop, within
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.stretches import LOOKALIKE, peaks
from latentstream_ros.query.seeing.words import READ

_SURE = 0.9
"""The least confidence of OCR at which a line is quoted."""
_MOST_LINES = 8
_SURROUNDINGS = 1.5


@dataclass(frozen=True)
class Lettering:
    words: str
    frame: Frame
    """With its box round the words."""
    log_odds: float


def likely_frames(inquiry: Inquiry, end: str) -> list[Frame]:
    """Those that look as if they bear writing: the likeliest, the `first` or the `last` first."""
    history, priors = inquiry.history, Search(inquiry, "a sign with writing on it").priors
    places = peaks(history, priors, inquiry.config.query.frames)
    places = places[priors[places] > priors.max() - LOOKALIKE]
    if end:
        places = np.sort(places)[:: -1 if end == "last" else 1]
    return inquiry.frames(history[places])


def on(inquiry: Inquiry, frame: Frame) -> Lettering | None:
    """The largest legible lines in and round its box. A close-up has a second try at small ones."""
    picture = frame.picture()
    place = close_up_of(frame.box, picture.size, _SURROUNDINGS) if frame.box else Box(0, 0, 1, 1)
    lines = [
        line for line in inquiry.vlm.read(frame) if _is_legible(line) and place.meets(line.box)
    ]
    if not lines and frame.box:
        closer = filter(_is_legible, inquiry.models.ocr.read(crop(picture, place)))
        lines = [replace(line, box=within(line.box, place)) for line in closer]
    if not lines:
        return None
    largest = sorted(lines, key=lambda line: line.box.top - line.box.bottom)[:_MOST_LINES]
    lines = [line for line in lines if line in largest]
    return Lettering(
        " ".join(line.text for line in lines),
        replace(frame, box=Box.round([line.box for line in lines])),
        min(READ, *(float(logit(line.confidence)) for line in lines)),
    )


def _is_legible(line: Line) -> bool:
    """A lone character is as often a bolt or a window."""
    return line.confidence >= _SURE and sum(map(str.isalnum, line.text)) > 1
