"""What the memory has heard from each camera: its newest frame, and those still to come."""

from collections import defaultdict

import numpy as np

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND
from latentstream_ros.memory.arrival import Arrivals
from latentstream_ros.memory.backlog import Backlog
from latentstream_ros.memory.index import FrameIndex, History
from latentstream_ros.memory.snapshot import CameraState
from latentstream_ros.memory.spans import Times
from latentstream_ros.memory.undelivered import Undelivered

_OLDEST = 10 * 365 * 86400 * SECOND


class Cameras:
    """Used by one thread at a time. Times, ages and the sampling period are in nanoseconds."""

    def __init__(self, period: int) -> None:
        self._arrivals: dict[str, Arrivals] = defaultdict(Arrivals)
        self._undelivered: dict[str, Undelivered] = defaultdict(lambda: Undelivered(period))

    def expect(self, keyframe: Keyframe, age: int, now: int) -> None:
        self._undelivered[keyframe.id.camera].hear(keyframe, _plausible(age), now)

    def deliver(self, keyframe: Keyframe, age: int, now: int) -> int:
        """Counts the keyframe as arrived, and returns its memory time."""
        camera = keyframe.id.camera
        self._undelivered[camera].deliver(keyframe)
        return max(self._arrivals[camera].place(keyframe, _plausible(age), now), now - _OLDEST)

    def newest(self, camera: str) -> int | None:
        return self._arrivals[camera].newest

    def states(self, index: FrameIndex) -> dict[str, CameraState]:
        return {
            name: CameraState(arrivals.newest, arrivals.dark, index.newest(name))
            for name, arrivals in self._arrivals.items()
            if arrivals.newest is not None
        }

    def undelivered(self, now: int) -> dict[str, Times]:
        return {name: each.times(now) for name, each in self._undelivered.items()}

    def resynchronise(self) -> None:
        for arrivals in self._arrivals.values():
            arrivals.resynchronise()

    def recall_newest(self, history: History, backlog: Backlog) -> None:
        """Takes each camera's newest time from the saved frames."""
        for camera in dict.fromkeys([*history.cameras, *backlog.tracks]):
            times = np.concatenate([history.times_of(camera), backlog.times(camera)])
            if len(times):
                self._arrivals[camera].recall(int(times.max()))


def _plausible(age: int) -> int:
    """No frame comes from the future, and one bad message must not push times out of 64 bits."""
    return min(max(age, 0), _OLDEST)
