"""Pictures, videos and keyframes for tests."""

import importlib.metadata
import io
from fractions import Fraction

import numpy as np
from PIL import Image, ImageOps

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import SECOND

SIZE = (640, 360)
TOUR = (
    "chelsea.png",
    "coffee.png",
    "astronaut.png",
    "chelsea.png",
    "rocket.jpg",
    "motorcycle_left.png",
)
"""Five seconds each: a cat, a coffee, an astronaut, the cat again, a rocket, a motorcycle."""


def photo(name):
    path = importlib.metadata.distribution("scikit-image").locate_file(f"skimage/data/{name}")
    return ImageOps.pad(Image.open(path).convert("RGB"), SIZE)


def tour():
    return [picture for name in TOUR for picture in [photo(name)] * 5]


def jpeg(picture):
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=85)
    return data.getvalue()


def keyframe(picture, second, camera="/image", run="a", pose=None):
    time = round(second * SECOND)
    data = jpeg(picture) if picture else b""
    return Keyframe(FrameId(camera, run, round(second * 1000)), time, time, data, pose)


def write_video(path, pictures, times=None):
    import av  # The tests of `make gpu-check` run without it.

    with av.open(path, "w") as video:
        stream = video.add_stream("libx264", rate=1, options={"crf": "12", "bf": "0"})
        stream.codec_context.width, stream.codec_context.height = pictures[0].size
        stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        for picture, time in zip(pictures, times or range(len(pictures)), strict=True):
            frame = av.VideoFrame.from_ndarray(np.asarray(picture.convert("RGB")))
            frame.pts, frame.time_base = round(time * 1000), Fraction(1, 1000)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path
