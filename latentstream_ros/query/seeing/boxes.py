"""Where a thing is in a picture, and the close-up that shows it."""

import numpy as np
from PIL.Image import Image

from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Box
from latentstream_ros.models.regions import Regions

_NEARLY_BEST = 0.7
"""How far from the median region to the best one a region must score, to be part of the thing."""
_TOUCHING = 0.02
_SURROUNDINGS = 1.6
_CLOSE_ENOUGH = 0.5
_LEAST_SIDE = 0.35
"""Of a close-up, as a share of the picture's longer side. A tighter one loses the context."""


def box_round_best(regions: Regions, cosines: Floats) -> Box:
    """Round the best region, and those that join it and score nearly as well."""
    boxes, usual = regions["box"] / 255, np.median(cosines)
    good = cosines >= usual + _NEARLY_BEST * (cosines.max() - usual)
    box = boxes[cosines.argmax()]
    for _ in range(good.sum() - 1):
        near = (boxes[:, :2] <= box[2:] + _TOUCHING) & (boxes[:, 2:] >= box[:2] - _TOUCHING)
        joined = boxes[good & near.all(1)]
        box = np.concatenate([joined[:, :2].min(0), joined[:, 2:].max(0)])
    return Box(*box.tolist())


def close_up_of(box: Box, size: tuple[int, int], margin: float = 0) -> Box:
    """A square of a picture of that size, round the box and at least `margin` times as large."""
    low, high, pixels = np.array(box[:2]), np.array(box[2:]), np.array(size)
    side = max(margin * ((high - low) * pixels).max(), _LEAST_SIDE * pixels.max())
    shape = np.minimum(side / pixels, 1)
    corner = np.clip((low + high - shape) / 2, 0, 1 - shape)
    return Box(*corner.tolist(), *(corner + shape).tolist())


def surroundings_of(box: Box, size: tuple[int, int]) -> Box:
    return close_up_of(box, size, _SURROUNDINGS)


def close_up_round(frame: Frame) -> Image | None:
    """The frame's thing with its surroundings, unless that is most of the frame anyway."""
    if not frame.box:
        return None
    picture = frame.picture()
    place = surroundings_of(frame.box, picture.size)
    return crop(picture, place) if place.area < _CLOSE_ENOUGH else None


def crop(picture: Image, box: Box) -> Image:
    return picture.crop(box.in_pixels(picture.size))


def within(box: Box, place: Box) -> Box:
    """A box in a close-up, as a box in the picture of which that shows `place`."""
    corner, shape = np.tile(place[:2], 2), np.tile(np.subtract(place[2:], place[:2]), 2)
    return Box(*(corner + shape * box).tolist())
