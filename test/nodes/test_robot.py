"""Camera to answer: both nodes as processes, real DDS, real weights, default settings."""

import asyncio
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from footage import photo
from geometry_msgs.msg import PoseStamped
from graph import Robot
from latentstream_ros.msg import Answer, Event
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray
from waiting import until
from walk import COLOUR_TOPIC, THINGS, Walk

from latentstream_ros.nodes.client import ServerError
from latentstream_ros.nodes.names import EVENTS_QOS
from latentstream_ros.plan import Plan

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLE_RATE = 0.3
"""Low enough for one slow core to index every frame, since a backlog holds back a no."""


@pytest.fixture(scope="module")
def robot(tmp_path_factory, models):
    """It saw a cat at x = 1, and is now looking at a motorcycle from x = 2."""
    with Robot() as robot, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        robot.start(
            "server",
            memory_dir=tmp_path_factory.mktemp("memory"),
            max_new_tokens=16,
            stale_after=120,
            sample_rate=SAMPLE_RATE,
        )
        robot.wait_for_models()
        pose, poses = PoseStamped(), robot.node.create_publisher(PoseStamped, "pose", 1)
        pose.header.frame_id, pose.pose.position.x = "map", 1.0
        robot.node.create_timer(0.05, lambda: poses.publish(pose))
        robot.eye = robot.camera(photo("chelsea.png"))
        robot.start("camera_node", pose_topic="pose", sample_rate=SAMPLE_RATE)
        until(lambda: int(robot.health("memory").get("frames", 0)) >= 2)
        robot.eye.picture = photo("motorcycle_left.png")
        until(lambda: robot.client.find("a motorcycle"))
        pose.pose.position.x = 2.0
        yield robot


def command(robot, *arguments):
    return subprocess.check_output(
        ["latentstream", *arguments, "--live", "--namespace", robot.namespace], text=True
    )


def test_it_answers_about_now_and_about_the_past(robot):
    answers = robot.listen(Answer, "latentstream/answers")
    pictures = robot.listen(Image, "latentstream/evidence")
    now = robot.client.ask("What do you see?")
    assert (now.status, now.scope, now.evolved) == (
        Answer.OK,
        "now",
        True,
    ) and "motorcycle" in now.text
    past = robot.client.ask("Which animal did you see?", ["a dog", "a cat", "a cow"])
    assert (past.choice, past.scope) == (1, "past") and past.evidence[0].age > now.evidence[0].age
    assert bytes(past.evidence[0].image.data[:2]) == b"\xff\xd8"
    until(lambda: past.id in [each.id for each in answers] and pictures)


def test_find_gives_a_goal_and_rviz_its_markers(robot):
    async def find():
        return await robot.client.find_async("a cat", verify=True)

    (sighting,) = asyncio.run(find())
    assert (sighting.pose.navigable, sighting.pose.pose.position.x) == (True, 1)
    assert sighting.image.data and not robot.client.find("a cat", with_images=False)[0].image.data
    markers = robot.listen(MarkerArray, "latentstream/markers")
    assert {marker.ns for marker in until(lambda: markers)[0].markers} >= {"places", "sightings"}
    assert robot.client.find("a giraffe") == []
    with pytest.raises(ServerError, match="order must be one of"):
        robot.client.find("a cat", order="nearest")


def test_an_answer_echoes_its_plan_and_can_be_followed(robot):
    found = robot.client.locate("a cat")
    assert (found.status, found.plan.op, found.plan.things) == (Answer.OK, "locate", ["a cat"])
    assert (found.goal.navigable, found.goal.pose.position.x) == (True, 1)
    assert robot.client.ask(Plan("when", ("it",)), follows=found.id).status == Answer.OK
    with pytest.raises(ServerError, match="read as: locate"):
        robot.client.watch("Where is the cat?", print)


def test_names_are_given_listed_shown_and_removed(robot):
    robot.client.name_place("the garage")
    robot.client.name_thing("Rocinante")
    assert [(each.name, each.kind, each.pose.navigable) for each in robot.client.names()] == [
        ("the garage", "place", True),
        ("Rocinante", "thing", True),
    ]
    markers = robot.listen(MarkerArray, "latentstream/markers")
    assert "the garage" in {marker.text for marker in until(lambda: markers)[0].markers}
    robot.client.remove_name("the garage")
    assert command(robot, "name", "--remove", "Rocinante") == "no names\n"


def test_the_client_can_be_called_from_a_callback(robot):
    found = []

    def once():
        timer.cancel()
        found.extend(robot.client.find("a cat"))

    timer = robot.node.create_timer(0.1, once)
    until(lambda: found)


def test_the_command_line_asks_the_running_robot(robot):
    text, evidence, reading, answer_id = command(robot, "ask", "What do you see?").splitlines()
    assert reading.startswith("  read as: describe") and answer_id.startswith("  id: ")
    assert "motorcycle" in text and evidence.startswith(f"  evidence: {robot.namespace}/image")
    assert json.loads(command(robot, "find", "a cat", "--json"))[0]["pose"]["position"] == [1, 0, 0]


def example(robot, name, text):
    command = [sys.executable, EXAMPLES / name, text, robot.namespace]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    robot.callback(process.kill)
    return process


def test_the_examples(robot):
    goals = robot.listen(PoseStamped, "goal_pose")
    doubtful = example(robot, "go_to_last_seen.py", "an elevator")
    assert doubtful.wait(60) == 1 and not goals
    assert example(robot, "go_to_last_seen.py", "a cat").wait(60) == 0
    goal = until(lambda: goals)[0]
    assert (goal.header.frame_id, goal.header.stamp.sec, goal.pose.position.x) == ("map", 0, 1)

    reacting = example(robot, "react_to_event.py", "Is there an astronaut?")
    assert reacting.stdout.readline() == "not yet\n"
    robot.eye.picture = photo("astronaut.png")
    assert reacting.wait(60) == 0 and reacting.stdout.read().startswith("yes: ")
    late = robot.listen(Event, "latentstream/events", EVENTS_QOS)
    until(lambda: len(late) == 3)
    assert [(event.number, event.state) for event in late] == [
        (1, Event.NO),
        (2, Event.YES),
        (3, Event.UNKNOWN),
    ]
    assert late[1].evidence


def test_forget(robot):
    with pytest.raises(ServerError, match="give a time range"):
        robot.client.forget()
    assert robot.client.find("a cat")
    assert robot.client.forget(everything=True) > 3
    until(lambda: robot.client.ask("Have you seen a cat?", ["yes", "no"]).text == "no")


def test_after_a_walk_with_depth_and_tf_it_gives_a_goal_that_faces_the_thing(robot):
    robot.start("camera_node", image_topic=COLOUR_TOPIC, sample_rate=2)
    Walk().publish(robot.node, seconds=4, speed=2)
    cat = THINGS["a cat"].position
    given = until(lambda: (each := robot.client.ask("Take me to the cat")).goal.known and each, 60)
    assert math.dist(given.evidence[0].position, cat) < 0.75
    at, turn = given.goal.pose.position, given.goal.pose.orientation
    bearing = math.atan2(cat[1] - at.y, cat[0] - at.x) - 2 * math.atan2(turn.z, turn.w)
    assert given.goal.navigable and math.cos(bearing) > math.cos(math.radians(25))
