"""Which camera each entry of the `rotation` setting is for."""

from collections.abc import Callable, Mapping

from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError


def rotations(
    config: CameraConfig, topics: Mapping[str, str], on_unmatched: Callable[[str], object]
) -> dict[str, int]:
    """Degrees clockwise for each camera. `topics` maps the cameras, in order, to their topics."""
    entries = [entry.rpartition("=") for entry in config.rotation]
    plain = [int(angle) for name, _, angle in entries if not name]
    named = [(name.strip(), int(angle)) for name, _, angle in entries if name]
    if len(plain) <= 1:
        angles = dict.fromkeys(topics, plain[0] if plain else 0)
    elif len(plain) == len(config.image_topic) and not _are_configured(config, topics):
        # A robot's parameter file also serves its bags, whatever the order of their topics.
        angles = dict.fromkeys(topics, 0)
        named = [*zip(config.image_topic, plain, strict=True), *named]
    elif len(plain) == len(topics):
        angles = dict(zip(topics, plain, strict=True))
    else:
        raise InputError(
            f"rotation has {len(plain)} angles for the cameras {', '.join(topics)}; "
            "give one for all, one for each, or NAME=ANGLE"
        )
    aliases = dict(zip(config.camera_names, config.image_topic, strict=False))
    for name, angle in named:
        matched = [camera for camera in topics if camera == name] or [
            camera for camera, topic in topics.items() if _is_part(aliases.get(name, name), topic)
        ]
        if not matched:
            on_unmatched(f"rotation names {name}, but the cameras are {', '.join(topics)}")
        angles.update(dict.fromkeys(matched, angle))
    return angles


def _are_configured(config: CameraConfig, topics: Mapping[str, str]) -> bool:
    """Whether the cameras are those of `image_topic`, in its order, under any remapping."""
    if config.camera_names:
        return tuple(topics) == config.camera_names
    same_number = len(topics) == len(config.image_topic)
    return same_number and all(map(_is_part, config.image_topic, topics.values()))


def _is_part(name: str, topic: str) -> bool:
    return f"/{name.strip('/')}/" in f"/{topic}/"
