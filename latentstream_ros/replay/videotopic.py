"""The frames of a bag's topic that holds video packets."""

import bisect
import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from latentstream_ros.camera.decode import FFMPEG_TYPE, FOXGLOVE_TYPE, Pixels, codec_of, stamp_of
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.record import Record
from latentstream_ros.replay.reencode import decoded_shot
from latentstream_ros.replay.shots import Shot

if TYPE_CHECKING:
    from av import VideoFrame

_NEAR = SECOND // 2


def holds_packets(record: Record) -> bool:
    try:
        return record.type in (FOXGLOVE_TYPE, FFMPEG_TYPE) or bool(codec_of(record.parse()))
    except InputError:
        return False


class VideoTopic:
    def __init__(self, topic: str) -> None:
        from latentstream_ros.camera.video import PacketDecoder

        self._topic = topic
        self._decoder = PacketDecoder()
        self._packets: list[tuple[int, int]] = []
        """The time and the stamp of each."""
        self._shown: list[int] = []

    def feed(self, record: Record) -> Iterator[Shot]:
        try:
            message = record.parse()
        except InputError:
            self._packets.append((record.time, 0))
            return iter(())
        self._packets.append((record.time, stamp_of(message)))
        return self._shots(self._decoder.feed(message, len(self._packets) - 1))

    def finish(self) -> Iterator[Shot]:
        return self._shots(self._decoder.finish())

    def loss(self) -> str:
        """A note, if there were packets that have no decoded frame near them in time."""
        shown = sorted(self._shown)
        lost = sum(
            bisect.bisect_left(shown, time - _NEAR) == bisect.bisect_right(shown, time + _NEAR)
            for time, _ in self._packets
        )
        if not lost:
            return ""
        return (
            f"{self._topic}: {lost} of {len(self._packets)} video packets give no picture; "
            "they come before a keyframe, are damaged, or are in an unknown codec"
        )

    def _shots(self, frames: Iterable["VideoFrame"]) -> Iterator[Shot]:
        for frame in frames:
            time, stamp = self._packets[-1 if frame.pts is None else frame.pts]
            self._shown.append(time)
            yield decoded_shot(self._topic, time, functools.partial(self._load, frame, stamp))

    def _load(self, frame: "VideoFrame", stamp: int) -> tuple[Pixels, int]:
        return self._decoder.pixels(frame), stamp
