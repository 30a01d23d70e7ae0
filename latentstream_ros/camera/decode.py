"""`Image` and `CompressedImage` messages, from rclpy or from a bag, to RGB pictures."""

import io
import re
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from rosbags.image.image import ENCODINGMAP, convert_color

from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError

Pixels = NDArray[np.uint8]

RAW_TYPE = "sensor_msgs/msg/Image"
COMPRESSED_TYPE = "sensor_msgs/msg/CompressedImage"
FOXGLOVE_TYPE = "foxglove_msgs/msg/CompressedVideo"
FFMPEG_TYPE = "ffmpeg_image_transport_msgs/msg/FFMPEGPacket"
IMAGE_TYPES = (RAW_TYPE, COMPRESSED_TYPE, FOXGLOVE_TYPE, FFMPEG_TYPE)
MAX_PIXELS = 64_000_000

_ALIASES = {
    "8uc1": "mono8",
    "8uc3": "bgr8",
    "8uc4": "bgra8",
    "16uc1": "mono16",
    "16uc3": "bgr16",
    "16uc4": "bgra16",
}
_SEMI_PLANAR = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}
_DEPTH = ("32fc1", "64fc1", "16uc1", "16sc1", "compresseddepth")
_FILE_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "PPM")
_FILE_START = re.compile(rb"\xff\xd8\xff[\xc0\xc4\xdb\xe0-\xef\xfe]|\x89PNG\r\n\x1a\n")
_H264_START = re.compile(rb"\x00{2,3}\x01")
_H265_START = re.compile(rb"\x00{2,3}\x01[\x00\x02\x26\x28\x2a\x40\x42\x44\x46\x4e]\x01")
_DECODERS = {
    r"[hx]\.?264|avc": "h264",
    r"[hx]\.?265|hevc": "hevc",
    "av1": "libdav1d",
    "vp9": "vp9",
    "vp8|vpx": "vp8",
}
"""FFmpeg's decoder for each way of naming a codec or its encoder."""


class BadImageError(InputError):
    """An image that cannot be used; `cause` is the short name that it is counted under."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause


def stamp_of(message: Any) -> int:
    stamp = message.header.stamp if hasattr(message, "header") else message.timestamp
    return int(stamp.sec * SECOND + stamp.nanosec)


def label_of(message: Any) -> str:
    """The format or encoding that the message claims."""
    return str(message.format if hasattr(message, "format") else message.encoding)


def is_depth(message: Any) -> bool:
    return any(name in label_of(message).lower() for name in _DEPTH)


def may_be_infrared(message: Any) -> bool:
    """Drivers use `16UC1` both for depth and for infrared or thermal pictures."""
    label = label_of(message).lower()
    return "16uc1" in label and "compresseddepth" not in label


def codec_of(message: Any) -> str:
    """The name of the decoder for a video packet. It is empty for any other message."""
    start = bytes(message.data[:8])
    if _FILE_START.match(start):
        return ""
    for pattern, decoder in _DECODERS.items():
        if re.search(pattern, label_of(message), re.IGNORECASE):
            return decoder
    if hasattr(message, "step") or is_depth(message) or not _H264_START.match(start):
        return ""
    return "hevc" if _H265_START.match(start) else "h264"


def decode(message: Any, decoder: str = "builtin", *, infrared: bool = False) -> Pixels:
    """The message's picture as (height, width, 3) RGB. With `infrared`, `16UC1` is grey."""
    label = label_of(message)
    if is_depth(message) and not (infrared and may_be_infrared(message)):
        raise BadImageError("depth image", f"{label!r}; use the camera's colour or grey topic")
    if codec_of(message):
        raise BadImageError(
            "video packet", f"{label!r}; use the camera's raw, compressed or video topic"
        )
    if not hasattr(message, "step"):
        return decompress(bytes(message.data), label)
    # Some USB drivers pass on the camera's JPEG under the name of a raw encoding.
    if _FILE_START.match(bytes(message.data[:8])):
        return decompress(bytes(message.data))
    check_size(message.width, message.height)
    return _bridge(message) if decoder == "cv_bridge" else _unpack(message)


def check_size(width: int, height: int) -> None:
    if width * height == 0:
        raise BadImageError("empty image", f"{width}x{height}")
    if width * height > MAX_PIXELS:
        raise BadImageError("image too large", f"{width}x{height} is over 64 megapixels")


