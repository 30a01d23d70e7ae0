"""A live camera's messages, as frames that are decoded only on demand."""

import functools
import importlib.util
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from latentstream_ros.camera.decode import (
    BadImageError,
    Pixels,
    codec_of,
    decode,
    label_of,
    stamp_of,
)
from latentstream_ros.camera.sampler import Load
from latentstream_ros.camera.topics import names_depth

if TYPE_CHECKING:
    from av import VideoFrame

    from latentstream_ros.camera.video import PacketDecoder

_LONGEST_DELAY = 16
"""The most packets for which H.264 and H.265 may hold a frame back."""


class Feed:
    def __init__(self, topic: str, decoder: str) -> None:
        self._infrared = not names_depth(topic)
        self._decoder = decoder
        self._video: PacketDecoder | None = None
        self._fruitless = 0

    def take(self, parse: Callable[[], Any], *, raw: bool) -> list[Load]:
        """The frames that a message completes. A `raw` one is not even parsed until it is used."""
        if raw:
            return [functools.partial(self._load, parse)]
        try:
            message = parse()
        except RuntimeError as error:
            return [functools.partial(_fail, "malformed message", str(error))]
        if codec_of(message):
            return self._take_packet(message)
        return [functools.partial(self._load, lambda: message)]

    def _take_packet(self, message: Any) -> list[Load]:
        if not self._video:
            if not importlib.util.find_spec("av"):
                return [functools.partial(_fail, "video packet", "it needs `pip install av`")]
            from latentstream_ros.camera.video import PacketDecoder

            self._video = PacketDecoder()
        frames = self._video.feed(message, stamp_of(message))
        self._fruitless = 0 if frames else self._fruitless + 1
        if self._fruitless > _LONGEST_DELAY:
            detail = f"{label_of(message)!r} gives no picture; have its encoder repeat keyframes"
            return [functools.partial(_fail, "no video keyframe", detail)]
        return [functools.partial(_load_frame, self._video, frame) for frame in frames]

    def _load(self, parse: Callable[[], Any]) -> tuple[Pixels, int]:
        try:
            image = parse()
        except RuntimeError as error:
            raise BadImageError("malformed message", str(error)) from error
        return decode(image, self._decoder, infrared=self._infrared), stamp_of(image)


def _load_frame(video: "PacketDecoder", frame: "VideoFrame") -> tuple[Pixels, int]:
    return video.pixels(frame), frame.pts or 0


def _fail(cause: str, detail: str) -> NoReturn:
    raise BadImageError(cause, detail)
