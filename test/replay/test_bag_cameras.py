"""Which of a bag's topics are read, and how video topics and rotations come out."""

import io

import numpy as np
import pytest
from images import START, STORE, compressed, encoded, header, raw, rgb, video_packets, write_bag
from PIL import Image
from rosbags.typesys import get_types_from_msg
from sampling import PRIMARIES, colours, keyframes

from latentstream_ros.camera.decode import FFMPEG_TYPE, FOXGLOVE_TYPE
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError

RED = rgb(PRIMARIES[0])
GREY = raw("mono8", bytes([99]) * 64 * 48)
RAMP = np.linspace(500, 4000, 64 * 48).astype("<u2").tobytes()
THEORA_TYPE = "theora_image_transport/msg/Packet"

for name, fields in {
    FOXGLOVE_TYPE: "builtin_interfaces/Time timestamp\nstring frame_id\n"
    "uint8[] data\nstring format",
    FFMPEG_TYPE: "std_msgs/Header header\nint32 width\nint32 height\nstring encoding\n"
    "uint64 pts\nuint8 flags\nbool is_bigendian\nuint8[] data",
    THEORA_TYPE: "std_msgs/Header header",
}.items():
    STORE.register(get_types_from_msg(fields, name))


def bag_of(tmp_path, topics):
    return write_bag(tmp_path / "bag", [(topic, 0, message) for topic, message in topics.items()])


def foxglove(data, codec, seconds):
    return STORE.types[FOXGLOVE_TYPE](header(seconds).stamp, "", np.frombuffer(data, "u1"), codec)


def ffmpeg(data, codec, seconds):
    data = np.frombuffer(data, "u1")
    return STORE.types[FFMPEG_TYPE](header(seconds), 64, 48, codec, 0, 0, False, data)


@pytest.mark.parametrize(
    ("read", "left_out"),
    [
        (["/c/image_rect_color"], {"/c/image_rect": GREY}),
        (["/c/color/image_raw"], {"/c/infra1/image_rect_raw": GREY, "/c/infra2/image_raw": GREY}),
        (["/c/color/image_raw"], {"/c/depth/image_raw": raw("mono16", RAMP)}),
        (["/zed/left/image_rect_color"], {"/zed/right/image_rect_color": RED}),
        (["/side/left/image_raw", "/side/right/image_raw"], {}),
        (["/front/image_raw", "/rear/image_raw"], {}),
    ],
)
def test_a_device_is_one_camera_and_the_rest_is_named(tmp_path, read, left_out):
    frames, recording = keyframes(bag_of(tmp_path, left_out | dict.fromkeys(read, RED)))
    assert [each.id.camera for each in frames] == read and not recording.partial
    assert sorted(note.split()[0] for note in recording.notes) == sorted(left_out)


def test_two_broken_streams_are_both_counted(tmp_path):
    topics = {"/image": raw("rgb8", b"x", step=192), "/image/compressed": compressed(b"x")}
    with pytest.raises(InputError, match=r"1 short buffer.*1 undecodable image"):
        keyframes(bag_of(tmp_path, topics))


def test_sixteen_bit_infrared_is_read_when_named(tmp_path):
    bag = bag_of(tmp_path, {"/c/ir/image_raw": raw("16UC1", RAMP)})
    with pytest.raises(InputError, match="name it with --topic"):
        keyframes(bag)
    [frame], _ = keyframes(bag, ["/c/ir/image_raw"])
    assert Image.open(io.BytesIO(frame.jpeg)).convert("L").getextrema()[1] > 240


@pytest.mark.parametrize(("topic", "partial"), [("/rear/theora", True), ("/front/theora", False)])
def test_an_unreadable_camera_makes_the_result_partial(tmp_path, topic, partial):
    topics = {"/front/image_raw": RED, topic: STORE.types[THEORA_TYPE](header())}
    _, recording = keyframes(bag_of(tmp_path, topics))
    assert recording.partial == partial and THEORA_TYPE in recording.notes[0]


@pytest.mark.parametrize(
    ("wrap", "encoder", "label"),
    [
        (foxglove, "libx264", "h264"),
        (foxglove, "libx265", "h265"),
        (ffmpeg, "libx264", "libx264"),
        (ffmpeg, "libx265", "hevc;nv12;bgr8;bgr8"),
        (compressed, "libx264", "h264"),
        (compressed, "libx265", ""),
    ],
)
def test_a_video_topic_is_a_camera_beside_the_others(tmp_path, wrap, encoder, label):
    packets = enumerate(video_packets(PRIMARIES, encoder))
    rows = [("/front/video", at, wrap(data, label, START + at)) for at, data in packets]
    bag = write_bag(tmp_path / "bag", [*rows, ("/rear/compressed", 3, compressed(encoded()))])
    frames, recording = keyframes(bag)
    assert sorted(colours(frames)) == sorted("rgbr") and not recording.partial
    assert colours(each for each in frames if each.id.camera == "/front/video") == "rgb"


def test_packets_before_the_first_keyframe_are_reported(tmp_path):
    packets = video_packets(PRIMARIES)
    rows = [("/v", at, foxglove(data, "h264", at)) for at, data in enumerate(packets[1:] + packets)]
    frames, recording = keyframes(write_bag(tmp_path / "bag", rows))
    assert colours(frames) == "rgb"
    assert recording.partial and "2 of 5 video packets give no picture" in recording.notes[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"rotation": "90,0,180"},
        {"rotation": "a=90, c=180"},
        {"rotation": [180, 90, 0], "image_topic": ["c/image", "a/image", "b/image"]},
        {"rotation": ["180", "a=90", "/b/image=0"]},
    ],
)
def test_each_camera_has_its_own_rotation(tmp_path, settings):
    upright = Image.new("RGB", (64, 48), "blue")
    upright.paste("red", (0, 0, 32, 24))
    angles = {"/b/image": 0, "/c/image": 180, "/a/image": 90}
    topics = {topic: rgb(upright.rotate(angle, expand=True)) for topic, angle in angles.items()}
    camera = Config().updated(settings).camera
    frames, _ = keyframes(bag_of(tmp_path, topics), **vars(camera))
    assert colours(frames) == "rrr"
    assert {Image.open(io.BytesIO(each.jpeg)).size for each in frames} == {(64, 48)}


def test_rotations_that_fit_no_camera_are_named(tmp_path):
    bag = bag_of(tmp_path, {"/a/image": RED})
    with pytest.raises(InputError, match="rotation has 2 angles for the cameras /a/image"):
        keyframes(bag, rotation=("0", "90"))
    assert "rotation names rear" in keyframes(bag, rotation=("rear=90",))[1].notes[0]
