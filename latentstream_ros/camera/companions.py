"""The topics that go with a camera's pictures: its calibration, its depth, and tf."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from latentstream_ros.camera.calibration import INFO_TYPE
from latentstream_ros.camera.decode import COMPRESSED_TYPE, RAW_TYPE
from latentstream_ros.camera.topics import TRANSPORTS, device_of, names_depth, stream_words
from latentstream_ros.camera.transforms import TF_TYPE
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError

AUTO, NONE = "auto", "none"
DEPTH_TYPES = (RAW_TYPE, COMPRESSED_TYPE)


class Role(Enum):
    POSE = "pose"
    TF = "tf"
    TF_STATIC = "tf_static"
    INFO = "camera_info"
    DEPTH = "depth"
    DEPTH_INFO = "depth camera_info"


class Source(NamedTuple):
    """A topic and what it is for. One that serves the whole robot has no `camera`."""

    topic: str
    role: Role
    camera: str = ""


class Choice(NamedTuple):
    """A camera's topic, and its settings, each of which is a topic, `auto` or `none`."""

    image: str
    info: str
    depth: str


def choices(config: CameraConfig, topics: Mapping[str, str]) -> dict[str, Choice]:
    """`topics` maps the cameras, in order, to their image topics."""
    columns = []
    for name in ("camera_info_topic", "depth_topic"):
        given = [
            entry.lower() if entry.lower() in (AUTO, NONE) else entry
            for entry in getattr(config, name) or [NONE]
        ]
        if given in ([AUTO], [NONE]):
            given *= len(topics)
        if len(given) != len(topics):
            raise InputError(
                f"{name} must give a topic, auto or none for each of the cameras "
                f"{', '.join(topics)}"
            )
        columns.append(given)
    return dict(zip(topics, map(Choice, topics.values(), *columns), strict=True))


def camera_sources(camera: str, choice: Choice, types: Mapping[str, str]) -> list[Source]:
    """`types` maps all the topics that there are to their types."""
    info = _info_beside(choice.image, types) if choice.info == AUTO else choice.info
    # Without intrinsics, depth would be of no use.
    if info == NONE:
        return []
    depth = _depth_beside(choice.image, types) if choice.depth == AUTO else choice.depth
    depth_info = NONE if depth == NONE else _info_beside(depth, types)
    found = {Role.INFO: info, Role.DEPTH: depth, Role.DEPTH_INFO: depth_info}
    return [Source(topic, role, camera) for role, topic in found.items() if topic != NONE]


def tf_sources(types: Mapping[str, str], within: Sequence[str]) -> list[Source]:
    """The tf topics whose namespace holds all the names in `within`."""
    sources = []
    for topic, kind in types.items():
        namespace, _, name = f"/{topic.lstrip('/')}".rpartition("/")
        ours = all(f"/{each.lstrip('/')}".startswith(f"{namespace}/") for each in within)
        if kind == TF_TYPE and name in (Role.TF.value, Role.TF_STATIC.value) and ours:
            sources.append(Source(topic, Role(name)))
    return sources


def is_rectified(topic: str) -> bool:
    return not stream_words(topic).isdisjoint({"rect", "rectified", "undistorted"})


def is_aligned(depth_topic: str) -> bool:
    return not stream_words(depth_topic).isdisjoint({"aligned", "registered"})


def without_transport(topic: str) -> str:
    base, _, last = topic.rpartition("/")
    return base if last.lower() in TRANSPORTS else topic


def _info_beside(topic: str, types: Mapping[str, str]) -> str:
    base = without_transport(topic)
    beside = "/".join([*base.split("/")[:-1], "camera_info"])
    usual = (f"{base}/camera_info", beside)
    return next((each for each in usual if types.get(each) == INFO_TYPE), NONE)


def _depth_beside(colour: str, types: Mapping[str, str]) -> str:
    """The same device's depth: aligned if there is any, and compressed if the colour is."""
    colour_words = stream_words(colour)

    def preference(topic: str) -> tuple[object, ...]:
        words = stream_words(topic)
        return (
            # The transport `compressed` is made for colour, and mostly ruins depth.
            "compressed" in words,
            "infra" in words and "infra" not in colour_words,
            not is_aligned(topic),
            ("preview" in words) != ("preview" in colour_words),
            (types[topic] == RAW_TYPE) != (types.get(colour) == RAW_TYPE),
            topic,
        )

    found = [
        topic
        for topic, kind in types.items()
        if kind in DEPTH_TYPES and topic != colour and _is_depth_of(topic, colour)
    ]
    return min(found, key=preference, default=NONE)


def _is_depth_of(topic: str, colour: str) -> bool:
    words, sides = stream_words(topic), {"left", "right"}
    if device_of(topic) != device_of(colour) or not words & sides <= stream_words(colour):
        return False
    if words & {"disparity", "confidence", "theora", "zstd", "ffmpeg"}:
        return False
    # An OAK calls its depth `stereo`.
    if without_transport(topic).endswith("/stereo/image_raw"):
        return True
    return "depth" in words and (names_depth(topic) or is_aligned(topic))
