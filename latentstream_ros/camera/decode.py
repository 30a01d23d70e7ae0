"""`Image` and `CompressedImage` messages, from rclpy or from a bag, to RGB pictures."""

import io
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rosbags.image.image import ENCODINGMAP, convert_color

from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError

Pixels = NDArray[np.uint8]

RAW_TYPE = "sensor_msgs/msg/Image"
COMPRESSED_TYPE = "sensor_msgs/msg/CompressedImage"
IMAGE_TYPES = (RAW_TYPE, COMPRESSED_TYPE)
MAX_PIXELS = 64_000_000

_ALIASES = {"8uc1": "mono8", "8uc3": "bgr8", "8uc4": "bgra8", "16uc3": "bgr16"}
_SEMI_PLANAR = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}
_DEPTH = ("32fc1", "64fc1", "16uc1", "16sc1", "compresseddepth")
_H264_START = b"\0\0\0\1"
_VIDEO_CODECS = ("h264", "h.264", "h265", "h.265", "hevc", "av1", "vp8", "vp9", "theora")


class BadImageError(InputError):
    """An image that cannot be used; `cause` is the short name that it is counted under."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause


def stamp_of(message: Any) -> int:
    return int(message.header.stamp.sec * SECOND + message.header.stamp.nanosec)


def is_depth(message: Any) -> bool:
    label = message.format if hasattr(message, "format") else message.encoding
    return any(name in label.lower() for name in _DEPTH)


def decode(message: Any, decoder: str = "builtin") -> Pixels:
    """The message's picture as (height, width, 3) RGB."""
    label = message.format if hasattr(message, "format") else message.encoding
    if is_depth(message):
        raise BadImageError("depth image", f"{label!r}; use the camera's colour or grey topic")
    packet = hasattr(message, "format") and bytes(message.data[:4]) == _H264_START
    if packet or any(codec in label.lower() for codec in _VIDEO_CODECS):
        raise BadImageError(
            "video packet", f"{label!r}; use the camera's raw or /compressed (JPEG) topic"
        )
    if hasattr(message, "format"):
        return _decompress(bytes(message.data))
    check_size(message.width, message.height)
    return _bridge(message) if decoder == "cv_bridge" else _unpack(message)


def check_size(width: int, height: int) -> None:
    if width * height == 0:
        raise BadImageError("empty image", f"{width}x{height}")
    if width * height > MAX_PIXELS:
        raise BadImageError("image too large", f"{width}x{height} is over 64 megapixels")


def _decompress(data: bytes) -> Pixels:
    try:
        picture = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP", "BMP", "TIFF"))
        check_size(*picture.size)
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
