"""A robot's cameras, with their poses and depth. The camera node and replay both run one."""

import functools
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from latentstream_ros.camera.companions import Role, Source
from latentstream_ros.camera.keyframe import Keyframe, Pose
from latentstream_ros.camera.locator import Locator
from latentstream_ros.camera.optics import DepthImage, Optics
from latentstream_ros.camera.rigid import Rigid
from latentstream_ros.camera.sampler import Load, Sampler
from latentstream_ros.camera.transforms import Moment, TransformError
from latentstream_ros.camera.troubles import Troubles
from latentstream_ros.camera.viewpoint import Viewpoint
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError

POSE = ""
"""The part under which `Rig.troubles` holds those of the robot's pose. No camera has that name."""
_LONGEST_WAIT = SECOND * 3 // 10
"""The transforms and the depth for a picture often arrive just after it."""


@dataclass
class _Exposure:
    """What is known so far of a frame that a sampler has chosen."""

    camera: str
    moment: Moment
    deadline: int
    depth: DepthImage | None = None
    pose: Pose | None = None
    viewpoint: Viewpoint | None = None
    map_id: str = ""
    settled: bool = False


class Rig:
    """Times are on the timeline, except for `clock`, which is what the node's clock read then."""

    def __init__(
        self,
        config: CameraConfig,
        topics: Mapping[str, str],
        rotations: Mapping[str, int],
        warn: Callable[[str], object],
        tell: Callable[[str], object],
        catch_up: Callable[[], object] = lambda: None,
    ) -> None:
        """`topics` maps each camera to its topic.

        `warn` may be called for every frame, and `tell` is called once for each lasting trouble.
        `catch_up` should pass to `hear` any messages that are being left in a queue.
        """
        self.locator, self.troubles = Locator(config), Troubles(tell)
        self.optics = {camera: Optics(topic) for camera, topic in topics.items()}
        self.samplers = {
            camera: Sampler(
                camera, config, warn, rotations[camera], functools.partial(self._choose, camera)
            )
            for camera in topics
        }
        self.pose: Pose | None = None
        """The robot's, at the latest frame."""
        self._rotations, self._catch_up = rotations, catch_up
        self._expects_tf = False
        self._now = 0
        self._chosen: dict[str, _Exposure] = {}
        self._outgoing: deque[tuple[Keyframe, _Exposure]] = deque()

    @property
    def waiting(self) -> bool:
        """Whether a frame waits for other messages, so that `release` should be called soon."""
        return bool(self._unsettled())

    def use(self, sources: Sequence[Source]) -> None:
        """Says which topics there are, and so what a frame should wait for."""
        self._expects_tf = any(source.role == Role.TF for source in sources)
        for camera, optics in self.optics.items():
            optics.use([source for source in sources if source.camera == camera])

    def hear(self, source: Source, arrival: int, clock: int, message: Any) -> None:
        """Takes a message that is not a camera's picture."""
        if source.camera:
            self.optics[source.camera].add(source.role, arrival, message)
        elif source.role == Role.POSE:
            self.locator.poses.add(arrival, clock, message)
        else:
            try:
                self.locator.tree.add(arrival, message, static=source.role == Role.TF_STATIC)
            except TransformError as error:
                self.troubles.tell_once(str(error))

    def offer(self, camera: str, arrival: int, clock: int, load: Load) -> list[Keyframe]:
        """The keyframes to send, now that a frame has come."""
        self._flush_samplers(arrival)
        self._queue(self.samplers[camera].offer(arrival, clock, load))
        return self.release(arrival)

    def flush(self, now: int) -> list[Keyframe]:
        """The keyframes to send, including any that were held back for a sharper frame."""
        self._flush_samplers(now)
        return self.release(now)

    def release(self, now: int) -> list[Keyframe]:
        """The keyframes that have all their messages, or have waited long enough for them."""
        if unsettled := self._unsettled():
            self._catch_up()
        for exposure in unsettled:
            optics, moment = self.optics[exposure.camera], exposure.moment
            exposure.depth = optics.nearest_depth(moment, exposure.depth)
            if now >= exposure.deadline or not (
                optics.is_behind(moment)
                or self.locator.is_behind(moment, optics.frame, expects_tf=self._expects_tf)
            ):
                self._settle(exposure)
        ready = []
        while self._outgoing and self._outgoing[0][1].settled:
            ready.append(self._completed(*self._outgoing.popleft()))
        return ready

    def _flush_samplers(self, now: int) -> None:
        self._now = now
        for sampler in self.samplers.values():
            self._queue(sampler.flush(now))

    def _choose(self, camera: str, moment: Moment) -> None:
        self._chosen[camera] = _Exposure(camera, moment, self._now + _LONGEST_WAIT)

    def _queue(self, keyframe: Keyframe | None) -> None:
        if keyframe:
            self._outgoing.append((keyframe, self._chosen.pop(keyframe.id.camera)))

    def _unsettled(self) -> list[_Exposure]:
        exposures = [*(exposure for _, exposure in self._outgoing), *self._chosen.values()]
        return [exposure for exposure in exposures if not exposure.settled]

    def _settle(self, exposure: _Exposure) -> None:
        """Looks up the poses now, as a blurred frame may be held for longer than tf is kept."""
        exposure.settled, exposure.map_id = True, self.locator.map_id
        optics, moment = self.optics[exposure.camera], exposure.moment
        exposure.pose, trouble = self.locator.robot(moment, optics.frame)
        self.pose = exposure.pose
        self.troubles.report(POSE, trouble, moment.captured)
        if not exposure.pose or Role.INFO not in optics.topics:
            return
        try:
            intrinsics = optics.calibration().intrinsics
            pose = self.locator.camera(moment, optics.frame, exposure.pose)
            exposure.viewpoint = Viewpoint(*Rigid.of(pose), intrinsics)
        except InputError as error:
            trouble = f"{exposure.camera}: what it sees cannot be placed in the map: {error}"
            self.troubles.report(exposure.camera, trouble, moment.captured)

    def _completed(self, keyframe: Keyframe, exposure: _Exposure) -> Keyframe:
        camera, moment, viewpoint = exposure.camera, exposure.moment, exposure.viewpoint
        keyframe = replace(keyframe, pose=exposure.pose, map_id=exposure.map_id)
        if not (viewpoint and keyframe.jpeg):
            return keyframe
        optics, trouble = self.optics[camera], ""
        try:
            viewpoint = replace(viewpoint, depth=optics.grid(exposure.depth, moment, self.locator))
        except InputError as error:
            trouble = f"{camera}: the depth in {optics.topics[Role.DEPTH]} is not used: {error}"
        self.troubles.report(camera, trouble, moment.captured)
        return replace(keyframe, viewpoint=viewpoint.turned(self._rotations[camera]))
