from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image
from sampling import PRIMARIES, colours, keyframes, seconds

from latentstream_ros.camera.hdr import HLG, PQ
from latentstream_ros.clock import SECOND
from latentstream_ros.replay.recording import open_recording

RED, GREEN, BLUE = PRIMARIES


def write_streams(path, *pictures, **context):
    """Three seconds, with one stream for each picture."""
    with av.open(path, "w") as video:
        streams = [video.add_stream("libx264", rate=1, width=64, height=48) for _ in pictures]
        for stream in streams:
            for name, value in context.items():
                setattr(stream.codec_context, name, value)
        for stream, picture in zip(streams, pictures, strict=True):
            for second in range(3):
                frame = av.VideoFrame.from_ndarray(np.asarray(picture))
                frame.pts = second
                video.mux(stream.encode(frame))
            video.mux(stream.encode())
    return path


def first_picture(path):
    return next(open_recording(path).shots()).load()[0]


def test_joined_files_are_read_past_the_restart(tmp_path):
    parts = [write_streams(tmp_path / "part.ts", picture).read_bytes() for picture in (RED, BLUE)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    frames, recording = keyframes(tmp_path / "joined.ts")
    assert colours(frames) == "rrrbbb" and recording.duration == 6 * SECOND


def test_each_video_stream_is_a_camera(tmp_path):
    video = write_streams(tmp_path / "two.mkv", RED, BLUE)
    assert colours(keyframes(video)[0]) == "rbrbrb"
    assert colours(keyframes(video, ["image_2"])[0]) == "bbb"


def test_wide_pixels_are_made_square(tmp_path):
    video = write_streams(tmp_path / "v.mp4", RED, sample_aspect_ratio=Fraction(2))
    assert first_picture(video).shape == (48, 128, 3)


def hdr_signal(srgb, transfer, full_range):
    """Y, Cb and Cr in ten bits, by BT.2087 and BT.2100, with white at 203 nits."""
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    weights = np.array([0.2627, 0.6780, 0.0593])
    nits = 203 * (to_bt2020 @ ((np.array(srgb) / 255 + 0.055) / 1.055) ** 2.4)
    if transfer == PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)
    else:
        scene = nits / 1000 * (weights @ nits / 1000) ** (1 / 1.2 - 1)
        bright = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    luma = weights @ signal
    blue, red = (signal[2] - luma) / 1.8814, (signal[0] - luma) / 1.4746
    black, span, chroma = (0, 1023, 1023) if full_range else (64, 876, 896)
    return round(black + span * luma), round(512 + chroma * blue), round(512 + chroma * red)


@pytest.mark.parametrize("transfer", [HLG, PQ])
@pytest.mark.parametrize("colour", [(190, 40, 30), (50, 160, 70)])
@pytest.mark.parametrize("full_range", [False, True])
def test_hdr_video_keeps_its_colours(tmp_path, transfer, colour, full_range):
    frame = av.VideoFrame(64, 48, "yuv420p10le")
    for plane, level in zip(frame.planes, hdr_signal(colour, transfer, full_range), strict=True):
        plane.update(np.full(plane.buffer_size // 2, level, "<u2").tobytes())
    with av.open(tmp_path / "hdr.mp4", "w") as video:
        stream = video.add_stream("libx264", 1, {"qp": "1"}, width=64, height=48)
        context = stream.codec_context
        context.pix_fmt, context.color_trc = "yuv420p10le", transfer
        context.colorspace = context.color_primaries = 9
        context.color_range = frame.color_range = 2 if full_range else 1
        video.mux([*stream.encode(frame), *stream.encode()])
    assert first_picture(tmp_path / "hdr.mp4")[24, 32].tolist() == pytest.approx(colour, abs=5)


def test_a_folder_of_pictures_comes_in_natural_order(tmp_path):
    for name, picture in zip(("f_2.jpg", "f_9.PNG", "f_10.jpg"), PRIMARIES, strict=True):
        picture.save(tmp_path / name)
    frames, recording = keyframes(tmp_path)
    assert colours(frames) == "rgb" and not recording.partial


def test_pictures_named_by_time_keep_their_times(tmp_path):
    for name in ("1700000000.5.png", "1700000004.0.png"):
        GREEN.save(tmp_path / name)
    assert seconds(tmp_path) == [0, 3.5]


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    RED.save(tmp_path / "a.jpg", exif=exif)
    assert first_picture(tmp_path).shape == (64, 48, 3)


@pytest.mark.parametrize(("name", "says"), [("b.jpg", "1 undecodable"), ("b.mp4", "b.mp4")])
def test_what_a_folder_loses_is_named(tmp_path, name, says):
    RED.save(tmp_path / "a.jpg")
    (tmp_path / name).write_bytes(b"junk")
    _, recording = keyframes(tmp_path)
    assert recording.partial and says in recording.notes[0]