def decompress(data: bytes, label: str = "", *, upright: bool = False) -> Pixels:
    """Decodes a picture file. With `upright`, it is turned as its EXIF data says."""
    try:
        picture = Image.open(io.BytesIO(data), formats=_FILE_FORMATS)
        check_size(*picture.size)
        if upright:
            ImageOps.exif_transpose(picture, in_place=True)
        mosaic = re.match("bayer_(rggb|bggr|gbrg|grbg)", label.strip().lower())
        if mosaic and len(picture.getbands()) == 1 and min(picture.size) >= 3:
            sites = np.asarray(picture)[..., None]
            sites = sites if sites.dtype == np.uint8 else _narrow(sites)
            return np.asarray(convert_color(sites, f"{mosaic[0]}8", "rgb8"), np.uint8)
        if picture.mode.startswith("I"):
            return _stretch(np.asarray(picture))
        return np.asarray(picture.convert("RGB"))
    except Image.DecompressionBombError as error:
        raise BadImageError("image too large", "it is over 64 megapixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadImageError("undecodable image", f"{len(data)} bytes, no whole picture") from error


def _unpack(message: Any) -> Pixels:
    encoding = message.encoding.strip().lower()
    encoding = _ALIASES.get(encoding, encoding)
    if encoding not in ENCODINGMAP:
        raise BadImageError(
            "unknown encoding", f"{message.encoding!r} is none of {', '.join(ENCODINGMAP)}"
        )
    bits, layout, _, channels = ENCODINGMAP[encoding]
    width, height, step = message.width, message.height, message.step
    semi_planar = encoding in _SEMI_PLANAR
    if (layout.name.startswith("YUV") and width % 2) or (semi_planar and height % 2):
        raise BadImageError("odd size", f"{encoding} cannot be {width}x{height}")
    if layout.name.startswith("BAYER") and min(width, height) < 3:
        raise BadImageError("odd size", f"{encoding} cannot be {width}x{height}")
    rows = height * 3 // 2 if semi_planar else height
    row_bytes = width * channels * bits // 8
    if step < row_bytes:
        raise BadImageError("bad step", f"{step}, but a row of {width} {encoding} is {row_bytes}")
    data = np.frombuffer(message.data, np.uint8)
    if len(data) < rows * step:
        raise BadImageError("short buffer", f"{len(data)} bytes of {rows * step}")
    packed = np.ascontiguousarray(data[: rows * step].reshape(rows, step)[:, :row_bytes])
    if semi_planar:
        return np.asarray(cv2.cvtColor(packed, _SEMI_PLANAR[encoding]), np.uint8)
    if bits == 16:
        wide = packed.view(">u2" if message.is_bigendian else "<u2")
        if encoding == "mono16":
            return _stretch(wide)
        packed = _narrow(wide.reshape(rows, width, channels))
        encoding = encoding.replace("16", "8")
    pixels = packed.reshape(rows, width, channels)
    return np.asarray(convert_color(pixels, encoding, "rgb8"), np.uint8)


def _narrow(wide: NDArray[Any]) -> Pixels:
    """Eight bits from colour whose sixteen may hold a sensor's 10, 12 or 14."""
    brightest = int(wide[..., :3].max())
    depth = next(bits for bits in (10, 12, 14, 16) if brightest < 1 << bits)
    return (wide >> (depth - 8)).astype(np.uint8)


def _stretch(grey: NDArray[Any]) -> Pixels:
    """Spreads the range in use, which on a thermal camera is narrow, over eight bits."""
    low, high = np.percentile(grey, (0.1, 99.9))
    if high == low:
        low, high = float(grey.min()), float(grey.max())
    if high == low:
        low, high = 0, 65535
    scaled = np.clip((grey.astype(np.float32) - low) * (255 / (high - low)), 0, 255)
    return np.asarray(cv2.cvtColor(scaled.round().astype(np.uint8), cv2.COLOR_GRAY2RGB), np.uint8)


def _bridge(message: Any) -> Pixels:
    from cv_bridge import CvBridge, CvBridgeError

    try:
        return np.asarray(CvBridge().imgmsg_to_cv2(message, "rgb8"), np.uint8)
    except (CvBridgeError, TypeError, ValueError) as error:
        raise BadImageError("refused by cv_bridge", str(error)) from error
