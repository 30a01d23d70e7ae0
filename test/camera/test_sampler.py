import io

import numpy as np
import pytest
from footage import keyframe, photo
from images import pose
from PIL import Image, ImageFilter

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.outbox import Outbox
from latentstream_ros.camera.poses import PoseTrack
from latentstream_ros.camera.sampler import Sampler
from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.config import CameraConfig

SHARP = photo("coffee.png")
BLURRED = SHARP.filter(ImageFilter.GaussianBlur(4))


class Camera:
    def __init__(self, rotation=0, **settings):
        self.sampler = Sampler("c", CameraConfig(**settings), rotation=rotation)
        self.sent, self.decoded = [], 0

    def show(self, seconds, picture=SHARP, stamp=None):
        now = nanoseconds(1000 + seconds)

        def load():
            self.decoded += 1
            if picture is None:
                raise BadImageError("short buffer", "")
            return np.asarray(picture), now if stamp is None else nanoseconds(stamp)

        self.sent += filter(None, [self.sampler.flush(now), self.sampler.offer(now, now, load)])
        return self

    @property
    def times(self):
        return [round(each.captured / SECOND - 1000, 2) for each in self.sent]

    @property
    def picture(self):
        return Image.open(io.BytesIO(self.sent[-1].jpeg))


def test_a_fast_camera_is_sampled_without_decoding_the_rest():
    camera = Camera()
    for frame in range(150):
        camera.show(frame / 30)
    assert (camera.times, camera.decoded) == ([0, 1, 2, 3, 4], 5)
    assert camera.sampler.skips == {"between samples": 145}


def test_a_camera_at_the_sampling_rate_loses_nothing_to_jitter():
    camera, rng = Camera(), np.random.default_rng(0)
    for frame in range(50):
        camera.show(frame + rng.uniform(-0.1, 0.1))
    assert len(camera.sent) == 50


def test_a_sharp_frame_is_preferred_within_three_decodes():
    camera = Camera()
    for frame in range(90):
        camera.show(frame / 30, SHARP if frame < 30 or 48 <= frame < 54 else BLURRED)
    assert camera.times[:2] == [0, 1.67]
    assert (len(camera.sent), camera.decoded) == (3, 1 + 3 + 3)


def test_after_a_bad_frame_the_next_is_taken():
    camera = Camera().show(0, None).show(0.03)
    assert (camera.times, camera.sampler.faults) == ([0.03], {"short buffer": 1})


def test_a_camera_that_sends_only_bad_frames_is_not_decoded_at_full_rate():
    camera = Camera()
    for frame in range(90):
        camera.show(frame / 30, None)
    assert camera.decoded <= 10


@pytest.mark.parametrize("stamps", [(0, 0, 0), (5, 5, 5), (10800, 10801, 10802), (10, 10.1, 9.9)])
def test_stamps_that_are_not_on_our_clock_give_way_to_arrival(stamps):
    camera = Camera()
    for second, stamp in enumerate(stamps):
        camera.show(second, stamp=stamp)
    assert camera.times == [0, 1, 2]
    assert (camera.sampler.skew is None) == (len(set(stamps)) == 1)


def test_a_stamp_on_our_clock_gives_the_time_of_capture():
    assert Camera().show(5, stamp=1004.8).times == [4.8]


def test_darkness_is_reported_but_dim_footage_is_kept():
    noise = np.random.default_rng(0).integers(0, 16, (360, 640, 3), np.uint8)
    camera = Camera().show(0, noise).show(1, SHARP.point(lambda value: value // 8))
    assert [bool(each.jpeg) for each in camera.sent] == [False, True]


@pytest.mark.parametrize(
    ("size", "kept"),
    [
        ((2, 2), (2, 2)),
        ((332, 27), (332, 27)),
        ((3840, 2160), (640, 360)),
        ((720, 1280), (360, 640)),
    ],
)
def test_sizes(size, kept):
    assert Camera().show(0, Image.new("RGB", size, "red")).picture.size == kept


@pytest.mark.parametrize(("rotation", "corner"), [(90, (19, 0)), (180, (39, 19)), (270, (0, 39))])
def test_rotation_is_clockwise(rotation, corner):
    picture = Image.new("RGB", (40, 20))
    picture.paste("white", (0, 0, 8, 8))
    assert min(Camera(rotation=rotation).show(0, picture).picture.getpixel(corner)) > 200


def test_the_outbox_resends_only_while_the_other_side_answers():
    outbox, frames = Outbox(1e9), [keyframe(None, second) for second in range(10)]
    for second, frame in enumerate(frames):
        outbox.hold(frame, second * SECOND)
    assert outbox.overdue(10 * SECOND) == []
    outbox.acknowledge(frames[9].id)
    assert outbox.overdue(10 * SECOND) == frames[:2]
    assert outbox.overdue(10 * SECOND) == []


def test_a_full_outbox_loses_its_oldest():
    outbox = Outbox(1000)
    for second in range(10):
        outbox.hold(keyframe(None, second), 0)
    outbox.allow()
    assert (len(outbox), outbox.lost, outbox.overdue(9 * SECOND)[0]) == (3, 7, keyframe(None, 7))


def track(kind, *poses):
    poses_ = PoseTrack(CameraConfig())
    for second, x, *turn in poses:
        poses_.add(
            second * SECOND, second * SECOND, pose(x, second, kind=kind, turn=turn or (0, 0, 0, 1))
        )
    return poses_


@pytest.mark.parametrize("kind", ["PoseStamped", "PoseWithCovarianceStamped", "Odometry"])
def test_close_poses_are_interpolated_the_short_way_round(kind):
    found = track(kind, (10, 1.0), (11, 3.0, 0, 0, -1, 0)).at(nanoseconds(10.5))
    assert (found.position, found.frame_id) == ((2, 0, 0), "map")
    assert np.abs(found.orientation) == pytest.approx([0, 0, 0.7071, 0.7071], abs=1e-4)


def test_a_pose_is_held_across_a_stop_but_not_after_odometry_dies():
    amcl = track("PoseWithCovarianceStamped", (10, 1.0), (600, 2.0))
    assert amcl.at(599 * SECOND).position[0] == 1
    assert amcl.at(9000 * SECOND).position[0] == 2
    assert amcl.at(5 * SECOND) is None
    assert track("Odometry", (10, 1.0)).at(60 * SECOND) is None
    assert track("PoseStamped", (10, float("nan"))).at(11 * SECOND) is None
