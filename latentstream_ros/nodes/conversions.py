"""Between the core's dataclasses and ROS messages."""

import array
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Quaternion
from geometry_msgs.msg import Pose as PoseMessage
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header

from latentstream_ros import msg
from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.messages import Answer, Box, Coverage, Evidence, Request, Status

_PLAIN = msg.Answer.get_fields_and_field_types().keys() - {"status", "evidence", "coverage"}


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
    )


def from_evidence(item: msg.Evidence) -> Evidence:
    """Its memory time is not sent; only its age is."""
    pose, jpeg = from_pose(item.pose), bytes(item.image.data)
    stamp, box = from_time(item.stamp), Box(*item.box) if len(item.box) else None
    return Evidence(
        item.camera, stamp, 0, item.age, pose, jpeg, item.pose.navigable, item.score, box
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
        **{name: getattr(message, name) for name in _PLAIN},
    )


def to_answer(answer: Answer, with_images: bool = True) -> msg.Answer:
    return msg.Answer(
        status=int(answer.status),
        evidence=[to_evidence(item, with_images) for item in answer.evidence],
        coverage=to_coverage(answer.coverage),
        **{name: getattr(answer, name) for name in _PLAIN},
    )
