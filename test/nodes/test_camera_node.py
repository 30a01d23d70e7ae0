import array
import io
import subprocess
import sys
import time

import numpy as np
import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped
from images import encoded, video_packets
from latentstream_ros.msg import Keyframe
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from PIL import Image
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage
from waiting import until
from walk import COLOUR_TOPIC, THINGS, Walk

from latentstream_ros.nodes.conversions import to_time
from latentstream_ros.nodes.keyframes import from_keyframe

RED, BLUE = (Image.new("RGB", (64, 48), colour) for colour in ("red", "blue"))


def colours(keyframes):
    pixels = (Image.open(io.BytesIO(each.jpeg)).getpixel((9, 9)) for each in keyframes if each.jpeg)
    return {"rgb"[pixel.index(max(pixel))] for pixel in pixels}


def test_frames_arrive_from_any_camera_with_no_setting(robot):
    keyframes = robot.listen(Keyframe, "latentstream/keyframes")
    reliable = robot.camera(RED)
    robot.camera(RED, "other")
    node = robot.start(
        "camera_node",
        image_topic=f"[image, typo, packed, {COLOUR_TOPIC}]",
        camera_names="[front, lost, rear, rgbd]",
        sample_rate=5,
    )
    until(lambda: colours(keyframes) == {"r"})
    reliable.stop()
    robot.camera(BLUE, qos=qos_profile_sensor_data).skew = -3 * 3600
    until(lambda: "b" in colours(keyframes))
    until(lambda: "10800 s behind" in robot.health("front")[""])

    packed = robot.node.create_publisher(CompressedImage, "packed", 5)
    until(packed.get_subscription_count)
    half = CompressedImage(data=array.array("B", encoded()[:300]))
    until(lambda: packed.publish(half) or "dropped: undecodable image" in robot.health("rear"))
    whole = CompressedImage(data=array.array("B", encoded(colour="lime")))
    until(
        lambda: (
            packed.publish(whole)
            or colours(each for each in keyframes if each.camera == "rear") == {"g"}
        )
    )
    until(lambda: packed.publish(whole) or "missing or stuck" in robot.health("rear")[""])
    until(lambda: "typo has no publisher" in node.log)
    assert f"{robot.namespace}/other" in node.log and node.log.count("undecodable") == 1

    check_a_walk(robot, keyframes)
    assert node.end() == 0 and "Traceback" not in node.log


def check_a_walk(robot, keyframes):
    """tf and depth that start late are found, and place the cat that is faced 2 s into the walk."""
    walk, speed = Walk(aligned=False), 2
    start = walk.publish(robot.node, seconds=3, speed=speed)
    frames = (from_keyframe(each) for each in keyframes if each.camera == "rgbd")
    frame = min(frames, key=lambda each: abs(each.stamp / 1e9 - start - 2 / speed))
    assert frame.pose.frame_id == "map"
    assert frame.pose.position[:2] == pytest.approx(walk.robot(2)[:2], abs=0.01)
    assert np.linalg.norm(frame.viewpoint.points([0.5, 0.5]) - THINGS["a cat"].position) < 0.02
    assert len(frame.viewpoint.to_bytes()) < 4000
    until(lambda: robot.health("rgbd").get("depth", "").endswith("camera/depth/image_raw"))


def test_a_video_camera_is_turned_on_its_own_and_a_silent_best_effort_one_is_named(robot):
    keyframes = robot.listen(Keyframe, "latentstream/keyframes")
    robot.camera(RED)
    robot.camera(RED, "lossy", qos_profile_sensor_data, period=3600)
    video = robot.node.create_publisher(CompressedImage, "video", 5)
    node = robot.start(
        "camera_node",
        image_topic="[image, video, lossy]",
        camera_names="[front, rear, side]",
        rotation="[0, 90, 0]",
    )
    packet = CompressedImage(format="h264", data=array.array("B", video_packets([BLUE])[0]))
    until(lambda: video.publish(packet) or len({each.camera for each in keyframes}) == 2)
    sizes = {each.camera: Image.open(io.BytesIO(each.jpeg)).size for each in keyframes}
    assert sizes == {"front": (64, 48), "rear": (48, 64)} and colours(keyframes) == {"r", "b"}
    until(lambda: "config/fastdds.xml" in robot.health("side")[""] and "side: no fr" in node.log)
    assert node.log.count("fastdds.xml") == 1


