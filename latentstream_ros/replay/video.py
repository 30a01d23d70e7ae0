"""Video files, through PyAV."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image
from rosbags.typesys import Stores

from latentstream_ros.camera.decode import COMPRESSED_TYPE, Pixels, check_size
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagfiles import typestore
from latentstream_ros.replay.recording import Shot

_TOPIC = "/image"
_SLACK = 2 * SECOND


class Video:
    """One camera, upright and at the times that the file gives, counted from its first frame."""

    def __init__(self, path: Path) -> None:
        self.start = 0
        self.notes: list[str] = []
        self.partial = False
        self._path = path.resolve()
        try:
            with av.open(self._path) as container:
                # FFmpeg would play a text file as a terminal.
                if not container.streams.video or container.format.name == "tty":
                    raise InputError(f"{path} has no video stream")
                stream = container.streams.video[0]
                check_size(stream.codec_context.width, stream.codec_context.height)
                self.duration = (container.duration or 0) * SECOND // av.time_base
                self._declared = int((stream.duration or 0) * (stream.time_base or 0) * SECOND)
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"{path} is neither a bag nor a video: {error.strerror}") from error

    def shots(self) -> Iterator[Shot]:
        first, time, damaged = None, 0, 0
        with av.open(self._path) as container:
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "SLICE"
            period = int(SECOND / (stream.guessed_rate or 25))
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    damaged += 1
                    continue
                for frame in frames:
                    if frame.pts is None or frame.time_base is None:
                        time, first = time + period * (first is not None), 0
                    else:
                        first = frame.pts if first is None else first
                        time = round((frame.pts - first) * frame.time_base * SECOND)
                    load = functools.partial(_load, frame, time)
                    yield Shot(_TOPIC, time, load, functools.partial(_message, frame, time))
        if damaged or time + period + _SLACK < self._declared:
            self.partial = True
            self.notes.append(
                f"{self._path.name} is damaged: {damaged} bad packets, and frames up to "
                f"{time / SECOND:.0f} s of {self._declared / SECOND:.0f} s"
            )

    def with_poses(self, topic: str) -> Iterator[Shot]:
        self.notes.append(f"a video has no {topic}, so its frames have no pose")
        return self.shots()


def _load(frame: av.VideoFrame, time: int) -> tuple[Pixels, int]:
    pixels = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
    return np.ascontiguousarray(pixels, np.uint8), time


def _message(frame: av.VideoFrame, time: int) -> tuple[str, bytes]:
    jpeg = io.BytesIO()
    Image.fromarray(_load(frame, time)[0]).save(jpeg, "JPEG", quality=95)
    store = typestore(Stores.LATEST)
    stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time, SECOND))
    header = store.types["std_msgs/msg/Header"](stamp, "camera")
    image = store.types[COMPRESSED_TYPE](header, "jpeg", np.frombuffer(jpeg.getvalue(), np.uint8))
    return COMPRESSED_TYPE, bytes(store.serialize_cdr(image, COMPRESSED_TYPE))
