"""Answers and names as JSON."""

import dataclasses
from typing import Any

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer, Evidence
from latentstream_ros.query.plan_summary import set_fields


def seconds_from(start: int, time: int) -> float:
    return max(0.0, round((time - start) / SECOND, 3))


def describe(given: Answer, start: int | None) -> dict[str, Any]:
    """Times are seconds from `start`, a memory time; without one, they are the images' stamps."""
    return {
        "question": given.question,
        "status": given.status.name,
        "message": given.message,
        "text": given.text,
        "choice": given.choice,
        "probability": round(given.probability, 4),
        "plan": given.plan and set_fields(given.plan),
        "goal": given.goal and _pose(given.goal, navigable=True),
        "coverage": {name: round(value, 4) for name, value in vars(given.coverage).items()},
        "scope": given.scope,
        "policy": given.policy,
        "evolved": given.evolved,
        "reward_gain": given.reward_gain,
        "evidence": [_evidence(item, start) for item in given.evidence],
        "ttft_ms": round(1000 * given.first_token_time, 1),
        "total_ms": round(1000 * given.total_time, 1),
    }


def describe_name(name: Name) -> dict[str, Any]:
    pose = name.pose and dataclasses.asdict(name.pose)
    return {"name": name.name, "kind": name.kind, "pose": pose, "position": _point(name.position)}


def _evidence(item: Evidence, start: int | None) -> dict[str, Any]:
    return {
        "time": item.stamp / SECOND if start is None else seconds_from(start, item.time),
        "age": round(item.age, 3),
        "camera": item.camera,
        "score": round(item.score, 4),
        "box": item.box and [round(edge, 3) for edge in item.box],
        "position": _point(item.position),
        "uncertainty": round(float(item.uncertainty), 3),
        "pose": item.pose and _pose(item.pose, item.navigable),
    }


def _point(position: tuple[float, ...] | None) -> list[float] | None:
    return [round(float(metres), 3) for metres in position] if position else None


def _pose(pose: Pose, navigable: bool) -> dict[str, Any]:
    return {**dataclasses.asdict(pose), "navigable": navigable}
