"""Where a thing is, how far and which way; and giving names."""

import itertools
import math
from dataclasses import replace

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.store import Frame
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.premises import Meant, meant, require_seen, search_for
from latentstream_ros.query.recall.phrasing import ago
from latentstream_ros.query.recall.results import (
    OVERVIEW,
    Description,
    Needs,
    Result,
    Statement,
    unsure,
)
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.spots import bearing_from, is_same_object

_MOST_COMPARED = 16
_AS_SURE = 1.5
"""A sighting this far below the best in log-odds may take its place, for being newer or nearer."""
_SIDES = ("ahead", "ahead and to the left", "to the left", "behind and to the left", "behind")


def locate(plan: Plan, senses: Senses) -> Result:
    """With a `text` it says what the thing is near or, failing that, what the place looks like."""
    found = _find(plan, senses)
    thing, frame, odds = found.thing, found.sighting.frame, found.sighting.log_odds
    place, when = senses.place_name(frame), ago(senses.now, found.sighting.last.time)
    there = f"in {place} " if place else ""
    if later := senses.gone_from(found.sighting, thing):
        text = f"{thing} was seen {there}{when}, but had gone {ago(senses.now, later.time)}"
        return Statement(text, frames=[frame, later], log_odds=odds, needs=found.needs)
    goal = senses.goal_for(frame) if odds >= senses.least_odds else None
    result: Result
    if senses.choices:
        result = Description(f"Where is {thing}?", thing, frames=[frame])
    elif not plan.text or senses.named(thing):
        result = Statement(f"{thing}, seen {there}{when}", frames=[frame])
    elif landmarks := senses.landmarks_near(frame, thing):
        result = Statement(f"{there}near {' and '.join(landmarks)}, {when}", frames=[frame])
    else:
        question = f"{plan.text} Describe the place and its surroundings."
        note = f"That is in {place}." if place else ""
        result = Description(question, thing, note, of_scene=True, frames=[frame])
    return replace(result, log_odds=odds, needs=found.needs, goal=goal)


def distance(plan: Plan, senses: Senses) -> Statement:
    """In a straight line, from the robot or between two things."""
    found = [_find(replace(plan, things=(thing,)), senses) for thing in plan.things[:2]]
    ends = [_position(each.sighting.frame, each.thing) for each in found]
    metres = math.dist(ends[0], ends[1] if ends[1:] else _robot(senses).position[:2])
    return Statement(
        f"about {metres:.{0 if metres >= 10 else 1}f} m, in a straight line",
        frames=[each.sighting.frame for each in found],
        log_odds=min(each.sighting.log_odds for each in found),
    )


def direction(plan: Plan, senses: Senses) -> Statement:
    found, robot = _find(plan, senses), _robot(senses)
    frame = found.sighting.frame
    position = _position(frame, found.thing)
    bearing, metres = bearing_from(robot, position), math.dist(robot.position[:2], position)
    side = _SIDES[round(abs(bearing) / (math.pi / 4))]
    text = f"{side if bearing > 0 else side.replace('left', 'right')}, about {metres:.1f} m away"
    return Statement(text, frames=[frame], log_odds=found.sighting.log_odds)


def name(plan: Plan, senses: Senses) -> Statement:
    if plan.place:
        return Statement(
            f"noted: we are in {plan.place}", frames=[senses.learn_name(plan.place, "place")]
        )
    if len(plan.things) != 1:
        raise unsure("it takes one name, of a place or of a thing")
    (thing,) = plan.things
    return Statement(f"noted: this is {thing}", frames=[senses.learn_name(thing, "thing")])


def _find(plan: Plan, senses: Senses) -> Meant:
    for thing in plan.things:
        if frame := senses.named(thing):
            return Meant(thing, Sighting(frame, frame, frame, math.inf), Needs())
    search = search_for(plan, senses)
    require_seen(senses, search.thing, search.best, sets_off=plan.op == "locate" and not plan.text)
    if plan.which not in ("", "nearest"):
        return meant(search, plan.which)
    least = min(search.best.log_odds, 2 * _AS_SURE + 1) - _AS_SURE
    newest = itertools.islice(search.sightings("newest"), _MOST_COMPARED)
    sure = (each for each in newest if each.log_odds >= least)
    if not plan.which:
        sighting = next(sure, search.best)
        spot, best = sighting.frame.spot, search.best.frame
        if spot and best.spot and is_same_object(spot, best.spot):
            sighting = replace(search.best, last=sighting.last)
        return Meant(search.thing, sighting, Needs(glimpsed=(sighting.last.time, None)))
    here = _robot(senses).position[:2]
    nearest = min(
        [search.best, *sure], key=lambda each: math.dist(here, _position(each.frame, search.thing))
    )
    return Meant(search.thing, nearest, OVERVIEW)


def _robot(senses: Senses) -> Pose:
    if not (pose := senses.robot_pose()):
        raise unsure("that needs the robot's pose in the map, which is not known")
    return pose


def _position(frame: Frame, thing: str) -> tuple[float, ...]:
    if not frame.spot:
        raise unsure(f"{thing!r} was seen, but its position in the map is not known")
    return frame.spot.position[:2]
