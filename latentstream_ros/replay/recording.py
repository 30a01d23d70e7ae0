"""Bags and video files, as one kind of thing: frames in order of arrival."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.rig import Rig
from latentstream_ros.camera.sampler import Load
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError

_BAG_SUFFIXES = (".bag", ".mcap", ".db3", ".zstd")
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
    notes: list[str]
    """What was left out or could not be read. It may grow while the recording is read."""

    @property
    def partial(self) -> bool:
        """Whether frames are known to be missing."""

    def shots(self) -> Iterator[Shot]: ...

    def with_poses(self, topic: str) -> Iterator[Shot | Fix]: ...


def open_recording(path: Path, topics: Sequence[str] = ()) -> Recording:
    """`topics` picks cameras in a bag; by default, every colour or grey camera, once."""
    if not path.exists():
        raise InputError(f"there is no recording {path}")
    if path.is_dir() or path.suffix.lower() in _BAG_SUFFIXES or path.name == "metadata.yaml":
        from latentstream_ros.replay.bag import Bag

        return Bag(path, topics)
    from latentstream_ros.replay.video import Video

    return Video(path)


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
    rig = Rig(config, warn)
    now, sent = recording.start, 0
    for shot in recording.with_poses(config.pose_topic) if config.pose_topic else recording.shots():
        now = max(now, shot.time)
        yield now, None
        if isinstance(shot, Fix):
            rig.poses.add(now, now, shot.message)
            continue
        for keyframe in rig.offer(shot.camera, now, now, shot.load):
            sent += 1
            yield now, keyframe
    yield from ((now, keyframe) for keyframe in rig.flush(2**63))
    for sampler in rig.samplers.values():
        faults = [f"{count} {cause}" for cause, count in sampler.faults.items()]
        if faults:
            recording.notes.append(f"{sampler.camera}: frames left out: {', '.join(faults)}")
    if not sent:
        raise InputError("; ".join(["the recording has no usable frame", *recording.notes]))
