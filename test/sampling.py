"""The keyframes that a recording gives."""

import io

from PIL import Image

from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.replay.recording import open_recording, sample

PRIMARIES = [Image.new("RGB", (64, 48), colour) for colour in ("red", "lime", "blue")]


def keyframes(path, topics=(), **settings):
    recording = open_recording(path, topics)
    return [each for _, each in sample(recording, CameraConfig(**settings)) if each], recording


def seconds(path):
    frames, recording = keyframes(path)
    return [(each.captured - recording.start) / SECOND for each in frames]


def colours(frames):
    """The letter of the strongest channel near each frame's top left corner."""
    pixels = (Image.open(io.BytesIO(each.jpeg)).getpixel((9, 9)) for each in frames)
    return "".join("rgb"[pixel.index(max(pixel))] for pixel in pixels)
