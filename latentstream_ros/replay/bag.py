"""ROS 1 and ROS 2 bags, through `rosbags`."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from rosbags.typesys import Stores

from latentstream_ros.camera.decode import BadImageError, Pixels, decode, stamp_of
from latentstream_ros.camera.poses import POSE_TYPES
from latentstream_ros.camera.topics import names_depth
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagcameras import pick_cameras
from latentstream_ros.replay.bagfiles import BagFiles
from latentstream_ros.replay.bagtime import BagClock
from latentstream_ros.replay.record import Record, typestore
from latentstream_ros.replay.recording import Fix, Shot
from latentstream_ros.replay.videotopic import VideoTopic, holds_packets


class Bag:
    def __init__(self, path: Path, topics: Sequence[str]) -> None:
        self._files = BagFiles(path)
        self.notes = self._files.notes
        self.cameras = pick_cameras(self._files, path, topics)
        self._clock = BagClock(self._files, self.cameras)
        self.start, self.duration = self._clock.start, self._clock.end - self._clock.start

    @property
    def partial(self) -> bool:
        return self._files.partial

    def mark_partial(self, note: str) -> None:
        self._files.mark_partial(note)

    def shots(self) -> Iterator[Shot]:
        return (each for each in self._read([]) if isinstance(each, Shot))

    def with_poses(self, topic: str) -> Iterator[Shot | Fix]:
        poses = [name for name, kind in self._files.types.items() if kind in POSE_TYPES]
        wanted = [name for name in poses if name.strip("/") == topic.strip("/")]
        if not wanted:
            raise InputError(
                f"the bag has no pose topic {topic}; it has {', '.join(poses) or 'none'}"
            )
        return self._read(wanted)

    def _read(self, poses: Sequence[str]) -> Iterator[Shot | Fix]:
        videos: dict[str, VideoTopic | None] = {}
        for record in self._clock.records([*self.cameras, *poses]):
            if record.topic in poses:
                with contextlib.suppress(InputError):
                    yield Fix(record.time, record.parse())
                continue
            if record.topic not in videos:
                videos[record.topic] = VideoTopic(record.topic) if holds_packets(record) else None
            if video := videos[record.topic]:
                yield from video.feed(record)
            else:
                load = functools.partial(_load, record)
                yield Shot(record.topic, record.time, load, functools.partial(_as_ros2, record))
        for video in filter(None, videos.values()):
            yield from video.finish()
            if loss := video.loss():
                self.mark_partial(loss)


def _load(record: Record) -> tuple[Pixels, int]:
    try:
        image = record.parse()
    except InputError as error:
        raise BadImageError("malformed message", str(error)) from error
    return decode(image, infrared=not names_depth(record.topic)), stamp_of(image)


def _as_ros2(record: Record) -> tuple[str, bytes]:
    if record.ros1:
        return record.type, bytes(typestore(Stores.LATEST).ros1_to_cdr(record.data, record.type))
    return record.type, bytes(record.data)
