import io
from dataclasses import replace

import numpy as np
import pytest
from images import START, camera_info, rgb, transforms, write_bag
from PIL import Image
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from sampling import PRIMARIES, keyframes
from walk import COLOUR_TOPIC, OPTICAL, THINGS, Walk

from latentstream_ros.camera import optics
from latentstream_ros.clock import SECOND
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.replay.recording import open_recording, sample

CAT = THINGS["a cat"].position
DEPTH = "/camera/aligned_depth_to_color/image_raw"


def bag(tmp_path, edit=lambda *row: [row], walk=None, seconds=3):
    """The start of a walk, with each row replaced by those that `edit` gives for it."""
    rows = [(f"/{topic}", *rest) for topic, *rest in (walk or Walk()).messages(seconds)]
    edited = [each for row in rows for each in edit(*row)]
    return write_bag(tmp_path / "bag", sorted(edited, key=lambda row: row[1]))


def error(frame):
    """How far from the cat the frame puts the spot at which it should show it."""
    return np.linalg.norm(frame.viewpoint.points(frame.viewpoint.project(CAT)[0]) - CAT)


@pytest.mark.parametrize("aligned", [True, False])
def test_a_walk_has_its_true_geometry_with_no_setting(tmp_path, aligned):
    walk = Walk(aligned=aligned)
    frames, recording = keyframes(walk.write_bag(tmp_path / "bag", 4, namespace="/robot"))
    assert not recording.notes and not recording.partial
    uv = np.random.default_rng(0).random((400, 2))
    for frame, truth in zip(frames, walk.keyframes(range(4)), strict=True):
        assert frame.pose.frame_id == "map"
        np.testing.assert_allclose(frame.pose.rigid.matrix(), truth.pose.rigid.matrix(), atol=1e-5)
        np.testing.assert_allclose(frame.viewpoint.rays(uv), truth.viewpoint.rays(uv), atol=1e-5)
        # The edges of the billboard fall on the wrong cells unless the depth is reprojected.
        apart = abs(frame.viewpoint.depth_at(uv) - truth.viewpoint.depth_at(uv))
        assert np.mean(apart < 0.3) > 0.96 and np.nanmedian(apart) < 0.03
    assert error(frames[2]) < 0.01


@pytest.mark.parametrize("rotation", ["90", "180", "270"])
def test_the_viewpoint_is_that_of_the_picture_as_it_is_stored(tmp_path, rotation):
    frame = keyframes(bag(tmp_path), rotation=(rotation,), max_side=128)[0][0]
    picture = np.asarray(Image.open(io.BytesIO(frame.jpeg)), int)
    rows, columns = np.nonzero(picture[..., 0] - picture[..., 2] > 45)
    fur = np.column_stack([columns + 0.5, rows + 0.5]) / picture.shape[1::-1]
    assert np.mean(np.linalg.norm(frame.viewpoint.points(fur) - CAT, axis=1) < 1.1) > 0.9


def test_what_is_logged_late_still_counts_and_delays_no_frame(tmp_path):
    def late(topic, second, message):
        delay = {"/tf": 0.15, DEPTH: 0.2, "/tf_static": 2.5}.get(topic, 0)
        return [(topic, second + delay, message)]

    recording = open_recording(bag(tmp_path, late))
    sent = [(time, frame) for time, frame in sample(recording, CameraConfig()) if frame]
    assert [time / SECOND - START for time, _ in sent] == [0, 1, 2]
    assert sent[1][1].pose.position[:2] == pytest.approx(Walk().robot(1)[:2])
    assert error(sent[2][1]) < 0.01


def test_depth_is_decoded_only_for_sampled_frames(tmp_path, monkeypatch):
    decoded, decode = [], optics.decode_depth
    monkeypatch.setattr(optics, "decode_depth", lambda each: decoded.append(1) or decode(each))
    assert len(keyframes(bag(tmp_path, seconds=6), sample_rate=1 / 3)[0]) == len(decoded) < 4


def test_with_only_odom_the_reason_is_given_once(tmp_path):
    frames, recording = keyframes(bag(tmp_path, walk=Walk(localised=False), seconds=9))
    assert all(frame.pose.frame_id == "odom" and frame.viewpoint for frame in frames)
    (note,) = recording.notes
    assert "goals are impossible" in note and "start a localiser" in note


@pytest.mark.parametrize(
    ("spoilt", "change", "says", "placed"),
    [
        (DEPTH, {"data": np.zeros(9, np.uint8)}, "is not used: short buffer", True),
        ("/camera/color/camera_info", {"k": np.zeros(9), "p": np.zeros(12)}, "calibrate", False),
        ("/tf_static", {"transforms": []}, "does not connect camera_color_optical_frame", False),
    ],
)
def test_a_frame_outlives_a_fault_in_what_goes_with_it(tmp_path, spoilt, change, says, placed):
    def spoil(topic, second, message):
        return [(topic, second, replace(message, **change) if topic == spoilt else message)]

    frames, recording = keyframes(bag(tmp_path, spoil))
    assert len(frames) == 3 and sum(says in note for note in recording.notes) == 1
    for frame in frames:
        assert frame.pose and bool(frame.viewpoint) == placed
        assert not placed or frame.viewpoint.depth is None


def test_depth_from_another_moment_is_not_used(tmp_path):
    path = bag(tmp_path, lambda *row: [] if row[:2] == (DEPTH, 2) else [row])
    assert [frame.viewpoint.depth is None for frame in keyframes(path)[0]] == [False, False, True]


def test_topics_with_unusual_names_can_be_named(tmp_path):
    names = {DEPTH: "/range", "/camera/color/camera_info": "/lens"}
    path = bag(tmp_path, lambda topic, *rest: [(names.get(topic, topic), *rest)])
    assert keyframes(path, [COLOUR_TOPIC])[0][2].viewpoint is None
    frames, recording = keyframes(path, camera_info_topic=("lens",), depth_topic=("range",))
    assert error(frames[2]) < 0.01 and not recording.notes and not recording.partial
    with pytest.raises(InputError, match=r"no depth topic /typo; it has .*/range"):
        keyframes(path, depth_topic=("/typo",))


def test_a_ros_1_bag_has_viewpoints_too(tmp_path):
    store = get_typestore(Stores.ROS1_NOETIC)
    fields = "geometry_msgs/TransformStamped[] transforms"
    store.register(get_types_from_msg(fields, "tf2_msgs/msg/TFMessage"))
    links = [
        ("/map", "/base_link", (3, 0, 0), (0, 0, 0, 1)),
        ("base_link", "eye", (0, 0, 1), OPTICAL),
    ]
    rows = [
        ("/cam/image_raw", 0, rgb(PRIMARIES[0], START, store)),
        ("/cam/camera_info", 0, camera_info((64, 48), 50, "/eye", START, store=store)),
        ("/tf", 0, transforms(links, START, store)),
    ]
    (frame,), _ = keyframes(write_bag(tmp_path / "old.bag", rows, store=store))
    assert frame.viewpoint.gaze == pytest.approx((3, 0, 0)) and frame.viewpoint.depth is None
