"""Looking for written words. SigLIP says where to read first, and only OCR says what is there."""

from dataclasses import dataclass

import numpy as np

from latentstream_ros.memory.index import Floats, History
from latentstream_ros.messages import Box
from latentstream_ros.models.ocr import Line
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.stretches import AS_GOOD, LOOKALIKE, peaks, same_event
from latentstream_ros.query.seeing.writing import holds, nearly_holds

READ, NOT_READ = 4.0, -1.5
"""Log-odds of words that were read, and that were not. Small writing often goes unread."""
_ELSEWHERE = -6.0
_FRAMES_READ = 16
"""The most that one search reads anew. What earlier ones read is kept, so asking again goes on."""
_MOST_VIEWS = 256
_LEGIBLE = 0.8


@dataclass(frozen=True)
class WordsFound:
    log_odds: Floats
    boxes: dict[int, Box]
    """By frame id."""
    unread: int
    """How many views were left unread, if the words were in none of the others."""


def look_for_words(inquiry: Inquiry, history: History, words: str) -> WordsFound:
    target = inquiry.target(f'a sign that says "{words}"')
    hints = target.priors(history, inquiry.memory.regions, inquiry.calibration)
    log_odds, boxes = np.full(len(history), _ELSEWHERE), {}
    log_odds[hints.argmax()] = NOT_READ
    unread, read_anew, worth_reading = len(np.unique(history.events)), 0, -np.inf
    for at in peaks(history, hints, _MOST_VIEWS):
        read_anew += not inquiry.memory.has_read(int(history.ids[at]))
        if hints[at] < worth_reading or read_anew > _FRAMES_READ:
            break
        unread -= 1
        lines = inquiry.vlm.read(inquiry.frames(history[[at]])[0])
        if nearly_holds(" ".join(line.text for line in lines), words):
            log_odds[at] = 0
        if box := _box_of(words, lines):
            as_good = same_event(history, at) & (hints > hints[at] - AS_GOOD)
            log_odds[as_good] = READ - AS_GOOD
            log_odds[at], boxes[int(history.ids[at])] = READ, box
            worth_reading = max(worth_reading, hints[at] - LOOKALIKE / 2)
    return WordsFound(log_odds, boxes, 0 if boxes else max(unread, 0))


def _box_of(words: str, lines: list[Line]) -> Box | None:
    """The words may run over several lines."""
    lines = [line for line in lines if line.confidence >= _LEGIBLE]
    for length in range(1, len(words.split()) + 1):
        for start in range(len(lines) - length + 1):
            run = lines[start : start + length]
            if holds(" ".join(line.text for line in run), words):
                return Box.round([line.box for line in run])
    return None
