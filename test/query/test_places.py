"""Positions, goals, visits and names, on the made-up walk. The encoder is made up too."""

import math
from dataclasses import replace

import numpy as np
import pytest
from footage import photo
from scenes import plain_scene
from walk import THINGS, Walk

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Box, Request
from latentstream_ros.query.answering import open_inquiry
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.seeing import names, spots
from latentstream_ros.query.seeing.differences import overlay, without_parallax
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.visits import earlier_visit

CAT = THINGS["a cat"].position


class Robot:
    def __init__(self, keyframes):
        self.now = 0
        self.memory = Memory(Config(), Ingest(True), Timeline(lambda: self.now))
        self.see(keyframes)

    def embed_with_regions(self, _):
        return plain_scene(self.now // SECOND % 20, 64)

    def see(self, keyframes):
        for keyframe in keyframes:
            self.now = keyframe.captured
            self.memory.take(keyframe, 0, self, None)
        policy, models = POLICIES["default"], Models(None)
        self.inquiry = open_inquiry(Request("?"), policy, self.memory, models, Config(), Hooks())
        self.frames = self.inquiry.frames(self.inquiry.history)


def boxed(frame, point=CAT):
    ((across, down),), _ = frame.viewpoint.project([point])
    return replace(frame, box=Box(across - 0.1, down - 0.1, across + 0.1, down + 0.1))


@pytest.fixture(scope="module")
def laps():
    return Robot(Walk().keyframes(range(24)))


@pytest.mark.parametrize("with_depth", [True, False])
def test_a_box_becomes_a_spot_by_depth_or_by_bearings(with_depth):
    frames = Robot(Walk().keyframes([1, 2, 3], with_depth=with_depth)).frames
    spot = spots.spot_of([boxed(frame) for frame in frames])
    assert math.dist(spot.position, CAT) < 0.1 < spot.uncertainty
    assert with_depth or spots.spot_of([boxed(frames[0])]) is None


def test_one_stray_view_does_not_move_the_spot(laps):
    stray = replace(laps.frames[9], box=Box(0.4, 0.4, 0.6, 0.6))
    spot = spots.spot_of([stray, boxed(laps.frames[2]), boxed(laps.frames[3])])
    assert math.dist(spot.position, CAT) < 0.1


def test_the_goal_is_a_pose_that_was_held_and_faces_the_thing(laps):
    seen = boxed(laps.frames[1])
    goal = spots.goal_for(laps.inquiry, replace(seen, spot=spots.spot_of([seen])))
    assert goal in [frame.pose for frame in laps.frames]
    assert abs(spots.bearing_from(goal, CAT)) < 0.05
    elsewhere = replace(seen, pose=replace(seen.pose, map_id="another floor"))
    assert spots.goal_for(laps.inquiry, elsewhere) is None


def test_later_views_are_those_that_show_the_spot_again(laps):
    seen = boxed(laps.frames[2])
    seen = replace(seen, spot=spots.spot_of([seen]))
    robot = Robot(Walk().keyframes([2, 12, 21.8, 22.2]))
    later = spots.later_views(robot.inquiry, Sighting(seen, seen, seen, 5))
    assert [round(frame.time / SECOND, 1) for frame in later] == [22.2, 21.8]


def test_a_visit_by_pose_needs_a_time_away():
    def at(second, x):
        (keyframe,) = Walk().keyframes([second])
        return replace(keyframe, pose=replace(keyframe.pose, position=(x, 0, 0)), viewpoint=None)

    unlocalised = replace(at(0, 0), pose=None)
    robot = Robot([unlocalised, at(1, 0), at(2, 1.5), at(3, 0.1)])
    assert earlier_visit(robot.inquiry, robot.frames[-1]).frame is None
    robot.see([at(4, 5), at(5, 0.2)])
    assert earlier_visit(robot.inquiry, robot.frames[-1]).frame.time == 3 * SECOND


def test_without_poses_a_visit_is_a_view_that_aligns():
    robot = Robot(replace(each, pose=None, viewpoint=None) for each in Walk().keyframes(range(13)))
    assert earlier_visit(robot.inquiry, robot.frames[-1]).frame is None
    robot.see(replace(each, pose=None, viewpoint=None) for each in Walk().keyframes([17, 22]))
    assert abs(earlier_visit(robot.inquiry, robot.frames[-1]).frame.time / SECOND - 2) <= 1


def test_each_frame_belongs_to_the_nearest_named_place():
    robot = Robot(Walk().keyframes([0]))
    names.learn(robot.inquiry, "the Hall", "place")
    robot.see(Walk().keyframes([1, 9, 10]))
    names.learn(robot.inquiry, "Lab 2", "place")
    hall = names.name_for(robot.inquiry, "hall")
    assert (names.frames_at(robot.inquiry, hall).times // SECOND).tolist() == [0, 1]
    assert names.place_of(robot.inquiry, robot.frames[2]) == "Lab 2"
    assert spots.goal_for(robot.inquiry, names.frame_of(robot.inquiry, "hall")) == hall.pose


def test_a_second_eye_has_parallax_and_an_added_thing_has_none():
    left, right, added = (photo(f"motorcycle_{side}.png") for side in ("left", "right", "left"))
    added.paste(photo("chelsea.png").resize((160, 90)), (30, 5))
    assert without_parallax(left, right, overlay(left, right))
    assert without_parallax(left, added, np.eye(3)) is None
