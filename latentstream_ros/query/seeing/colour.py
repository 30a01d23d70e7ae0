"""A grey camera has no opinion on colour."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.vocabulary import turns_on_colour

_CODEC_NOISE = 4
"""Levels by which compression can part the channels of a grey pixel."""
_SAMPLES = 3


def is_grey(frame: Frame) -> bool:
    return bool(np.ptp(np.asarray(frame.picture().reduce(4)), axis=2).max() <= _CODEC_NOISE)


def in_colour(inquiry: Inquiry) -> Inquiry:
    """Leaves the grey cameras out of a question that turns on colour."""
    if not _needs_colour(inquiry):
        return inquiry
    history = inquiry.history
    coloured = np.zeros(len(history), bool)
    for camera in np.unique(history.rows["camera"]):
        own = np.flatnonzero(history.rows["camera"] == camera)
        spread = own[np.linspace(len(own) - 1, 0, _SAMPLES).astype(int)]
        coloured[own] = not all(map(is_grey, inquiry.frames(history[spread])))
    if not coloured.any():
        raise _no_colour()
    return replace(inquiry, history=history[coloured])


def require_colour(inquiry: Inquiry, evidence: Sequence[Frame]) -> None:
    """A camera that has colour by day may turn grey at night."""
    if evidence and _needs_colour(inquiry) and is_grey(evidence[0]):
        raise _no_colour()


def _needs_colour(inquiry: Inquiry) -> bool:
    request = inquiry.request
    if request.choices and not inquiry.may_decline:
        return False
    among_colours = len(request.choices) > 0 and all(map(turns_on_colour, request.choices))
    wording = (
        (*plan.things, plan.without, plan.text) if (plan := inquiry.plan) else (request.question,)
    )
    return among_colours or any(map(turns_on_colour, wording))


def _no_colour() -> UnansweredError:
    return UnansweredError(Status.UNSURE, "a grey picture shows no colour")
