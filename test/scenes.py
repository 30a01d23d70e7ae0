"""A real memory with a made-up encoder and a clock that the test sets."""

import functools
import os

import numpy as np
import torch
from footage import keyframe
from PIL import Image

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.models.regions import merge_patches

TODAY = 1_800_000_000


def noise(seed, side=64):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8))


@functools.cache
def plain_scene(number, width):
    """What an encoder makes of a picture that shows one thing all over."""
    vector = torch.eye(width)[number]
    grain = torch.randn(6, 6, width, generator=torch.Generator().manual_seed(number))
    return vector, merge_patches(vector, vector + grain / 100)


class Robot:
    """A memory whose encoder sees whichever of 64 orthogonal scenes it is told to."""

    def __init__(self, folder=None, second=TODAY, model=None, **settings):
        self.second, self.steady, self.model = second, 0, model
        timeline = Timeline(lambda: self.second * SECOND, lambda: self.steady * SECOND)
        ingest = Ingest(True, "all" if model else "none")
        self.memory = Memory(Config().updated(settings), ingest, timeline, FrameStore(folder))
        self.run = os.urandom(4).hex()

    def embed_with_regions(self, _):
        return plain_scene(self.scene, 64)

    def see(self, scene, seconds=1, picture=None):
        self.scene = scene
        for _ in range(seconds):
            self.wait(1)
            frame = keyframe(picture or noise(self.second), self.steady, run=self.run)
            self.memory.take(frame, 0, self, self.model)
        return frame

    def wait(self, seconds):
        self.second, self.steady = self.second + seconds, self.steady + seconds

    def ages(self, scene):
        snapshot = self.memory.snapshot()
        seen = snapshot.history.cosines(torch.eye(64)[scene]) > 0.5
        return ((snapshot.now - snapshot.history.times[seen]) // SECOND).tolist()

    def close(self):
        self.memory.close()


class Undecided:
    """A VLM that finds every choice as likely as any other."""

    name = "undecided"

    def prompt(self, _):
        return self

    def choose(self, labels):
        return [1 / len(labels)] * len(labels)

    def generate(self, _):
        yield "Something.", 1.0
