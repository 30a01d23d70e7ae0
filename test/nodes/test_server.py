"""The server's conduct, with a tiny model."""

import importlib.util
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from footage import photo
from graph import Robot
from latentstream_ros.action import Query
from latentstream_ros.msg import Answer
from latentstream_ros.srv import Ask, Name
from rclpy.action import ActionClient
from waiting import until

from latentstream_ros.messages import Status
from latentstream_ros.nodes.client import ServerError
from latentstream_ros.plan import Plan

PICTURE = photo("coffee.png")


def frames(robot):
    return int(robot.health("memory").get("frames", 0))


def seeing(robot, **settings):
    robot.camera(PICTURE)
    robot.start("camera_node", sample_rate=4)
    server = robot.start("server", **settings)
    until(lambda: robot.client.ask("What?", ["a", "b"]).status == Answer.OK, 120)
    return server


def test_the_statuses_are_those_of_the_message():
    assert {status.name: getattr(Answer, status.name) for status in Status} == Status.__members__
    assert (Answer().status, Answer().choice) == (Answer.UNKNOWN, -1)


def assert_bad_plans_and_names_are_refused(robot):
    client, cat = robot.client, ("a cat",)
    for on_text in (None, lambda _: None):
        assert client.ask(Plan("", cat), on_text=on_text).status == Answer.INVALID
    with pytest.raises(ServerError, match="not the plan: locate a cat"):
        client.watch(Plan("locate", cat), print)
    assert client.watch(Plan("exists", cat, negated=True), print) == "exists a cat (negated)"
    with pytest.raises(ServerError, match="nothing is named 'the hall'"):
        client.remove_name("the hall")
    for fields in ({"place": "the hall", "thing": "a cat"}, {"place": " "}):
        assert robot.call(Name, "latentstream/name", **fields).status == Answer.INVALID


def test_each_lifecycle_state_has_its_status(robot, light):
    server = robot.start("server", **light, autostart="false")
    until(lambda: "not active" in robot.client.ask("What?").message, 120)
    for node, label in (
        (node, label) for label in ("configure", "activate") for node in ("memory", "query")
    ):
        robot.transition(node, label)
    robot.wait_for_models()
    assert robot.client.ask("What?").status == Answer.NO_FRAMES
    assert robot.client.ask("?" * 2001).status == Answer.INVALID
    assert_bad_plans_and_names_are_refused(robot)
    for label in ("deactivate", "cleanup"):
        robot.transition("query", label)
    assert robot.client.names() == []
    with pytest.raises(ServerError, match="not active"):
        robot.client.name_place("the hall")
    until(lambda: "model" not in robot.health("model"))
    assert server.end(signal.SIGTERM) == 0 and "Traceback" not in server.log


def assert_pictures_come_only_when_asked_for(robot, announced):
    def formats(answer):
        return {bytes(item.image.data[:2]) for item in answer.evidence}

    jpeg, none = {b"\xff\xd8"}, {b""}
    request = {"question": "What?", "choices": ["a", "b"]}
    plain = robot.call(Ask, "latentstream/ask", **request).answer
    (copy,) = until(lambda: [answer for answer in announced if answer.id == plain.id])
    assert (formats(plain), formats(copy)) == (none, jpeg)
    for on_text in (None, lambda _: None):
        assert formats(robot.client.ask(**request, on_text=on_text)) == jpeg
        assert formats(robot.client.ask(**request, on_text=on_text, with_images=False)) == none


def test_pictures_fifty_callers_cancel_and_ctrl_c_in_mid_answer(robot, light):
    announced = robot.listen(Answer, "latentstream/answers")
    server = seeing(robot, **{**light, "max_new_tokens": 1024})
    assert_pictures_come_only_when_asked_for(robot, announced)

    query, feedback = ActionClient(robot.node, Query, "latentstream/query"), []
    assert query.wait_for_server(30)
    goal = query.send_goal_async(Query.Goal(question="Go on"), feedback.append)
    until(lambda: len(feedback) > 2 and goal.done())
    goal.result().cancel_goal_async()
    until((result := goal.result().get_result_async()).done)
    assert result.result().result.answer.status == Answer.CANCELLED
    assert feedback[2].feedback.text.startswith(feedback[1].feedback.text)
    query.destroy()

    vanishing = (
        "import os, rclpy; from latentstream_ros.nodes.client import Client; rclpy.init();"
        f"Client('{robot.namespace}').ask('Go on', on_text=lambda _: os._exit(7))"
    )
    assert subprocess.run([sys.executable, "-c", vanishing]).returncode == 7

    callers = [robot.node.create_client(Ask, "latentstream/ask") for _ in range(50)]
    assert all(caller.wait_for_service(30) for caller in callers)
    time.sleep(1)
    held = frames(robot)
    calls = [caller.call_async(Ask.Request(question="Go on")) for caller in callers]
    # The first BUSY shows that the queue is full, however slowly the server takes the calls in.
    until(lambda: any(c.done() and c.result().answer.status == Answer.BUSY for c in calls), 60)
    until(lambda: frames(robot) > held + 2 and int(robot.health("model")["queue length"]) > 5)
    assert server.end() == 0 and "Traceback" not in server.log
    until(lambda: all(call.done() for call in calls), 10)
    statuses = [call.result().answer.status for call in calls]
    assert (
        {Answer.BUSY, Answer.NOT_READY}
        <= set(statuses)
        <= {Answer.OK, Answer.BUSY, Answer.NOT_READY}
    )


def test_the_memory_outlives_a_kill_and_robots_do_not_cross(robot, light):
    server = seeing(robot, **light)
    held = until(lambda: frames(robot) > 4 and frames(robot))
    assert Path(os.environ["ROS_HOME"], "latentstream", f"memory.{robot.namespace[1:]}").is_dir()
    with Robot() as neighbour:
        neighbour.start("server", **light)
        second = robot.start("server", **light)
        assert second.child.wait(120) == 1 and "in use by another writer" in second.log
        neighbour.wait_for_models()
        assert neighbour.client.ask("What?").status == Answer.NO_FRAMES
    server.end(signal.SIGKILL)
    again = robot.start("server", **light)
    until(lambda: " frames" in again.log, 120)
    assert int(again.log.split(" frames")[0].split()[-1]) >= held


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ({"device": "cuda:99"}, "device is cuda:99"),
        ({"model": "nobody/no-such-model"}, "hf download"),
    ],
)
def test_a_model_that_cannot_load_ends_the_server(robot, light, monkeypatch, setting, says):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    server = robot.start("server", **{**light, **setting})
    assert server.child.wait(120) == 1 and says in server.log and "Traceback" not in server.log


@pytest.mark.skipif(
    not importlib.util.find_spec("ros2launch"), reason="ros2 launch is not installed"
)
def test_the_launch_file(robot, light, tmp_path):
    (tmp_path / "robot.yaml").write_text(
        "/**:\n  ros__parameters: {image_topic: eye, policy: blind}"
    )
    robot.camera(PICTURE, "eye")
    arguments = {
        **light,
        "namespace": robot.namespace,
        "params_file": tmp_path / "robot.yaml",
        "memory_dir": "ram",
    }
    command = ["ros2", "launch", "latentstream_ros", "bringup.launch.py"]
    with subprocess.Popen(
        [*command, *(f"{name}:={value}" for name, value in arguments.items())]
    ) as launch:
        try:
            until(lambda: robot.client.ask("What?").status == Answer.OK, 120)
            assert robot.client.ask("What?").policy == "recent"
        finally:
            launch.send_signal(signal.SIGINT)
    assert launch.returncode == 0
