import math

import numpy as np
import pytest
from images import pose, transforms
from walk import OPTICAL

from latentstream_ros.camera.locator import Locator
from latentstream_ros.camera.transforms import Moment, TransformError
from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.config import CameraConfig

LEVEL, LEFT = (0, 0, 0, 1), (0, 0, math.sqrt(0.5), math.sqrt(0.5))


class Robot:
    def __init__(self, **settings):
        self.locator = Locator(CameraConfig(**settings))

    def tf(self, second, parent, child, x=0.0, turn=LEVEL, skew=0, static=False):
        message = transforms([(parent, child, (x, 0, 0), turn)], second + skew)
        self.locator.tree.add(nanoseconds(second), message, static=static)
        return self

    def pose(self, second, x, variance=0.01, frame="map", kind="PoseWithCovarianceStamped"):
        message = pose(x, second, frame, kind)
        message.pose.covariance[::7] = (variance, variance, 1e6, 1e6, 1e6, variance)
        self.locator.poses.add(nanoseconds(second), nanoseconds(second), message)
        return self

    def at(self, second, camera=""):
        return self.locator.robot(moment(second), camera)

    def x(self, second):
        found, _ = self.at(second)
        return found and pytest.approx(found.position[0], abs=1e-6)


def moment(second):
    return Moment(nanoseconds(second), nanoseconds(second))


def driving(skew=0, **settings):
    robot = Robot(**settings)
    for second in (10, 11, 12):
        robot.tf(second, "odom", "base_link", second - 10, skew=skew)
    return robot


def test_tf_is_composed_and_interpolated_at_the_stamp():
    found, trouble = driving(map_id="attic").tf(10, "/map", "odom", 5, LEFT).at(10.5)
    assert (found.frame_id, found.map_id, trouble) == ("map", "attic", "")
    assert (*found.position, *found.orientation) == pytest.approx((5, 0.5, 0, *LEFT))


def test_with_only_odom_the_pose_is_kept_and_the_reason_is_given():
    found, trouble = driving().at(11)
    assert found.frame_id == "odom" and "goals are impossible" in trouble
    assert "does not connect base_link to map_frame (map)" in trouble
    assert driving(map_frame="odom").at(11)[1] == ""


def test_a_localiser_that_stops_leaves_odom_and_odometry_that_stops_leaves_nothing():
    robot = driving().tf(1, "map", "odom", 5)
    assert robot.at(10)[0].frame_id == "map" and robot.at(12)[0].frame_id == "odom"
    assert robot.at(14) == (None, "frames have no pose: tf from odom to base_link has stopped")


def test_nothing_is_interpolated_across_a_relocalisation():
    assert driving().tf(10, "map", "odom", 0).tf(11, "map", "odom", 2).x(10.5) == 0.5
    direct = Robot().tf(10, "map", "base_link", 1).tf(10.1, "map", "base_link", 21)
    topic = Robot(pose_topic="pose").pose(10, 1).pose(10.1, 21)
    for robot in (direct, topic):
        assert (robot.x(10.04), robot.x(10.06)) == (1, 21)


def test_tf_on_another_clock_is_matched_by_arrival_and_a_loop_of_a_bag_starts_afresh():
    assert driving(skew=3 * 3600).x(11.5) == 1.5
    robot = driving().tf(13, "odom", "base_link", 7, skew=-10)
    assert robot.locator.robot(Moment(3 * SECOND, 13 * SECOND), "")[0].position[0] == 7


def test_fast_tf_is_thinned_without_losing_the_past():
    robot = Robot()
    for step in range(3000):
        robot.tf(10 + step / 1000, "map", "base_link", step / 1000)
    assert robot.x(10.505) == 0.505


def test_a_covariance_says_when_the_robot_is_lost():
    robot = Robot(pose_topic="pose").pose(10, 0, 9999).pose(11, 20).pose(12, 21).pose(13, 0, 4)
    assert [robot.x(second) for second in (10.9, 11, 12.9, 13, 99)] == [None, 20, 21, None, None]
    assert "pose says that the robot is lost" in robot.at(13)[1]
    drifting = Robot(pose_topic="odom").pose(10, 1, 400, "odom", "Odometry")
    assert drifting.x(10) == 1 and "goals are impossible" in drifting.at(10)[1]
    assert drifting.pose(11, 1, 9999, "odom", "Odometry").x(11) is None


def test_a_pose_is_not_carried_over_to_another_map():
    robot = Robot(pose_topic="pose").pose(10, 1)
    robot.locator.change_map("cellar")
    assert robot.x(11) is None and robot.pose(12, 2).at(12)[0].map_id == "cellar"


@pytest.mark.parametrize(
    ("frame", "turn"), [("eye_optical", OPTICAL), ("eye", OPTICAL), ("camera_link", LEVEL)]
)
def test_a_camera_rides_on_a_pose_topic_and_a_body_frame_is_made_optical(frame, turn):
    robot = Robot(pose_topic="pose").pose(10, 3).tf(0, "base_link", frame, 0.5, turn, static=True)
    camera = robot.locator.camera(moment(10), frame, robot.at(10)[0])
    np.testing.assert_allclose(
        camera[:3], [[0, 0, 1, 3.5], [-1, 0, 0, 0], [0, -1, 0, 0]], atol=1e-9
    )


def test_the_base_is_that_of_the_robot_that_carries_the_camera():
    robot = Robot().tf(10, "map", "a/base_link", 1).tf(10, "map", "b/base_link", 2)
    assert robot.tf(0, "b/base_link", "eye").at(10, "eye")[0].position[0] == 2
    assert "set base_frame" in robot.at(10)[1]
    assert Robot(base_frame="hull").tf(10, "map", "hull", 3).x(10) == 3
    by_hand = Robot().tf(10, "map", "eye_optical", 1, OPTICAL).at(10, "eye_optical")[0]
    assert by_hand.orientation == pytest.approx(LEVEL)


def test_a_camera_alone_has_no_pose_and_no_trouble():
    assert Robot().tf(1, "camera_link", "eye", static=True).at(10, "eye") == (None, "")


@pytest.mark.parametrize(
    "link",
    [
        ("odom", "base_link", math.nan),
        ("odom", "base_link", math.inf),
        ("odom", "base_link", 0, (0, 0, 0, 0)),
        ("base_link", "base_link"),
        ("", "base_link"),
    ],
)
def test_a_broken_transform_is_refused_and_changes_nothing(link):
    robot = driving()
    with pytest.raises(TransformError, match="is ignored"):
        robot.tf(12.5, *link)
    assert robot.x(12.5) == 2


def test_a_loop_in_tf_is_named():
    robot = driving().tf(12, "base_link", "odom")
    assert robot.at(12) == (
        None,
        "frames have no pose: tf has a loop: base_link -> odom -> base_link",
    )
    assert not robot.locator.is_behind(moment(12), "", expects_tf=True)
