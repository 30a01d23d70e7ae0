"""Video files, through PyAV."""

import functools
import heapq
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
from av.container import InputContainer

from latentstream_ros.camera.decode import Pixels, check_size
from latentstream_ros.camera.video import pixels_of
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.reencode import decoded_shot
from latentstream_ros.replay.shots import PoselessRecording, Shot

_SLACK = 2 * SECOND
_JOINABLE = ("mpegts", "mpeg")
"""Formats whose files can be joined end to end, which makes their timestamps restart."""


class _FrameClock:
    """Counts from a stream's first frame, and carries on where its timestamps restart."""

    def __init__(self, stream: av.VideoStream) -> None:
        self.period = int(SECOND / (stream.guessed_rate or 25))
        self.time = -self.period
        self._unit = (stream.time_base or 0) * SECOND
        self._offset: int | None = None

    def advance(self, timestamp: int | None) -> int:
        if timestamp is None:
            self.time += self.period
            return self.time
        reading = round(timestamp * self._unit)
        # A step back of a few frames is only reordering.
        restart = self.time - min(4 * self.period, SECOND // 2)
        if self._offset is None or reading + self._offset < restart:
            self._offset = self.time + self.period - reading
        self.time = max(self.time, reading + self._offset)
        return self.time


class Video(PoselessRecording):
    """Each video stream is a camera, at the times that the file gives from its first frame."""

    def __init__(self, path: Path, topics: Sequence[str] = ()) -> None:
        super().__init__("a video")
        self._path = path.resolve()
        try:
            with av.open(self._path) as container:
                streams = _footage(container)
                # FFmpeg would play a text file as a terminal.
                if not streams or container.format.name == "tty":
                    raise InputError(f"{path} has no video stream")
                check_size(streams[0].codec_context.width, streams[0].codec_context.height)
                self._streams = self._pick(streams, topics)
                self.cameras = list(self._streams)
                self.duration = (container.duration or 0) * SECOND // av.time_base
                if container.format.name in _JOINABLE:
                    self.duration = _measure(container, streams)
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"{path} is neither a bag nor a video: {error.strerror}") from error

    def shots(self) -> Iterator[Shot]:
        return iter(heapq.merge(*map(self._shots_of, self.cameras), key=lambda shot: shot.time))

    def _pick(self, streams: Sequence[av.VideoStream], topics: Sequence[str]) -> dict[str, int]:
        """The index of each camera's stream."""
        named = {
            f"/image_{number}" if number > 1 else "/image": stream
            for number, stream in enumerate(streams, 1)
        }
        if len(named) == 1:
            return {"/image": streams[0].index}
        if topics:
            asked = ["/" + topic.strip("/") for topic in topics]
            if missing := [topic for topic in asked if topic not in named]:
                raise InputError(
                    f"{self._path.name} has no stream {missing[0]}; it has {', '.join(named)}"
                )
            return {topic: named[topic].index for topic in asked}
        for name, stream in list(named.items())[1:]:
            if not stream.codec_context or (stream.codec_context.pix_fmt or "").startswith(
                "gray16"
            ):
                self.mark_partial(f"{name} is left out: it is depth, or in an unknown codec")
                del named[name]
        return {name: stream.index for name, stream in named.items()}

    def _shots_of(self, camera: str) -> Iterator[Shot]:
        damaged = 0
        with av.open(self._path) as container:
            stream = next(s for s in container.streams.video if s.index == self._streams[camera])
            stream.codec_context.thread_type = "SLICE"
            declared = int((stream.duration or 0) * (stream.time_base or 0) * SECOND)
            clock, aspect = _FrameClock(stream), float(stream.sample_aspect_ratio or 1)
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    damaged += 1
                    continue
                for frame in frames:
                    time, transfer = clock.advance(frame.pts), stream.codec_context.color_trc
                    load = functools.partial(_load, frame, transfer, aspect, time)
                    yield decoded_shot(camera, time, load)
        if damaged or clock.time + clock.period + _SLACK < declared:
            self.mark_partial(
                f"{self._path.name} is damaged: {damaged} bad packets, and frames up to "
                f"{max(0, clock.time) / SECOND:.0f} s of {declared / SECOND:.0f} s"
            )


def _footage(container: InputContainer) -> list[av.VideoStream]:
    """The video streams, without any cover picture."""
    cover = av.stream.Disposition.attached_pic
    return [stream for stream in container.streams.video if not stream.disposition & cover]


def _measure(container: InputContainer, streams: Sequence[av.VideoStream]) -> int:
    """The length by the packets themselves, which are not decoded."""
    clocks = {stream.index: _FrameClock(stream) for stream in streams}
    for packet in container.demux(*streams):
        if packet.size:
            clocks[packet.stream_index].advance(packet.dts)
    return max(clock.time + clock.period for clock in clocks.values())


def _load(frame: av.VideoFrame, transfer: int, aspect: float, time: int) -> tuple[Pixels, int]:
    return pixels_of(frame, transfer, aspect), time
