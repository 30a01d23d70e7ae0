"""What every kind of recording gives: pictures, and the messages that go with them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from latentstream_ros.camera.companions import Source
from latentstream_ros.camera.sampler import Load
from latentstream_ros.config import CameraConfig
from latentstream_ros.replay.record import Record


@dataclass(frozen=True)
class Shot:
    """One image, not yet decoded."""

    camera: str
    time: int
    """When it was recorded, in nanoseconds on the recording's clock."""
    load: Load
    message: Callable[[], tuple[str, bytes]]
    """Its ROS 2 type and serialised message."""


@dataclass(frozen=True)
class Reading:
    """One message of a pose, tf, calibration or depth topic."""

    source: Source
    time: int
    record: Record


class Recording(Protocol):
    start: int
    duration: int
    cameras: list[str]
    notes: list[str]
    """What was left out or could not be read. It may grow while the recording is read."""

    @property
    def partial(self) -> bool:
        """Whether frames are known to be missing."""

    def mark_partial(self, note: str) -> None: ...

    def shots(self) -> Iterator[Shot]: ...

    def sources(self, config: CameraConfig) -> list[Source]:
        """The topics that go with the cameras."""

    def read(self, sources: Sequence[Source]) -> Iterator[Shot | Reading]:
        """The shots and those topics' messages, in order of time."""


class PoselessRecording(ABC):
    """What videos and folders of pictures share."""

    def __init__(self, kind: str) -> None:
        self.start = self.duration = 0
        self.cameras = ["/image"]
        self.notes: list[str] = []
        self.partial = False
        self._kind = kind

    def mark_partial(self, note: str) -> None:
        self.partial = True
        self.notes.append(note)

    @abstractmethod
    def shots(self) -> Iterator[Shot]: ...

    def sources(self, config: CameraConfig) -> list[Source]:
        if topic := config.pose_topic:
            self.notes.append(f"{self._kind} has no {topic}, so its frames have no pose")
        return []

    def read(self, sources: Sequence[Source]) -> Iterator[Shot]:
        return self.shots()
