"""A robot's cameras and its pose topic, together. The camera node and replay both run one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.camera.poses import PoseTrack
from latentstream_ros.camera.sampler import Load, Sampler
from latentstream_ros.config import CameraConfig


class Rig:
    def __init__(
        self, config: CameraConfig, rotations: Mapping[str, int], warn: Callable[[str], object]
    ) -> None:
        self.poses = PoseTrack(config.map_id)
        self.samplers: dict[str, Sampler] = {}
        self._config, self._rotations, self._warn = config, rotations, warn

    def sampler(self, camera: str) -> Sampler:
        if camera not in self.samplers:
            self.samplers[camera] = Sampler(
                camera, self._config, self._warn, self._rotations[camera]
            )
        return self.samplers[camera]

    def offer(self, camera: str, arrival: int, clock: int, load: Load) -> list[Keyframe]:
        """The keyframes to send, now that a frame has come."""
        return self.flush(arrival) + self._posed([self.sampler(camera).offer(arrival, clock, load)])

    def flush(self, now: int) -> list[Keyframe]:
        return self._posed(sampler.flush(now) for sampler in self.samplers.values())

    def _posed(self, keyframes: Iterable[Keyframe | None]) -> list[Keyframe]:
        return [replace(each, pose=self.poses.at(each.captured)) for each in keyframes if each]
