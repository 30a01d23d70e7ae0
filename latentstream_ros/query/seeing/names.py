"""Names that people have given to places and things: learning them, and using them."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from latentstream_ros.language.phrases import bare
from latentstream_ros.memory.index import History
from latentstream_ros.memory.names import Name
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box, Spot
from latentstream_ros.query.freshness import current_frames
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.boxes import crop
from latentstream_ros.query.seeing.spots import is_navigable, mapped, spot_of

_MIDDLE = Box(0.25, 0.25, 0.75, 0.75)
_REACH = 3.0
"""A named place takes in what is this many metres from it, unless another is nearer."""
_UNCERTAINTY = 0.5


def learn(inquiry: Inquiry, name: str, kind: Literal["place", "thing"]) -> Frame:
    """A place is where the robot stands. A thing is what is in the middle of its view."""
    frame, description = current_frames(inquiry)[0], ""
    if kind == "thing":
        frame = replace(frame, box=_MIDDLE)
        if is_navigable(inquiry, frame.pose):
            frame = replace(frame, spot=spot_of([frame]))
        view = inquiry.look_closely(crop(frame.picture(), _MIDDLE), [frame])
        question = "What is the main object in this image? Name it in a few words."
        description = inquiry.vlm.say(view, question, share=0.25, aloud=False).strip(" .").lower()
        inquiry.vlm.first_token = None  # That was no part of the answer, which is still to come.
    position = frame.spot.position if frame.spot else None
    inquiry.memory.names.add(Name(name, kind, frame.id, frame.pose, position, description))
    return frame


def name_for(inquiry: Inquiry, phrase: str) -> Name | None:
    return next((n for n in inquiry.memory.names.all() if bare(n.name) == bare(phrase)), None)


def as_described(inquiry: Inquiry, thing: str) -> str:
    """The models know no "Bob's bag", but they know what it looked like when it was named."""
    name = name_for(inquiry, thing)
    return name.description if name and name.description else thing


def frame_of(inquiry: Inquiry, phrase: str) -> Frame | None:
    """The frame from which that name was learnt, with the spot that it names."""
    if not (name := name_for(inquiry, phrase)):
        return None
    frame = inquiry.memory.frame(name.frame_id)
    if not (name.pose and is_navigable(inquiry, name.pose)):
        return frame
    if name.kind == "place":
        return replace(frame, spot=Spot(name.pose.position, _UNCERTAINTY, 0))
    spot = Spot(name.position, _UNCERTAINTY, 0) if name.position else None
    return replace(frame, box=_MIDDLE, spot=spot)


def frames_at(inquiry: Inquiry, name: Name) -> History:
    """Those of the inquiry's frames that were taken there: by pose, or else by their look."""
    places = _mapped_places(inquiry)
    if name.name not in places:
        vector = inquiry.among([inquiry.memory.frame(name.frame_id)]).vectors()[0]
        alike = inquiry.history.cosines(vector) > inquiry.calibration.likeness.same_view
        return inquiry.history[alike]
    history = mapped(inquiry, inquiry.history)
    metres = {each: np.hypot(*(history.places - point).T) for each, point in places.items()}
    return history[metres[name.name] <= np.min(list(metres.values()), 0).clip(max=_REACH)]


def place_of(inquiry: Inquiry, frame: Frame) -> str:
    """The named place that the frame's thing is in, or else that it was taken in, if any."""
    if not (frame.pose and is_navigable(inquiry, frame.pose)):
        return ""
    point = (frame.spot or frame.pose).position[:2]
    metres = {name: math.dist(point, each) for name, each in _mapped_places(inquiry).items()}
    near = [name for name in metres if metres[name] <= _REACH]
    return min(near, key=metres.__getitem__, default="")


def _mapped_places(inquiry: Inquiry) -> dict[str, tuple[float, ...]]:
    return {
        name.name: name.pose.position[:2]
        for name in inquiry.memory.names.all()
        if name.kind == "place" and name.pose and is_navigable(inquiry, name.pose)
    }
