"""Bags, video files and folders of pictures, as one kind of thing: frames in order of arrival."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.rig import Rig
from latentstream_ros.camera.rotation import rotations
from latentstream_ros.camera.sampler import TOO_DARK, Load
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.replay.filenames import storage_of

_OUT_OF_ORDER = 5 * SECOND
_PAST_THE_END = 5 * SECOND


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
class Fix:
    """One message of the pose topic."""

    time: int
    message: Any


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

    def with_poses(self, topic: str) -> Iterator[Shot | Fix]: ...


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

    def with_poses(self, topic: str) -> Iterator[Shot]:
        self.notes.append(f"{self._kind} has no {topic}, so its frames have no pose")
        return self.shots()


def open_recording(path: Path, topics: Sequence[str] = ()) -> Recording:
    """`topics` picks cameras; by default, every colour or grey camera is read, once."""
    if not path.exists():
        raise InputError(f"there is no recording {path}")
    files = path.iterdir() if path.is_dir() else [path]
    if any(file.name == "metadata.yaml" or storage_of(file) for file in files):
        from latentstream_ros.replay.bag import Bag

        return Bag(path, topics)
    if path.is_dir():
        from latentstream_ros.replay.folder import Folder

        return Folder(path)
    from latentstream_ros.replay.video import Video

    return Video(path, topics)


def check_time(recording: Recording, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds * SECOND <= recording.duration + _PAST_THE_END:
        raise InputError(
            f"the time {seconds:g} s is outside the recording, "
            f"which lasts {recording.duration / SECOND:.1f} s"
        )


def sample(
    recording: Recording, config: CameraConfig, warn: Callable[[str], Any] = lambda _: None
) -> Iterator[tuple[int, Keyframe | None]]:
    """Each shot's time, with any keyframe that a camera node would have sent by then."""
    angles = rotations(config, {name: name for name in recording.cameras}, recording.notes.append)
    if len(set(angles.values())) > 1:
        turned = ", ".join(f"{camera}={angle}" for camera, angle in angles.items())
        recording.notes.append(f"rotation: {turned}")
    rig = Rig(config, angles, warn)
    newest: dict[str, int] = {}
    late: Counter[str] = Counter()
    now, sent = recording.start, 0
    for shot in recording.with_poses(config.pose_topic) if config.pose_topic else recording.shots():
        now = max(now, shot.time)
        yield now, None
        if isinstance(shot, Fix):
            rig.poses.add(now, now, shot.message)
            continue
        newest[shot.camera] = max(shot.time, newest.get(shot.camera, shot.time))
        if shot.time < newest[shot.camera] - _OUT_OF_ORDER:
            late[shot.camera] += 1
            continue
        for keyframe in rig.offer(shot.camera, now, now, shot.load):
            sent += 1
            yield now, keyframe
    yield from ((now, keyframe) for keyframe in rig.flush(2**63))
    for camera, sampler in rig.samplers.items():
        faults = sampler.faults + Counter({"out of order": late[camera]})
        counts = ", ".join(f"{count} {cause}" for cause, count in faults.items())
        if faults.keys() - {TOO_DARK}:
            recording.mark_partial(f"{camera}: frames left out: {counts}")
        elif faults:
            recording.notes.append(f"{camera}: frames left out: {counts}")
    if not sent:
        raise InputError("; ".join(["the recording has no usable frame", *recording.notes]))
