"""What a thing is near. A small VLM makes that up, so SigLIP picks it from a list of fixtures."""

from weakref import WeakKeyDictionary

import numpy as np

from latentstream_ros.language.phrases import bare, normalise
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box
from latentstream_ros.models import regions as region
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.boxes import surroundings_of

_FIXTURES = (
    "a sofa, a chair, a table, a desk, a kitchen counter, a shelf, a cabinet, a bed, a window, "
    "a door, a radiator, a potted plant, a sink, a fridge, a stove, a television, a pillar, "
    "a staircase, an elevator, a fireplace, a whiteboard, a bathtub, a mirror"
)
FIXTURES = _FIXTURES.split(", ")
_CLEAR = 3.0
"""The log-odds from which a fixture is named. Among so many, some always score fairly well."""
_MOST = 2
_REACH = 1.0
"""Metres beyond the thing itself."""
_queries: WeakKeyDictionary[Siglip, Floats] = WeakKeyDictionary()


def near(inquiry: Inquiry, frame: Frame, thing: str) -> list[str]:
    """The fixtures that clearly show round the frame's box, the clearest first."""
    regions, encoder = inquiry.memory.regions.get(frame.id), inquiry.encoder
    if regions is None or not frame.box:
        return []
    if encoder not in _queries:
        _queries[encoder] = encoder.query_for(FIXTURES).numpy()
    close = regions[_are_close(frame, [region.box_of(each) for each in regions])]
    wholes = _queries[encoder] @ inquiry.among([frame]).vectors()[0].numpy()
    best = [
        region.cosines(close, query, whole).max(initial=-1)
        for query, whole in zip(_queries[encoder], wholes, strict=True)
    ]
    evidence = {"picture": wholes, "region": np.array(best), "broad": False}
    odds = inquiry.calibration.fits["regions"](evidence)
    noun = bare(normalise(thing).rpartition(" ")[2])
    clear = (FIXTURES[at] for at in np.argsort(-odds) if odds[at] >= _CLEAR)
    return [fixture for fixture in clear if not fixture.endswith(f" {noun}")][:_MOST]


def _are_close(frame: Frame, boxes: list[Box]) -> list[bool]:
    """In the picture and, as far as depth tells, in the room too."""
    assert frame.box
    place, apart = surroundings_of(frame.box, frame.picture().size), np.zeros(len(boxes))
    if frame.spot and frame.viewpoint:
        points = frame.viewpoint.points(np.reshape(boxes, (-1, 2, 2)).mean(1))
        apart = np.linalg.norm(points - frame.spot.position, axis=1) - frame.spot.radius
    return [box.meets(place) and not far for box, far in zip(boxes, apart > _REACH, strict=True)]
