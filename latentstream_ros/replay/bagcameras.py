"""Choosing the topics of a bag that are its cameras, and accounting for all the others."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from latentstream_ros.camera.calibration import INFO_TYPE
from latentstream_ros.camera.decode import (
    IMAGE_TYPES,
    BadImageError,
    codec_of,
    decode,
    is_depth,
    label_of,
    may_be_infrared,
)
from latentstream_ros.camera.topics import Stream, device_of, main_streams, names_depth
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagfiles import BagFiles

_PICTURE_TYPE = re.compile(r"image|video|picture|photo|jpe?g|rgbd|h26[45]|theora|ffmpeg", re.I)
_NO_PICTURE_TYPE = re.compile(r"marker|disparity|annotation|meta|info|stat|feature", re.I)
_GREY_SPREAD = 4
"""Levels by which compression can part the channels of a grey pixel."""


def pick_cameras(files: BagFiles, path: Path, asked: Sequence[str]) -> list[str]:
    """The topics asked for, or else one for each camera, in alphabetical order."""
    types = files.types
    images = [topic for topic, kind in types.items() if kind in IMAGE_TYPES]
    listing = ", ".join(f"{topic} ({types[topic]})" for topic in images or types) or "none"
    if asked:
        named = {topic.strip("/"): topic for topic in images}
        if missing := [topic for topic in asked if topic.strip("/") not in named]:
            raise InputError(f"{path} has no image topic {missing[0]}; its topics: {listing}")
        return list(dict.fromkeys(named[topic.strip("/")] for topic in asked))

    streams, unread = _survey(files, images)
    main = main_streams(streams, set(_stereo_devices(files)))
    for topic, chosen in main.items():
        if topic != chosen:
            files.notes.append(f"{topic} is left out: it is the same camera as {chosen}")
    for topic, reason in unread.items():
        note = f"{topic} is left out: {reason}"
        if any(_is_same_view(topic, other) for other in main):
            files.notes.append(note)
        else:
            files.mark_partial(note)
    if not main:
        refusal = f"{path} has no colour or grey camera; its topics: {listing}"
        raise InputError("; ".join([refusal, *files.notes]))
    return sorted(set(main.values()))


def _survey(files: BagFiles, images: Sequence[str]) -> tuple[list[Stream], dict[str, str]]:
    """The streams of pictures, and why each other topic that may hold pictures is not read."""
    streams = []
    unread = {
        topic: f"its type, {kind}, cannot be read; republish it as an Image or CompressedImage"
        for topic, kind in files.types.items()
        if topic not in images and _may_hold_pictures(kind) and files.first(topic)
    }
    for topic in images:
        if not (record := files.first(topic)):
            files.notes.append(f"{topic} is left out: it is empty")
            continue
        try:
            image = record.parse()
        except InputError:
            streams.append(Stream(topic, record.type, broken=True))
            continue
        if may_be_infrared(image) and not names_depth(topic):
            unread[topic] = "16UC1 may be depth; if it is a picture, name it with --topic"
        elif is_depth(image) or (names_depth(topic) and _is_one_wide_channel(image)):
            files.notes.append(f"{topic} is left out: it holds depth images")
        else:
            streams.append(_stream(topic, record.type, image))
    return streams, unread


def _stream(topic: str, kind: str, image: Any) -> Stream:
    if codec_of(image):
        return Stream(topic, kind, packets=True)
    try:
        pixels = decode(image)[::4, ::4]
    except BadImageError:
        return Stream(topic, kind, broken=True)
    return Stream(topic, kind, grey=bool(np.ptp(pixels, axis=2).max() <= _GREY_SPREAD))


def _is_one_wide_channel(image: Any) -> bool:
    # Bytes 24 and 25 of a PNG are its bit depth and its colour type.
    start = bytes(image.data[:26])
    return "mono16" in label_of(image) or (start[1:4] == b"PNG" and start[24:] == b"\x10\0")


def _may_hold_pictures(kind: str) -> bool:
    package, _, name = kind.rpartition("/")
    pictures = _PICTURE_TYPE.search(name) or "image_transport" in package
    return bool(pictures) and not _NO_PICTURE_TYPE.search(name)


def _is_same_view(topic: str, other: str) -> bool:
    return len(set(main_streams([Stream(topic, ""), Stream(other, "")], ()).values())) == 1


def _stereo_devices(files: BagFiles) -> Iterator[tuple[str, ...]]:
    """The second eye of a calibrated pair has its baseline in its projection matrix."""
    for topic, kind in files.types.items():
        if kind == INFO_TYPE and (record := files.first(topic)):
            with contextlib.suppress(InputError):
                info = record.parse()
                if (info.P if record.ros1 else info.p)[3]:
                    yield device_of(topic.rpartition("/")[0])
