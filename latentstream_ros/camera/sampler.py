"""Picks one good frame in each sampling period, and decodes as few as it can."""

import io
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from latentstream_ros.camera.decode import BadImageError, Pixels
from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.camera.transforms import Moment
from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.config import CameraConfig

Load = Callable[[], tuple[Pixels, int]]
"""Decodes a frame on demand, to its pixels and its header stamp."""

TOO_DARK = "too dark"

_TRIES = 3
_SHARP_ENOUGH = 0.7
_DARK = 12
_MAX_LATENCY = 2 * SECOND


def capture_time(arrival: int, skew: int) -> int:
    """A stamp that is just behind our clock tells the driver's latency. Any other is not ours."""
    return arrival - skew if 0 < skew < _MAX_LATENCY else arrival


@dataclass(frozen=True)
class _Candidate:
    pixels: Pixels
    stamp: int
    captured: int
    sharpness: float
    dark: bool


class Sampler:
    """Samples one camera. The first frame of a period goes out at once, unless it is blurred."""

    def __init__(
        self,
        camera: str,
        config: CameraConfig,
        warn: Callable[[str], object] = lambda _: None,
        rotation: int = 0,
        on_chosen: Callable[[Moment], object] = lambda _: None,
    ) -> None:
        """`on_chosen` hears of each frame that is the best of its period so far."""
        self.camera = camera
        self.skips: Counter[str] = Counter()
        """Frames passed over in the normal course of sampling, by cause."""
        self.faults: Counter[str] = Counter()
        """Frames that could not be used, by cause."""
        self.fault = ""
        """What was wrong with the last frame examined, if anything."""
        self.skew: int | None = None
        """The node's clock less the last stamp; None while stamps are missing or stuck."""
        self._config = config
        self._warn = warn
        self._rotation = rotation
        self._on_chosen = on_chosen
        self._period = nanoseconds(1 / config.sample_rate)
        self._run = uuid.uuid4().hex[:16]
        self._seq = 0
        self._due: int | None = None
        self._arrival = 0
        self._stamp = 0
        self._captured = 0
        self._tries = 0
        self._bad = self._bad_since = 0
        self._best: _Candidate | None = None
        self._usual_sharpness = 0.0

    def offer(self, arrival: int, clock: int, load: Load) -> Keyframe | None:
        """Considers a frame that came at `arrival` on the timeline, when the clock read `clock`."""
        gap, self._arrival = arrival - self._arrival, arrival
        if self._due is None or (not self._best and arrival - self._due >= self._period // 2):
            self._due = arrival
        # A frame is in time if it is nearer its turn than the next one is likely to be.
        early = min(gap, self._period) // 2
        waiting = arrival < self._due + self._period * self._tries / _TRIES - early
        if waiting or (self._bad == _TRIES and arrival < self._bad_since + self._period):
            self.skips["between samples"] += 1
            return None
        try:
            candidate = self._examine(*load(), arrival, clock)
        except BadImageError as error:
            self.faults[error.cause] += 1
            self.fault = str(error)
            if self._bad == 0 or arrival >= self._bad_since + self._period:
                self._bad, self._bad_since = 0, arrival
            self._bad += 1
            self._warn(f"{self.camera}: {error}")
            return None
        self._tries, self._bad = self._tries + 1, 0
        self.fault = "too dark to see" if candidate.dark else ""
        if self._best:
            self.skips["blurred"] += 1
        if not self._best or candidate.sharpness > self._best.sharpness:
            self._best = candidate
            self._on_chosen(Moment(0 if self.skew is None else candidate.stamp, candidate.captured))
        sharp = self._best.sharpness >= _SHARP_ENOUGH * self._usual_sharpness and self._seq > 0
        no_second_chance = self._seq == 0 or gap > self._period // 2
        if sharp or no_second_chance or self._tries == _TRIES:
            return self._emit(self._best)
        return None

    def flush(self, now: int) -> Keyframe | None:
        """The frame held back for a sharper one, once its period has ended without any."""
        if self._best and self._due is not None and now >= self._due + self._period:
            return self._emit(self._best)
        return None

    def _examine(self, pixels: Pixels, stamp: int, arrival: int, clock: int) -> _Candidate:
        self.skew = clock - stamp if stamp not in (0, self._stamp) else None
        self._stamp = stamp
        captured = capture_time(arrival, self.skew or 0)
        pixels = _fit(pixels, self._config.max_side)
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        patches = cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA)
        colour_patches = cv2.resize(pixels, (32, 32), interpolation=cv2.INTER_AREA)
        edges = cv2.Laplacian(cv2.pyrDown(grey), cv2.CV_32F)
        sharpness = float(edges.std()) / (float(patches.std()) + 1)
        return _Candidate(pixels, stamp, captured, sharpness, bool(colour_patches.max() < _DARK))

    def _emit(self, best: _Candidate) -> Keyframe:
        assert self._due is not None
        self._due += self._period
        self._best, self._tries = None, 0
        self._usual_sharpness = max(best.sharpness, 0.8 * self._usual_sharpness)
        self._seq += 1
        self._captured = max(best.captured, self._captured + 1) if self._seq > 1 else best.captured
        jpeg = io.BytesIO()
        if best.dark:
            self.faults[TOO_DARK] += 1
        else:
            upright = np.rot90(best.pixels, -self._rotation // 90)
            Image.fromarray(upright).save(jpeg, "JPEG", quality=self._config.jpeg_quality)
        frame_id = FrameId(self.camera, self._run, self._seq)
        return Keyframe(frame_id, best.stamp, self._captured, jpeg.getvalue())


def _fit(pixels: Pixels, max_side: int) -> Pixels:
    height, width = pixels.shape[:2]
    scale = max_side / max(height, width)
    if scale >= 1:
        return pixels
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
