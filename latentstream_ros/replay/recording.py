"""Bags, video files and folders of pictures, as one kind of thing: frames in order of arrival."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.rig import Rig
from latentstream_ros.camera.rotation import rotations
from latentstream_ros.camera.sampler import TOO_DARK
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.replay.filenames import storage_of
from latentstream_ros.replay.shots import Reading, Recording, Shot

__all__ = ["Recording", "Shot", "check_time", "open_recording", "sample"]

_OUT_OF_ORDER = 5 * SECOND
_PAST_THE_END = 5 * SECOND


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
    topics = {name: name for name in recording.cameras}
    angles = rotations(config, topics, recording.notes.append)
    if len(set(angles.values())) > 1:
        turned = ", ".join(f"{camera}={angle}" for camera, angle in angles.items())
        recording.notes.append(f"rotation: {turned}")
    rig = Rig(config, topics, angles, warn, recording.notes.append)
    rig.use(sources := recording.sources(config))
    newest: dict[str, int] = {}
    late: Counter[str] = Counter()
    now = shown = recording.start
    sent = 0
    for item in recording.read(sources):
        now = max(now, item.time)
        # The clock stands still while a frame waits for its pose and depth, so that a question
        # about that moment has the frame.
        if not rig.waiting:
            shown = now
            yield shown, None
        if isinstance(item, Reading):
            _hear(rig, item, now)
            keyframes = rig.release(now)
        elif item.time < newest.get(item.camera, item.time) - _OUT_OF_ORDER:
            late[item.camera] += 1
            continue
        else:
            newest[item.camera] = max(item.time, newest.get(item.camera, item.time))
            keyframes = rig.offer(item.camera, now, now, item.load)
        for keyframe in keyframes:
            sent += 1
            shown = max(shown, min(now, keyframe.captured))
            yield shown, keyframe
    for keyframe in rig.flush(2**63):
        sent += 1
        shown = max(shown, min(now, keyframe.captured))
        yield shown, keyframe
    yield now, None
    rig.troubles.finish()
    for camera, sampler in rig.samplers.items():
        faults = sampler.faults + Counter({"out of order": late[camera]})
        counts = ", ".join(f"{count} {cause}" for cause, count in faults.items())
        if faults.keys() - {TOO_DARK}:
            recording.mark_partial(f"{camera}: frames left out: {counts}")
        elif faults:
            recording.notes.append(f"{camera}: frames left out: {counts}")
    if not sent:
        raise InputError("; ".join(["the recording has no usable frame", *recording.notes]))


def _hear(rig: Rig, reading: Reading, now: int) -> None:
    try:
        message = reading.record.parse()
    except InputError as error:
        rig.troubles.tell_once(f"{reading.source.topic} has a malformed message: {error}")
    else:
        rig.hear(reading.source, now, now, message)
