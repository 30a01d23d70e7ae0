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
from latentstream_ros.query.seeing.spots import bearing_from

_MOST_COMPARED = 16
_AS_SURE = 1.5
"""A sighting this far below the best in log-odds may take its place, for being newer or nearer."""
_SIDES = ("ahead", "ahead and to the left", "to the left", "behind and to the left", "behind")


def locate(plan: Plan, senses: Senses) -> Result:
    """With a `text`, the VLM says what the place looks like. Without, only the facts are given."""
    found = _find(plan, senses)
    frame, odds = found.sighting.frame, found.sighting.log_odds
    place, when = senses.place_name(frame), ago(senses.now, frame.time)
    if later := senses.gone_from(found.sighting, found.thing):
        there = f"in {place}" if place else "in view"
        text = f"{found.thing} was {there} {when}, but had gone {ago(senses.now, later.time)}"
        return Statement(text, frames=[frame, later], log_odds=odds, needs=found.needs)
    goal = senses.goal_for(frame) if odds >= senses.least_odds else None
    result: Result
    if senses.choices or (plan.text and not senses.named(found.thing)):
        note = f"That is in {place}." if place else ""
        result = Description(plan.text or f"Where is {found.thing}?", found.thing, note, frames=[])
    else:
        result = Statement(
            f"{found.thing}, seen {f'in {place} ' if place else ''}{when}", frames=[]
        )
    return replace(result, frames=[frame], log_odds=odds, needs=found.needs, goal=goal)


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
    require_seen(senses, search.thing, search.best)
    if plan.which not in ("", "nearest"):
        return meant(search, plan.which)
    least = min(search.best.log_odds, 2 * _AS_SURE + 1) - _AS_SURE
    newest = itertools.islice(search.sightings("newest"), _MOST_COMPARED)
    sure = (each for each in newest if each.log_odds >= least)
    if not plan.which:
        sighting = next(sure, search.best)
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
