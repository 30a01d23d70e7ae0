"""What a sign, a label or a poster says. Only OCR answers, so no word is made up."""

import itertools
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from latentstream_ros.language.reading import Reading
from latentstream_ros.language.writing import bearer_of, holds
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box, Status, UnansweredError
from latentstream_ros.models.ocr import Line
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.looking import at_end, require_seen
from latentstream_ros.query.recall.replies import yes_or_no
from latentstream_ros.query.seeing.boxes import close_up_of, crop, within
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.stretches import LOOKALIKE, peaks
from latentstream_ros.query.seeing.words import NOT_READ, READ
from latentstream_ros.query.sight import current_frames

_SURE = 0.9
"""The least confidence of OCR at which a line is quoted."""
_MOST_LINES = 8
_SURROUNDINGS = 1.5


def read_out(inquiry: Inquiry, reading: Reading, claim: str = "") -> Finding:
    """With a `claim`, whether it says that."""
    for frame in _frames_to_read(inquiry, reading):
        if lines := _lines_on(inquiry, frame):
            frame = replace(frame, box=Box.round([line.box for line in lines]))
            return _reply(inquiry, reading, frame, lines, claim)
    raise UnansweredError(Status.UNSURE, "no writing could be made out")


def _frames_to_read(inquiry: Inquiry, reading: Reading) -> list[Frame]:
    """The likeliest first. A frame's box, if it has one, is what bears the writing."""
    history, most = inquiry.history, inquiry.config.query.frames
    if inquiry.scope == "now":
        history = history[np.isin(history.ids, [each.id for each in current_frames(inquiry)])]
    if bearer := bearer_of(reading.subjects.whole):
        search = Search(inquiry, bearer, history)
        if inquiry.scope == "now" and search.best.log_odds < 0 and not inquiry.request.scope:
            inquiry.scope, search = "past", Search(inquiry, bearer)
        require_seen(inquiry, bearer, search.best)
        if reading.end:
            return [at_end(inquiry, search, reading.end).frame]
        return [each.frame for each in itertools.islice(search.sightings("best"), most)]
    search = Search(inquiry, "a sign with writing on it", history)
    places = peaks(history, search.priors, most)
    places = places[search.priors[places] > search.priors.max() - LOOKALIKE]
    if reading.end:
        places = np.sort(places)[:: -1 if reading.end == "last" else 1]
    return inquiry.frames(history[places])


def _lines_on(inquiry: Inquiry, frame: Frame) -> list[Line]:
    """The largest legible lines. A close-up has a second try at small ones."""
    picture = frame.picture()
    place = close_up_of(frame.box, picture.size, _SURROUNDINGS) if frame.box else Box(0, 0, 1, 1)
    lines = [line for line in inquiry.read(frame) if _is_legible(line) and place.meets(line.box)]
    if not lines and frame.box:
        closer = filter(_is_legible, inquiry.models.ocr.read(crop(picture, place)))
        lines = [replace(line, box=within(line.box, place)) for line in closer]
    largest = sorted(lines, key=lambda line: line.box.top - line.box.bottom)[:_MOST_LINES]
    return [line for line in lines if line in largest]


def _is_legible(line: Line) -> bool:
    """A lone character is as often a bolt or a window."""
    return line.confidence >= _SURE and sum(map(str.isalnum, line.text)) > 1


def _reply(
    inquiry: Inquiry, reading: Reading, frame: Frame, lines: list[Line], claim: str
) -> Finding:
    writing = " ".join(line.text for line in lines)
    sureness = min(float(expit(READ)), *(line.confidence for line in lines))
    if claim:
        odds = float(logit(sureness)) if holds(writing, claim) else NOT_READ
        return yes_or_no(inquiry, reading, odds, [frame], f'it says "{writing}"')
    if not (choices := inquiry.request.choices):
        return Finding(f'It says "{writing}".', [frame], probability=sureness)
    # Of "EXIT" and "FIRE EXIT", the longer is meant if both are there.
    lengths = np.array([len(choice) * holds(writing, choice) for choice in choices])
    if not lengths.any():
        raise UnansweredError(Status.UNSURE, f'it says "{writing}", which is none of the choices')
    return inquiry.pick(READ * (lengths == lengths.max()), [frame])
