"""What goes into a message comes out again, through ROS's own serialisation."""

import dataclasses
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plans import PLANS
from rclpy.serialization import deserialize_message, serialize_message

from latentstream_ros import action, msg, srv
from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import Timeline
from latentstream_ros.errors import InputError
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer, Box, Evidence, Request, Status
from latentstream_ros.nodes.conversions import (
    from_answer,
    from_name,
    from_plan,
    from_request,
    to_answer,
    to_name,
    to_plan,
)
from latentstream_ros.plan import OPERATIONS, Plan

METRES = st.floats(-1e4, 1e4)
POINTS = st.tuples(METRES, METRES, METRES)
POSES = st.builds(Pose, st.just("map"), st.just("upstairs"), POINTS, st.just((0.0, 0.0, 0.6, 0.8)))
EVIDENCE = st.builds(
    Evidence,
    camera=st.just("/image"),
    stamp=st.integers(0, 2**60),
    time=st.just(0),
    age=st.floats(0, 1e6),
    pose=st.none() | POSES,
    jpeg=st.binary(max_size=8),
    box=st.none() | st.just(Box(0, 0.25, 0.5, 1)),
    position=st.none() | POINTS,
    uncertainty=st.floats(0, 10),
)
TIMELINE = Timeline(lambda: 0)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def test_the_message_has_the_plan_s_fields_defaults_and_operations():
    fields = [field.name for field in dataclasses.fields(Plan)]
    assert list(msg.Plan.get_fields_and_field_types()) == fields
    assert from_plan(msg.Plan(op=msg.Plan.SUMMARISE)) == Plan("summarise")
    assert [getattr(msg.Plan, op.upper()) for op in OPERATIONS] == list(OPERATIONS)


@given(st.none() | PLANS, st.none() | POSES, st.lists(EVIDENCE, max_size=2))
def test_an_answer_survives_the_trip(plan, goal, evidence):
    answer = Answer("Where?", Status.OK, plan=plan, goal=goal, evidence=evidence)
    message = sent(to_answer(answer))
    assert from_answer(message) == answer and message.goal.navigable == bool(goal)


@given(st.none() | PLANS, st.sampled_from([srv.Ask.Request, action.Query.Goal]))
def test_a_request_survives_the_trip(plan, kind):
    message = sent(kind(plan=to_plan(plan), follows="a1"))
    assert from_request(message, TIMELINE) == Request(plan=plan, follows="a1")


@given(st.none() | POSES, st.none() | POINTS, st.sampled_from(["upstairs", "downstairs"]))
def test_a_name_survives_the_trip(pose, position, floor):
    name = Name("the bag", "thing", 0, pose, position)
    message = sent(to_name(name, ("map", floor)))
    assert from_name(message) == name
    assert message.pose.navigable == (pose is not None and floor == "upstairs")


@pytest.mark.parametrize("fields", [{"things": ["a cat"]}, {"negated": True}, {"at_most": 0}])
def test_a_plan_without_an_op_is_invalid_and_not_ignored(fields):
    message = srv.Ask.Request(question="What?", plan=msg.Plan(**fields))
    with pytest.raises(InputError, match="op must be one of"):
        from_request(message, TIMELINE).check()


def test_whole_seconds_and_huge_counts_fit_in_a_message():
    plan = from_plan(sent(to_plan(Plan("count", since_ago=60, at_least=10**30))))
    assert plan.since_ago == 60 and plan.at_least > 10**18


def test_the_client_imports_no_torch():
    script = "import sys, latentstream_ros.nodes.client; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
