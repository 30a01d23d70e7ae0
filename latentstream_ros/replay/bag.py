"""ROS 1 and ROS 2 bags, through `rosbags`."""

import contextlib
import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores

from latentstream_ros.camera.decode import (
    IMAGE_TYPES,
    RAW_TYPE,
    BadImageError,
    Pixels,
    decode,
    is_depth,
    stamp_of,
)
from latentstream_ros.camera.poses import POSE_TYPES
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagfiles import BagFiles, Record, typestore
from latentstream_ros.replay.recording import Fix, Shot


class Bag:
    def __init__(self, path: Path, topics: Sequence[str]) -> None:
        self._files = BagFiles(path)
        self.start, self.duration = self._files.start, self._files.duration
        self.notes = self._files.notes
        self._cameras = self._pick(path, topics)

    @property
    def partial(self) -> bool:
        return self._files.partial

    def shots(self) -> Iterator[Shot]:
        return map(_shot, self._files.records(self._cameras))

    def with_poses(self, topic: str) -> Iterator[Shot | Fix]:
        poses = [name for name, kind in self._files.types.items() if kind in POSE_TYPES]
        wanted = [name for name in poses if name.strip("/") == topic.strip("/")]
        if not wanted:
            raise InputError(
                f"the bag has no pose topic {topic}; it has {', '.join(poses) or 'none'}"
            )
        for record in self._files.records([*self._cameras, *wanted]):
            if record.topic not in wanted:
                yield _shot(record)
                continue
            with contextlib.suppress(InputError):
                yield Fix(record.time, record.parse())

    def _pick(self, path: Path, asked: Sequence[str]) -> list[str]:
        types = self._files.types
        images = [topic for topic, kind in types.items() if kind in IMAGE_TYPES]
        listing = ", ".join(f"{topic} ({types[topic]})" for topic in images or types) or "none"
        if asked:
            named = {topic.strip("/"): topic for topic in images}
            if missing := [topic for topic in asked if topic.strip("/") not in named]:
                raise InputError(f"{path} has no image topic {missing[0]}; its topics: {listing}")
            return [named[topic.strip("/")] for topic in asked]
        cameras: dict[str, str] = {}
        for topic in sorted(images, key=lambda topic: (types[topic] != RAW_TYPE, topic)):
            camera = _camera_of(topic)
            if fault := self._fault(topic):
                self.notes.append(f"{topic} is left out: {fault}")
            elif cameras.setdefault(camera, topic) != topic:
                self.notes.append(
                    f"{topic} is left out: it is the same camera as {cameras[camera]}"
                )
        if not cameras:
            raise InputError(f"{path} has no colour or grey camera; its topics: {listing}")
        return list(cameras.values())

    def _fault(self, topic: str) -> str:
        first = next(self._files.records([topic]), None)
        try:
            return (
                "it is empty"
                if first is None
                else "it holds depth images" * is_depth(_image(first))
            )
        except BadImageError:
            return ""


def _camera_of(topic: str) -> str:
    """The same for a camera's raw, rectified and compressed topics."""
    base = re.sub(r"/(compressed|theora|ffmpeg|zstd)$", "", "/" + topic.strip("/"))
    return re.sub(r"/image(_raw|_rect|_color|_mono|_rect_color)?$", "", base)


def _shot(record: Record) -> Shot:
    return Shot(
        record.topic,
        record.time,
        functools.partial(_load, record),
        functools.partial(_as_ros2, record),
    )


def _image(record: Record) -> Any:
    try:
        return record.parse()
    except InputError as error:
        raise BadImageError("malformed message", str(error)) from error


def _load(record: Record) -> tuple[Pixels, int]:
    image = _image(record)
    return decode(image), stamp_of(image)


def _as_ros2(record: Record) -> tuple[str, bytes]:
    if record.ros1:
        return record.type, bytes(typestore(Stores.LATEST).ros1_to_cdr(record.data, record.type))
    return record.type, bytes(record.data)
