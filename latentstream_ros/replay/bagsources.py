"""Choosing the topics of a bag that give its cameras' poses, calibration and depth."""

from collections.abc import Collection, Mapping, Sequence

from latentstream_ros.camera.calibration import INFO_TYPE
from latentstream_ros.camera.companions import (
    AUTO,
    DEPTH_TYPES,
    NONE,
    Role,
    Source,
    camera_sources,
    choices,
    tf_sources,
)
from latentstream_ros.camera.poses import POSE_TYPES
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagfiles import BagFiles


def pick_sources(files: BagFiles, cameras: Sequence[str], config: CameraConfig) -> list[Source]:
    types = files.types
    sources = _tf(files, cameras)
    poses = [topic for topic, kind in types.items() if kind in POSE_TYPES]
    if config.pose_topic:
        sources.append(Source(_named(config.pose_topic, "pose", POSE_TYPES, types), Role.POSE))
    elif poses and not any(source.role == Role.TF for source in sources):
        files.note(f"the bag has no tf; for poses, give --pose-topic {' or '.join(poses)}")
    for camera, choice in choices(config, {name: name for name in cameras}).items():
        if choice.info not in (AUTO, NONE):
            choice = choice._replace(info=_named(choice.info, "camera_info", [INFO_TYPE], types))
        if choice.depth not in (AUTO, NONE):
            choice = choice._replace(depth=_named(choice.depth, "depth", DEPTH_TYPES, types))
        own = camera_sources(camera, choice, types)
        if not own and choice.depth not in (AUTO, NONE):
            files.note(f"{choice.depth} is not used: {camera} has no camera_info beside it")
        sources += own
    # Without a pose nothing can be placed, and depth images are slow to read.
    if all(source.camera for source in sources):
        return []
    for source in sources:
        if source.role == Role.DEPTH:
            # It was left out as a camera, but is used after all.
            files.withdraw(f"{source.topic} is left out")
    return sources


def _tf(files: BagFiles, cameras: Sequence[str]) -> list[Source]:
    """That of the cameras' namespace or, if the bag has only one robot's, that one."""
    ours, every = tf_sources(files.types, cameras), tf_sources(files.types, ())
    if any(source.role == Role.TF for source in ours):
        return ours
    moving = [source.topic for source in every if source.role == Role.TF]
    if len(moving) <= 1:
        return every
    files.note(
        f"the bag has the tf of several robots ({', '.join(moving)}); "
        "for poses, pick the cameras of one with --topic"
    )
    return ours


def _named(topic: str, what: str, kinds: Collection[str], types: Mapping[str, str]) -> str:
    """The bag's own spelling of a topic that a setting names."""
    usable = [name for name, kind in types.items() if kind in kinds]
    for name in usable:
        if name.strip("/") == topic.strip("/"):
            return name
    raise InputError(f"the bag has no {what} topic {topic}; it has {', '.join(usable) or 'none'}")
