"""ROS 1 and ROS 2 bags, through `rosbags`."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from latentstream_ros.camera.companions import Role, Source
from latentstream_ros.camera.decode import BadImageError, Pixels, decode, stamp_of
from latentstream_ros.camera.topics import names_depth
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagcameras import pick_cameras
from latentstream_ros.replay.bagfiles import BagFiles
from latentstream_ros.replay.bagsources import pick_sources
from latentstream_ros.replay.bagtime import BagClock
from latentstream_ros.replay.record import Record
from latentstream_ros.replay.shots import Reading, Shot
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
        return (each for each in self.read([]) if isinstance(each, Shot))

    def sources(self, config: CameraConfig) -> list[Source]:
        return pick_sources(self._files, self.cameras, config)

    def read(self, sources: Sequence[Source]) -> Iterator[Shot | Reading]:
        yield from self._standing(sources)
        videos: dict[str, VideoTopic | None] = {}
        topics = dict.fromkeys([*self.cameras, *(source.topic for source in sources)])
        for record in self._clock.records(topics):
            for source in sources:
                if source.topic == record.topic:
                    yield Reading(source, record.time, record)
            if record.topic not in self.cameras:
                continue
            if record.topic not in videos:
                videos[record.topic] = VideoTopic(record.topic) if holds_packets(record) else None
            if video := videos[record.topic]:
                yield from video.feed(record)
            else:
                load = functools.partial(_load, record)
                yield Shot(record.topic, record.time, load, record.as_ros2)
        for video in filter(None, videos.values()):
            yield from video.finish()
            if loss := video.loss():
                self.mark_partial(loss)

    def _standing(self, sources: Sequence[Source]) -> Iterator[Reading]:
        """Calibrations and static transforms hold from the start, however late they were logged."""
        for source in sources:
            if source.role == Role.TF_STATIC:
                for file in self._files.files:
                    for record in self._files.read(file, [source.topic]):
                        yield Reading(source, self.start, record)
            elif source.role in (Role.INFO, Role.DEPTH_INFO) and (
                first := self._files.first(source.topic)
            ):
                yield Reading(source, self.start, first)


def _load(record: Record) -> tuple[Pixels, int]:
    try:
        image = record.parse()
    except InputError as error:
        raise BadImageError("malformed message", str(error)) from error
    return decode(image, infrared=not names_depth(record.topic)), stamp_of(image)