def set_parameter(robot, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    reply = robot.call(SetParameters, "latentstream_camera/set_parameters", parameters=parameters)
    return reply.results[0]


def test_a_latched_pose_is_held_and_deactivating_pauses_recording(robot):
    pose = PoseWithCovarianceStamped()
    pose.header.frame_id, pose.pose.pose.position.x = "map", 2.5
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    robot.node.create_publisher(PoseWithCovarianceStamped, "amcl_pose", latched).publish(pose)
    keyframes = robot.listen(Keyframe, "latentstream/keyframes")
    robot.camera(RED)
    robot.start("camera_node", pose_topic="amcl_pose", map_id="attic", sample_rate=5)
    view = until(lambda: next((each.pose for each in keyframes if each.pose.known), None))
    assert (view.frame_id, view.map_id, view.pose.position.x) == ("map", "attic", 2.5)

    robot.transition("camera", "deactivate")
    until(lambda: robot.health("image")[""] == "recording is paused")
    newest = max(each.seq for each in keyframes)
    time.sleep(1)
    assert max(each.seq for each in keyframes) == newest
    robot.transition("camera", "activate")
    until(lambda: keyframes[-1].seq > newest)

    assert "except map_id" in set_parameter(robot, "sample_rate", 2).reason
    assert set_parameter(robot, "map_id", "cellar").successful
    view = until(lambda: next((k.pose for k in keyframes if k.pose.map_id == "cellar"), None))
    assert not view.known


def test_sampling_goes_on_when_a_bag_loops_and_a_missing_clock_is_named(robot):
    keyframes = robot.listen(Keyframe, "latentstream/keyframes")
    robot.camera(RED, period=0.02)
    node = robot.start("camera_node", use_sim_time="true")
    until(lambda: "nothing publishes /clock" in node.log)
    clock = robot.node.create_publisher(Clock, "/clock", 1)
    until(clock.get_subscription_count)
    for second in [*range(100, 106)] * 2:
        clock.publish(Clock(clock=to_time(second * 10**9)))
        time.sleep(0.25)
    captured = [time_ for _, time_ in sorted({(each.seq, each.captured) for each in keyframes})]
    assert len(captured) >= 9 and captured == sorted(set(captured))


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ({"rotation": 45}, "rotation must be one of 0, 90, 180, 270, not 45"),
        ({"image_topics": "x"}, "did you mean image_topic?"),
        ({"image_topic": "'two words'"}, "is not a valid topic name"),
    ],
)
def test_a_bad_setting_fails_at_start(robot, setting, says):
    node = robot.start("camera_node", **setting)
    assert node.child.wait(30) == 1 and says in node.log and "Traceback" not in node.log


def test_neither_the_camera_node_nor_the_client_imports_torch():
    script = "from latentstream_ros.nodes import camera_node, client; import sys; "
    script += "exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_empty_list_is_a_setting_and_an_unavailable_transition_is_refused(robot, tmp_path):
    (tmp_path / "robot.yaml").write_text("/**:\n  ros__parameters: {watches: [], camera_names: []}")
    keyframes = robot.listen(Keyframe, "latentstream/keyframes")
    robot.camera(RED)
    node = robot.start("camera_node", params_file=tmp_path / "robot.yaml", sample_rate=5)
    until(lambda: keyframes)
    for number in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_CLEANUP, 255):
        name, transition = "latentstream_camera/change_state", Transition(id=number)
        assert not robot.call(ChangeState, name, transition=transition).success
    newest = max(each.seq for each in keyframes)
    until(lambda: keyframes[-1].seq > newest)
    assert keyframes[-1].oldest_held == 1 and keyframes[-1].newest_held > newest
    assert node.end() == 0 and "Traceback" not in node.log
