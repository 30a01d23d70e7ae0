"""Between the core's dataclasses and ROS messages."""

import array
import dataclasses
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Quaternion
from geometry_msgs.msg import Pose as PoseMessage
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header

from latentstream_ros import msg
from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer, Box, Coverage, Evidence, Request, Status
from latentstream_ros.plan import Plan

_CONVERTED = {"status", "evidence", "coverage", "plan", "goal"}
_PLAIN = msg.Answer.get_fields_and_field_types().keys() - _CONVERTED
_PHRASES = ("things", "excluded")
_LARGEST_COUNT = 2**63 - 1


def filled(kind: Any, fields: dict[str, Any]) -> Any:
    """A message of that kind. rclpy would abort the process on an int in a float field."""
    types = kind.get_fields_and_field_types()
    return kind(
        **{
            name: float(value) if types.get(name) == "double" else value
            for name, value in fields.items()
        }
    )


def to_time(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // SECOND, nanosec=nanoseconds % SECOND)


def from_time(time: Time) -> int:
    return int(time.sec * SECOND + time.nanosec)


def memory_time(time: Time, timeline: Timeline) -> int | None:
    """A time in a request, where zero means unset."""
    return timeline.from_clock(from_time(time)) if from_time(time) else None


def to_pose(pose: Pose | None, navigable: bool = False) -> msg.ViewPose:
    if pose is None:
        return msg.ViewPose()
    position = Point(**dict(zip("xyz", pose.position, strict=True)))
    orientation = Quaternion(**dict(zip("xyzw", pose.orientation, strict=True)))
    placed = PoseMessage(position=position, orientation=orientation)
    return msg.ViewPose(
        known=True, navigable=navigable, frame_id=pose.frame_id, map_id=pose.map_id, pose=placed
    )


def from_pose(view: msg.ViewPose) -> Pose | None:
    return Pose.of(view.pose, view.frame_id, view.map_id) if view.known else None


def to_plan(plan: Plan | None) -> msg.Plan:
    if plan is None:
        return msg.Plan()
    phrases = {name: list(getattr(plan, name)) for name in _PHRASES}
    # A question may name any number, and its answer must still fit in a message.
    counts = {name: min(getattr(plan, name), _LARGEST_COUNT) for name in ("at_least", "at_most")}
    return filled(msg.Plan, vars(plan) | phrases | counts)


def from_plan(message: msg.Plan) -> Plan | None:
    """None if nothing is set. A plan that lacks only its `op` is kept, to be refused as invalid."""
    fields = {field.name: getattr(message, field.name) for field in dataclasses.fields(Plan)}
    fields |= {name: tuple(fields[name]) for name in _PHRASES}
    plan = Plan(**fields)
    return None if plan == Plan("") else plan


def to_name(name: Name, current_map: tuple[str, str]) -> msg.Name:
    """`current_map` is the map frame and the `map_id` in which a pose is navigable."""
    pose = name.pose
    navigable = pose is not None and (pose.frame_id, pose.map_id) == current_map
    position = list(map(float, name.position or ()))
    return msg.Name(
        name=name.name, kind=name.kind, pose=to_pose(pose, navigable), position=position
    )


def from_name(message: msg.Name) -> Name:
    """The frame that it was learnt from is not sent."""
    position = tuple(message.position) or None
    return Name(message.name, message.kind, 0, from_pose(message.pose), position)


def from_request(message: Any, timeline: Timeline) -> Request:
    return Request(
        question=message.question,
        choices=tuple(message.choices),
        min_probability=message.min_probability,
        camera=message.camera,
        scope=message.scope.strip().lower(),
        since=memory_time(message.since, timeline),
        until=memory_time(message.until, timeline),
        max_age=message.max_age,
        timeout=message.timeout,
        plan=from_plan(message.plan),
        follows=message.follows.strip(),
    )


def from_search(message: Any, timeline: Timeline) -> Request:
    since, until = (memory_time(time, timeline) for time in (message.since, message.until))
    return Request(
        message.text, camera=message.camera, since=since, until=until, timeout=message.timeout
    )


def to_evidence(item: Evidence, with_image: bool = True) -> msg.Evidence:
    stamp = to_time(item.stamp)
    image = CompressedImage(
        header=Header(stamp=stamp), format="jpeg", data=array.array("B", item.jpeg)
    )
    return msg.Evidence(
        camera=item.camera,
        stamp=stamp,
        age=item.age,
        score=item.score,
        pose=to_pose(item.pose, item.navigable),
        image=image if with_image else CompressedImage(),
        box=list(map(float, item.box or ())),
        position=list(map(float, item.position or ())),
        uncertainty=float(item.uncertainty),
    )


def from_evidence(item: msg.Evidence) -> Evidence:
    """Its memory time is not sent; only its age is."""
    return Evidence(
        camera=item.camera,
        stamp=from_time(item.stamp),
        time=0,
        age=item.age,
        pose=from_pose(item.pose),
        jpeg=bytes(item.image.data),
        navigable=item.pose.navigable,
        score=item.score,
        box=Box(*item.box) if len(item.box) else None,
        position=tuple(item.position) or None,
        uncertainty=item.uncertainty,
    )


def to_coverage(coverage: Coverage) -> msg.Coverage:
    return msg.Coverage(**vars(coverage))


def from_coverage(message: msg.Coverage) -> Coverage:
    return Coverage(**{name: getattr(message, name) for name in vars(Coverage())})


def from_answer(message: msg.Answer) -> Answer:
    return Answer(
        status=Status(message.status),
        evidence=[from_evidence(item) for item in message.evidence],
        coverage=from_coverage(message.coverage),
        plan=from_plan(message.plan),
        goal=from_pose(message.goal),
        **{name: getattr(message, name) for name in _PLAIN},
    )


def to_answer(answer: Answer, with_images: bool = True) -> msg.Answer:
    return msg.Answer(
        status=int(answer.status),
        evidence=[to_evidence(item, with_images) for item in answer.evidence],
        coverage=to_coverage(answer.coverage),
        plan=to_plan(answer.plan),
        goal=to_pose(answer.goal, navigable=True),
        **{name: getattr(answer, name) for name in _PLAIN},
    )
