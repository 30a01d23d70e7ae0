"""Poses as the JSON that the saved memory holds."""

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.viewpoint import Gaze, Viewpoint


def pose_to_json(pose: Pose | None, viewpoint: Viewpoint | None) -> str | None:
    """The camera's gaze goes with it, so that opening a memory reads no depth grid."""
    if pose is None:
        return None
    return json.dumps([*dataclasses.astuple(pose), *([viewpoint.gaze] if viewpoint else [])])


def pose_from_json(saved: str | None) -> tuple[Pose | None, Gaze | None]:
    if not saved:
        return None, None
    fields = json.loads(saved)
    return pose_from_fields(fields[:4]), tuple(fields[4]) if len(fields) > 4 else None


def pose_from_fields(fields: Sequence[Any]) -> Pose:
    frame_id, map_id, position, orientation = fields
    return Pose(frame_id, map_id, tuple(position), tuple(orientation))
