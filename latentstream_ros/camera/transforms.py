"""The tree of frames that tf describes. tf2 needs ROS, and a bag must be read without it."""

import bisect
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from latentstream_ros.camera.decode import stamp_of
from latentstream_ros.camera.rigid import CLOSE, Matrix, Rigid, between
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError

TF_TYPE = "tf2_msgs/msg/TFMessage"

_SAMPLES = 512
_LEAST_STEP = SECOND // 50
_HELD = SECOND
_CORRECTION_HELD = 10 * SECOND
"""A localiser's correction of the odometry changes slowly, and some publish it seldom."""
_SAME_CLOCK = 5 * SECOND
_ABANDONED = 60 * SECOND


class TransformError(InputError):
    """tf cannot say where a frame was."""


class Moment(NamedTuple):
    """When a picture was taken: by its stamp, which is 0 if it is unusable, and on the timeline."""

    stamp: int
    captured: int

    def on_clock(self, lead: int) -> int:
        """By the clock of a publisher whose stamps are `lead` ahead of the timeline."""
        guess = self.captured + lead
        return self.stamp if self.stamp and abs(self.stamp - guess) < _SAME_CLOCK else guess


def frame_name(name: str) -> str:
    """ROS 1 allowed a leading slash."""
    return name.lstrip("/")


def is_odometry(frame: str) -> bool:
    return "odom" in frame.rpartition("/")[2]


@dataclass
class _Link:
    """A frame's recent poses within its parent, by their stamps."""

    child: str
    parent: str
    static: bool
    samples: deque[tuple[int, Rigid]]
    heard: int = 0
    lead: int = 0

    def add(self, arrival: int, stamp: int, pose: Rigid) -> None:
        samples = self.samples
        # A stamp that is well behind the newest means that the clock began again.
        if samples and (self.static or stamp < samples[-1][0] - CLOSE):
            samples.clear()
        if samples and stamp < samples[-1][0]:
            return
        crowded = len(samples) > 1 and samples[-1][0] - samples[-2][0] < _LEAST_STEP
        if crowded or (samples and stamp == samples[-1][0]):
            samples.pop()
        samples.append((stamp, pose))
        self.heard, self.lead = arrival, stamp - arrival

    def is_behind(self, moment: Moment) -> bool:
        """Whether a sample that is needed for that moment is likely to be on its way."""
        if self.static or is_odometry(self.child):
            return False
        return 0 < moment.on_clock(self.lead) - self.samples[-1][0] <= CLOSE

    def at(self, moment: Moment) -> Rigid:
        if self.static:
            return self.samples[0][1]
        time, correction = moment.on_clock(self.lead), is_odometry(self.child)
        after = bisect.bisect_right(self.samples, time, key=lambda sample: sample[0])
        start, first = self.samples[max(after - 1, 0)]
        end, second = self.samples[min(after, len(self.samples) - 1)]
        # A correction moves in steps, and the robot was never between two of them.
        if start < end <= start + CLOSE and not correction:
            return between(first, second, time - start, end - start)
        for stamp, pose in ((start, first), (end, second)):
            if abs(time - stamp) <= (_CORRECTION_HELD if correction else _HELD):
                return pose
        raise TransformError(f"tf from {self.parent} to {self.child} has stopped")


class TransformTree:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        self.first_heard: int | None = None
        """When the first transform that is not static came."""

    @property
    def frames(self) -> set[str]:
        return {*self._links, *(link.parent for link in self._links.values())}

    def add(self, arrival: int, message: Any, *, static: bool) -> None:
        """Takes the sound transforms of a `TFMessage`, and then raises if it has any other."""
        fault = ""
        for each in message.transforms:
            parent, child = frame_name(each.header.frame_id), frame_name(each.child_frame_id)
            shift, turn = each.transform.translation, each.transform.rotation
            pose = Rigid((shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w))
            if not (parent and child) or parent == child:
                fault = f"tf from {parent!r} to {child!r} is ignored: it needs two frames"
            elif not pose.is_sound:
                fault = f"tf from {parent} to {child} is ignored: it has a NaN, or no rotation"
            else:
                # A transform without a stamp can only be meant for all time.
                stamp = stamp_of(each)
                self._link(child, parent, static or not stamp, arrival).add(arrival, stamp, pose)
        if not static and self.first_heard is None:
            self.first_heard = arrival
        if fault:
            raise TransformError(fault)

    def lineage(self, frame: str) -> list[str]:
        """The frame, its parent, and so on up to the root."""
        frames = [frame]
        while link := self._links.get(frames[-1]):
            if link.parent in frames:
                raise TransformError(f"tf has a loop: {' -> '.join([link.parent, *frames[::-1]])}")
            frames.append(link.parent)
        return frames

    def connects(self, outer: str, inner: str) -> bool:
        return self.lineage(outer)[-1] == self.lineage(inner)[-1]

    def moves(self, outer: str, inner: str) -> bool:
        return any(not link.static for side in self._path(outer, inner) for link in side)

    def is_behind(self, outer: str, inner: str, moment: Moment) -> bool:
        """Whether `lookup` would do better after a short wait."""
        return any(link.is_behind(moment) for side in self._path(outer, inner) for link in side)

    def lookup(self, outer: str, inner: str, moment: Moment) -> Matrix:
        """The pose of the frame `inner` within `outer`."""
        poses = []
        for side in self._path(outer, inner):
            pose = np.eye(4)
            for link in side:
                pose = link.at(moment).matrix() @ pose
            poses.append(pose)
        return np.asarray(np.linalg.inv(poses[0]) @ poses[1], np.float64)

    def _path(self, outer: str, inner: str) -> list[list[_Link]]:
        """For each of the two, the links that lead up to the nearest frame above both."""
        if not self.connects(outer, inner):
            raise TransformError(f"tf does not connect {inner} to {outer}")
        lineages = self.lineage(outer), self.lineage(inner)
        shared = set(lineages[0]) & set(lineages[1])
        return [[self._links[each] for each in own if each not in shared] for own in lineages]

    def _link(self, child: str, parent: str, static: bool, now: int) -> _Link:
        link = self._links.get(child)
        if not link:
            # A detector may make up a new frame for everything that it sees.
            self._links = {
                name: each
                for name, each in self._links.items()
                if each.static or now - each.heard < _ABANDONED
            }
        if not link or link.parent != parent or link.static != static:
            link = self._links[child] = _Link(child, parent, static, deque(maxlen=_SAMPLES))
        return link
