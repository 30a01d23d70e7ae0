import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from images import compressed, encoded, raw
from PIL import Image

from latentstream_ros.camera.decode import BadImageError, decode
from latentstream_ros.camera.sampler import Sampler
from latentstream_ros.config import CameraConfig

RED_PIXELS = {
    "rgb8": b"\xff\0\0",
    "bgr8": b"\0\0\xff",
    "8UC3": b"\0\0\xff",
    "rgba8": b"\xff\0\0\0",
    "bgra8": b"\0\0\xff\0",
    "rgb16": b"\xff\xff\0\0\0\0",
    "bgr16": b"\0\0\0\0\xff\xff",
    "rgba16": b"\xff\xff" + bytes(6),
    "bgra16": bytes(4) + b"\xff\xff\0\0",
}
RED_PAIRS = {
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), bytes([81, 90, 81, 240])),
    **dict.fromkeys(("uyvy", "yuv422"), bytes([90, 81, 240, 81])),
}
BAYER = [f"bayer_{order}{bits}" for order in ("rggb", "bggr", "gbrg", "grbg") for bits in (8, 16)]
ENCODINGS = [*RED_PIXELS, *RED_PAIRS, "nv12", "nv21", *BAYER]


def red_rows(encoding, width, height):
    if encoding in RED_PIXELS:
        return [RED_PIXELS[encoding] * width] * height
    if encoding in RED_PAIRS:
        return [RED_PAIRS[encoding] * (width // 2)] * height
    if encoding.startswith("nv"):
        chroma = bytes([90, 240] if encoding == "nv12" else [240, 90])
        return [bytes([81]) * width] * height + [chroma * (width // 2)] * (height // 2)
    size = 2 if encoding.endswith("16") else 1
    sites = [(b"\xff" if colour == "r" else b"\0") * size for colour in encoding[6:10]]
    return [b"".join(pair) * (width // 2) for pair in (sites[:2], sites[2:])] * (height // 2)


def is_red(pixels):
    return pixels.dtype == np.uint8 and np.abs(pixels.astype(int) - (255, 0, 0)).max() < 8


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_red_stays_red(encoding):
    rows = red_rows(encoding, 64, 48)
    pixels = decode(raw(encoding, b"".join(rows), step=len(rows[0])))
    assert pixels.shape == (48, 64, 3) and is_red(pixels)


@settings(max_examples=200)
@given(
    st.sampled_from(ENCODINGS),
    st.integers(2, 20),
    st.integers(2, 20),
    st.integers(0, 7),
    st.booleans(),
)
def test_red_stays_red_at_any_size_and_stride(encoding, half_width, half_height, padding, big):
    width, height = 2 * half_width + (encoding in RED_PIXELS), 2 * half_height
    rows = [row + b"\x77" * padding for row in red_rows(encoding, width, height)]
    assert is_red(decode(raw(encoding, b"".join(rows), width, height, len(rows[0]), big)))


@settings(max_examples=400)
@given(
    st.sampled_from([*ENCODINGS, "mono8", "mono16", "8UC1", "32FC1", "", "RGB8", "junk"]),
    st.binary(max_size=400),
    st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 40)),
    st.integers(-(2**62), 2**62),
)
def test_any_message_gives_a_keyframe_or_is_counted(encoding, data, shape, stamp):
    for message in (raw(encoding, data, *shape), compressed(data, encoding)):
        sampler = Sampler("c", CameraConfig())
        keyframe = sampler.offer(10**10, 10**10, lambda: (decode(message), stamp))  # noqa: B023
        assert bool(keyframe and keyframe.jpeg) != bool(sampler.faults)
        assert not keyframe or 8 * 10**9 < keyframe.captured <= 10**10


def test_thermal_grey_is_stretched_in_either_byte_order():
    values = np.linspace(7000, 8000, 64 * 48).astype(np.uint16)
    little = decode(raw("mono16", values.astype("<u2").tobytes()))
    assert (little.min(), little.max()) == (0, 255)
    assert np.array_equal(little, decode(raw("mono16", values.astype(">u2").tobytes(), big=1)))


def test_a_twelve_bit_sensor_is_not_taken_for_darkness():
    assert is_red(decode(raw("rgb16", b"\xff\x0f\0\0\0\0" * 64 * 48)))


@pytest.mark.parametrize("encoding", ["mono8", "8UC1"])
def test_grey(encoding):
    assert (decode(raw(encoding, bytes([77]) * 64 * 48)) == 77).all()


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("label", ["jpeg", "jpg", "png", "", "rgb8; jpeg compressed bgr8"])
def test_the_label_never_swaps_channels(kind, label):
    assert is_red(decode(compressed(encoded(kind), label)))


@pytest.mark.parametrize("encoding", BAYER[::2])
def test_a_compressed_mosaic_is_demosaiced(encoding):
    data = io.BytesIO()
    Image.frombytes("L", (64, 48), b"".join(red_rows(encoding, 64, 48))).save(data, "PNG")
    assert is_red(decode(compressed(data.getvalue(), f"{encoding}; png compressed ")))


def test_a_jpeg_under_a_raw_encoding_is_decoded():
    assert is_red(decode(raw("rgb8", encoded().ljust(64 * 48 * 3, b"\0"))))


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n\0\0\0\r"
        + chunk
        + struct.pack(">I", zlib.crc32(chunk))
        + b"\0\0\0\0IDAT"
    )


@pytest.mark.parametrize(
    ("message", "says"),
    [
        (raw("32FC1", bytes(64 * 48 * 4)), "depth image: '32FC1'; use the camera's colour"),
        (raw("16UC1", bytes(64 * 48 * 2)), "depth image: '16UC1'"),
        (compressed(b"x", "16UC1; compressedDepth png"), "depth image"),
        (compressed(b"\0\0\0\1\x67", "h264"), "video packet: 'h264'; use the camera's raw"),
        (compressed(b"\0\0\0\1\x67", ""), "video packet"),
        (raw("rgb8", bytes(64 * 48 * 3), step=0), "bad step"),
        (raw("nv24", bytes(64 * 48 * 3)), "unknown encoding: 'nv24'"),
        (raw("32FC3", bytes(64 * 48 * 12)), "unknown encoding: '32FC3'"),
        (raw("rgb8", bytes(100), step=192), "short buffer"),
        (raw("rgb8", b"", 0, 0), "empty image"),
        (compressed(encoded(size=(640, 480))[:3000]), "undecodable image"),
        (raw("rgb8", b"", 9000, 9000), "image too large"),
        (compressed(png_header(9000, 9000), "png"), "image too large"),
        (compressed(png_header(90000, 90000), "png"), "image too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(message, says):
    with pytest.raises(BadImageError, match=says):
        decode(message)
