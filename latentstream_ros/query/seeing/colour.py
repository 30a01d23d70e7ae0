"""A grey camera has no opinion on colour."""

from collections.abc import Sequence

import numpy as np

from latentstream_ros.language.colours import turns_on_colour
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry

_CODEC_NOISE = 4
"""Levels by which compression can part the channels of a grey pixel."""
_SAMPLES = 3


def is_grey(frame: Frame) -> bool:
    return bool(np.ptp(np.asarray(frame.picture().reduce(4)), axis=2).max() <= _CODEC_NOISE)


def keep_to_colour(inquiry: Inquiry) -> None:
    """Leaves the grey cameras out of a question that turns on colour."""
    if not _needs_colour(inquiry):
        return
    history = inquiry.history
    in_colour = np.zeros(len(history), bool)
    for camera in np.unique(history.rows["camera"]):
        own = np.flatnonzero(history.rows["camera"] == camera)
        spread = own[np.linspace(len(own) - 1, 0, _SAMPLES).astype(int)]
        in_colour[own] = not all(map(is_grey, inquiry.frames(history[spread])))
    if not in_colour.any():
        raise _no_colour()
    inquiry.history = history[in_colour]


def require_colour(inquiry: Inquiry, evidence: Sequence[Frame]) -> None:
    """A camera that has colour by day may turn grey at night."""
    if evidence and _needs_colour(inquiry) and is_grey(evidence[0]):
        raise _no_colour()


def _needs_colour(inquiry: Inquiry) -> bool:
    request = inquiry.request
    if request.choices and not inquiry.may_decline:
        return False
    among_colours = len(request.choices) > 0 and all(map(turns_on_colour, request.choices))
    return among_colours or turns_on_colour(request.question)


def _no_colour() -> UnansweredError:
    return UnansweredError(Status.UNSURE, "a grey picture shows no colour")
