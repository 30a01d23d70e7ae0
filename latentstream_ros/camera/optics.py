"""One camera's calibration and depth, and the viewpoints that they give its pictures."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from latentstream_ros.camera.calibration import Calibration
from latentstream_ros.camera.companions import Role, Source, is_aligned, is_rectified
from latentstream_ros.camera.decode import stamp_of
from latentstream_ros.camera.depth import coarse_grid, decode_depth
from latentstream_ros.camera.locator import Locator
from latentstream_ros.camera.rigid import CLOSE, Matrix
from latentstream_ros.camera.transforms import Moment, TransformError, frame_name
from latentstream_ros.camera.viewpoint import Grid, Intrinsics
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError

DEPTHS_KEPT = 8
"""Depth images wait, still encoded, for a colour picture that is slower to arrive."""
_SAME_MOMENT = SECOND // 50
_MOST_APART = SECOND * 15 // 100


@dataclass(frozen=True)
class DepthImage:
    arrival: int
    message: Any

    def lead_over(self, moment: Moment) -> int:
        """How much later than that moment it was taken."""
        stamp = stamp_of(self.message)
        if not stamp:
            return self.arrival - moment.captured
        return stamp - moment.on_clock(stamp - self.arrival)


class Optics:
    def __init__(self, image_topic: str) -> None:
        self.topics: dict[Role, str] = {}
        self._image_topic = image_topic
        self._infos: dict[Role, Any] = {}
        self._depths: deque[DepthImage] = deque(maxlen=DEPTHS_KEPT)

    @property
    def frame(self) -> str:
        """The camera's frame in tf. It is empty until its calibration has come."""
        info = self._infos.get(Role.INFO)
        return frame_name(info.header.frame_id) if info else ""

    def use(self, sources: list[Source]) -> None:
        """What came from a topic that is no longer used is dropped."""
        topics = {source.role: source.topic for source in sources}
        for role in self.topics:
            if topics.get(role) != self.topics[role]:
                self._infos.pop(role, None)
                self._depths.clear()
        self.topics = topics

    def add(self, role: Role, arrival: int, message: Any) -> None:
        if role == Role.DEPTH:
            self._depths.append(DepthImage(arrival, message))
        else:
            self._infos[role] = message

    def calibration(self) -> Calibration:
        if Role.INFO not in self._infos:
            raise InputError(f"{self.topics[Role.INFO]} is silent")
        if not self.frame:
            raise InputError(f"{self.topics[Role.INFO]} has no frame_id")
        return Calibration.of(self._infos[Role.INFO], rectified=is_rectified(self._image_topic))

    def is_behind(self, moment: Moment) -> bool:
        """Whether a message for that moment is likely to be on its way."""
        if self.topics.keys() - {Role.DEPTH} - self._infos.keys():
            return True
        if Role.DEPTH not in self.topics:
            return False
        return not self._depths or -CLOSE < self._depths[-1].lead_over(moment) < -_SAME_MOMENT

    def nearest_depth(self, moment: Moment, rival: DepthImage | None) -> DepthImage | None:
        """Of the latest depth images and `rival`, the one for that moment, if any is."""
        images = [*reversed(self._depths), *([rival] if rival else [])]
        near = [each for each in images if abs(each.lead_over(moment)) <= _MOST_APART]
        return min(near, key=lambda each: abs(each.lead_over(moment)), default=None)

    def grid(self, image: DepthImage | None, moment: Moment, locator: Locator) -> Grid | None:
        """That depth image as the colour camera would have seen it."""
        if Role.DEPTH not in self.topics:
            return None
        if image is None:
            raise InputError("it has no image near the picture's stamp")
        colour = self.calibration()
        own, mount = self._depth_camera(image, colour, moment, locator)
        return coarse_grid(decode_depth(image.message), own, mount, colour)

    def _depth_camera(
        self, image: DepthImage, colour: Calibration, moment: Moment, locator: Locator
    ) -> tuple[Intrinsics, Matrix]:
        """Its intrinsics, and its pose in the colour camera's optical frame."""
        frame, topic = frame_name(image.message.header.frame_id), self.topics[Role.DEPTH]
        aligned = frame in ("", colour.frame)
        if info := self._infos.get(Role.DEPTH_INFO):
            shared = self.topics[Role.DEPTH_INFO] == self.topics[Role.INFO]
            own = colour if shared else Calibration.of(info, rectified=is_rectified(topic))
        elif aligned or is_aligned(topic):
            own, aligned = colour, True
        else:
            raise InputError("it is not aligned with the picture, and has no camera_info beside it")
        if aligned:
            return own.intrinsics, np.eye(4)
        try:
            mount = locator.optical(colour.frame, frame, moment)
            own_frame = locator.optical(colour.frame, colour.frame, moment)
        except TransformError:
            if is_aligned(topic):
                return own.intrinsics, np.eye(4)
            raise
        return own.intrinsics, own_frame.T @ mount
