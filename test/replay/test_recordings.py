import shutil
import sqlite3

import av
import numpy as np
import pytest
import yaml
from footage import photo, write_video
from images import START, compressed, encoded, pose, raw, rgb, write_bag
from PIL import Image
from rosbags.typesys import Stores, get_typestore
from sampling import keyframes, seconds

from latentstream_ros.errors import InputError
from latentstream_ros.replay.recording import open_recording

RED = Image.new("RGB", (64, 48), "red")
ROWS = [("/cam/image_raw", second, rgb(RED, START + second)) for second in range(3)]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("compression", [None, "FILE", "MESSAGE"])
def test_a_bag_opens_as_a_folder_as_a_bare_file_and_without_metadata(
    tmp_path, storage, compression
):
    bag = write_bag(tmp_path / "bag", ROWS, storage, compression)
    assert seconds(bag) == seconds(next(bag.glob("bag*"))) == [0, 1, 2]
    (bag / "metadata.yaml").unlink()
    assert seconds(bag) == [0, 1, 2]


def test_ros_1(tmp_path):
    store = get_typestore(Stores.ROS1_NOETIC)
    bag = write_bag(
        tmp_path / "old.bag", [("/image", at, rgb(RED, store=store)) for at in (0, 1)], store=store
    )
    assert seconds(bag) == [0, 1]


def test_split_files_are_read_in_order_of_time(tmp_path):
    (tmp_path / "bag").mkdir()
    for name, row in zip(("bag_9", "bag_10", "bag_11"), ROWS, strict=True):
        shutil.copy(next(write_bag(tmp_path / name, [row]).glob("*.mcap")), tmp_path / "bag")
    assert seconds(tmp_path / "bag") == [0, 1, 2]


def test_neither_missing_definitions_nor_a_differing_qos_hides_frames(tmp_path):
    bag = write_bag(tmp_path / "bag", ROWS, "SQLITE3")
    with sqlite3.connect(bag / "bag.db3") as database:
        database.execute("DELETE FROM message_definitions")
    metadata = yaml.safe_load((bag / "metadata.yaml").read_text())
    topic = metadata["rosbag2_bagfile_information"]["topics_with_message_count"][0]
    topic["topic_metadata"]["offered_qos_profiles"] = "- history: 3"
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    assert seconds(bag) == [0, 1, 2]


def test_missing_messages_are_never_silent(tmp_path):
    bag = write_bag(tmp_path / "bag", ROWS, "SQLITE3")
    with sqlite3.connect(bag / "bag.db3") as database:
        database.execute("DELETE FROM messages WHERE id = 2")
    _, recording = keyframes(bag)
    assert recording.partial and "declares 3 messages, but its files hold 2" in recording.notes[0]


def test_an_mcap_cut_short_gives_what_survives_and_is_left_alone(tmp_path):
    rows = [("/image", second, rgb(photo("coffee.png"))) for second in range(10)]
    file = next(write_bag(tmp_path / "bag", rows).glob("*.mcap"))
    file.write_bytes(cut := file.read_bytes()[: file.stat().st_size // 2])
    frames, recording = keyframes(file)
    assert 2 <= len(frames) < 10 and recording.partial and file.read_bytes() == cut


def test_each_camera_is_read_once_and_depth_is_left_out(tmp_path):
    depth = raw("16UC1", bytes(64 * 48 * 2))
    topics = {
        "/a/image_raw": rgb(RED),
        "/a/image_raw/compressed": compressed(encoded()),
        "/a/depth": depth,
        "/b": compressed(encoded()),
    }
    bag = write_bag(tmp_path / "bag", [(topic, 0, message) for topic, message in topics.items()])
    frames, recording = keyframes(bag)
    assert [each.id.camera for each in frames] == ["/a/image_raw", "/b"]
    assert any("/a/depth is left out" in note for note in recording.notes)
    assert [each.id.camera for each in keyframes(bag, ["b"])[0]] == ["/b"]
    with pytest.raises(InputError, match=r"no image topic /c; its topics: .*/a/image_raw"):
        keyframes(bag, ["/c"])


def test_a_camera_whose_raw_topic_is_empty_is_read_from_its_compressed_one(tmp_path):
    bag = write_bag(
        tmp_path / "bag",
        [ROWS[0], ("/cam/image_raw/compressed", 0, compressed(encoded()))],
        "SQLITE3",
    )
    with sqlite3.connect(bag / "bag.db3") as database:
        database.execute("DELETE FROM messages WHERE id = 1")
    assert len(keyframes(bag)[0]) == 1


def test_a_bag_without_a_camera_lists_its_topics(tmp_path):
    with pytest.raises(InputError, match="no colour or grey camera; its topics: /odom"):
        keyframes(write_bag(tmp_path / "bag", [("/odom", 0, pose(0.0))]))


def test_frames_carry_the_pose_at_capture(tmp_path):
    late = rgb(RED, START + 2.5)
    rows = [
        ROWS[0],
        ("/pose", 2, pose(2.0, START + 2)),
        ("/pose", 3, pose(4.0, START + 3)),
        (ROWS[0][0], 3.1, late),
    ]
    bag = write_bag(tmp_path / "bag", rows)
    frames, _ = keyframes(bag, pose_topic="pose")
    assert frames[0].pose is None and frames[1].pose.position[0] == pytest.approx(3)
    with pytest.raises(InputError, match="no pose topic /odom; it has /pose"):
        keyframes(bag, pose_topic="/odom")


def test_a_variable_frame_rate_keeps_its_times(tmp_path):
    assert seconds(write_video(tmp_path / "v.mp4", [RED] * 4, [0, 0.2, 1.3, 7])) == [0, 1.3, 7]


def test_a_phone_video_comes_out_upright(tmp_path):
    sideways = Image.new("RGB", (64, 32))
    sideways.paste("white", (0, 0, 16, 16))
    data = bytearray(write_video(tmp_path / "v.mp4", [sideways] * 2).read_bytes())
    # The track header's matrix, as a phone held upright writes it: a quarter turn clockwise.
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = np.array([0, 65536, 0, -65536, 0], ">i4").tobytes()
    (tmp_path / "v.mp4").write_bytes(data)
    pixels, _ = next(open_recording(tmp_path / "v.mp4").shots()).load()
    assert pixels.shape == (64, 32, 3) and pixels[4, 28].min() > 200


@pytest.mark.parametrize("name", ["x.mp4", "x.mcap", "x.db3", "x.bag", "x.mcap.zstd", "x.txt"])
@pytest.mark.parametrize("content", [b"", b"not a recording at all " * 50])
def test_a_file_that_is_no_recording_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="x\\."):
        keyframes(tmp_path / name)


def test_a_file_without_video_is_refused(tmp_path):
    with av.open(tmp_path / "sound.wav", "w") as sound:
        stream, frame = sound.add_stream("pcm_s16le"), av.AudioFrame(samples=100)
        frame.sample_rate = 48000
        sound.mux(stream.encode(frame))
    with pytest.raises(InputError, match="no video stream"):
        keyframes(tmp_path / "sound.wav")
