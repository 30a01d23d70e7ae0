"""What a question sees of the memory."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from latentstream_ros.memory.backlog import Backlog
from latentstream_ros.memory.hsm import Bank
from latentstream_ros.memory.index import History
from latentstream_ros.memory.spans import Times

_NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class CameraState:
    newest: int
    """The time of its newest frame."""
    dark: bool
    newest_indexed: int | None


@dataclass(frozen=True)
class Snapshot:
    """The memory at `now`. It never changes."""

    now: int
    history: History
    bank: Bank
    cameras: Mapping[str, CameraState]
    backlog: Backlog
    undelivered: Mapping[str, Times]
    """For each camera, the likely times of the frames that its node still holds."""

    @property
    def latest(self) -> int:
        """No frame is later. Under a clock that stands still, some are a trifle after `now`."""
        return max([self.now, *(state.newest for state in self.cameras.values())])

    def cameras_named(self, name: str) -> dict[str, CameraState]:
        """That one or, if the name is empty, all."""
        return {camera: state for camera, state in self.cameras.items() if name in ("", camera)}

    def waiting(self, name: str) -> dict[str, Times]:
        """For that camera or all, the times of frames not searchable yet, wherever they are."""
        return {
            camera: np.concatenate(
                [self.backlog.times(camera), self.undelivered.get(camera, _NONE)]
            )
            for camera in self.cameras.keys() | self.undelivered.keys()
            if name in ("", camera)
        }
