"""What the names of image topics tell: which hold depth, and which are streams of one device."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from latentstream_ros.camera.decode import RAW_TYPE

_COLOUR = {"rgb", "color", "colour", "bgr"}
_GREY = {"mono", "gray", "grey", "ir", "infra", "infrared"}
_DEPTH = {"depth", "disparity", "confidence"}
_SIDES = {"left", "right"}
_PROCESSING = {"image", "raw", "rect", "rectified", "undistorted", "aligned", "registered", "to"}
_SIZES = {"hd", "qhd", "sd", "preview", "resized", "stereo"}
TRANSPORTS = {"compressed", "compresseddepth", "theora", "ffmpeg", "foxglove", "zstd", "video"}
_CODECS = {"h264", "h265", "hevc"}
_STREAM_WORDS = _COLOUR | _GREY | _DEPTH | _SIDES | _PROCESSING | _SIZES | TRANSPORTS | _CODECS
_STEREO_DEVICE = re.compile("stereo|zed|oak|multisense|bumblebee")


@dataclass(frozen=True)
class Stream:
    """An image topic, and what its first message shows."""

    topic: str
    type: str
    grey: bool = False
    broken: bool = False
    packets: bool = False


def names_depth(topic: str) -> bool:
    """The last word that tells decides, so `/depth_camera/ir/image` is infrared."""
    telling = re.findall(r"depth|disparity|infra|thermal|(?<![a-z])ir(?![a-z])", topic.lower())
    return bool(telling) and telling[-1] in _DEPTH


def device_of(topic: str) -> tuple[str, ...]:
    """The parts of the name that are left without those which only name a stream."""
    return tuple(part for part in _parts(topic) if not set(part.split("_")) <= _STREAM_WORDS)


def main_streams(streams: Sequence[Stream], stereo: Collection[tuple[str, ...]]) -> dict[str, str]:
    """Maps each topic to the one that stands for its camera.

    `stereo` holds the devices whose calibration has a baseline.
    """
    best: dict[tuple[str, ...], str] = {}
    main = {}
    for stream in sorted(streams, key=_preference):
        camera = device_of(stream.topic)
        if camera not in stereo and not _is_eye(stream, streams):
            camera += tuple(sorted(stream_words(stream.topic) & _SIDES))
        # A stream that starts with a bad frame stands for no other.
        if not stream.broken:
            best.setdefault(camera, stream.topic)
        main[stream.topic] = best.get(camera, stream.topic)
    return main


def _is_eye(stream: Stream, streams: Sequence[Stream]) -> bool:
    """Without a sign of stereo, `left` and `right` may be cameras on the robot's two sides."""
    device, words = device_of(stream.topic), stream_words(stream.topic)
    beside_colour = any(
        device_of(other.topic) == device
        and stream_words(other.topic) & _COLOUR
        and not stream_words(other.topic) & _SIDES
        for other in streams
    )
    named_stereo = bool(_STEREO_DEVICE.search(stream.topic.lower()))
    return named_stereo or (beside_colour and (stream.grey or "rect" in words))


def _preference(stream: Stream) -> tuple[object, ...]:
    words = stream_words(stream.topic)
    return (
        stream.broken,
        bool(words & _DEPTH),
        stream.grey,
        bool(words & _GREY),
        bool(words & {"preview", "resized"}),
        "right" in words,
        "stereo" in words and "left" not in words,
        "left" in words,
        stream.packets,
        stream.type != RAW_TYPE,
        stream.topic,
    )


def stream_words(topic: str) -> set[str]:
    """The words of the name that tell this stream from the device's others."""
    device = device_of(topic)
    return {word for part in _parts(topic) if part not in device for word in part.split("_")}


def _parts(topic: str) -> list[str]:
    # The RealSense Viewer records `/device_0/sensor_1/Color_0/image/data`.
    name = re.sub(r"/sensor_\d+/([a-z]+)_\d+/image/data$", r"/\1", topic.lower())
    return re.sub(r"(infra|infrared)_?[12]\b", r"\1", name).strip("/").split("/")
