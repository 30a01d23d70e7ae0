"""The search's logic, with a made-up encoder and VLM that see what they are told to."""

import io
import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from footage import keyframe
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from torch.nn.functional import normalize

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Box, FindOptions, Request, Status
from latentstream_ros.models.ocr import Line
from latentstream_ros.models.regions import merge_patches
from latentstream_ros.query.answering import answer
from latentstream_ros.query.find import as_policy
from latentstream_ros.query.resources import Models
from latentstream_ros.query.seeing.calibration import STAGES, Calibration, Fit, Likeness

WIDTH = 512
THING = normalize(torch.randn(WIDTH, generator=torch.Generator().manual_seed(1000)), dim=0)
FITS = {
    **{stage: Fit(-6.0, {"region": 20.0}) for stage in STAGES},
    "person": Fit(0.0, {"odds": 1.0}),
    "picture": Fit(-6.0, {"picture": 20.0}),
    "vlm": Fit(-6.0, {"region": 20.0, "vote": 1.0}),
    "vlm_close_up": Fit(-6.0, {"region": 20.0, "vote": 1.0, "close_vote": 1.0}),
}
CALIBRATION = Calibration("", "", FITS, 0.8, 5.0, Likeness(0.9, 0.85, 0.8, 0.7))
PICTURE = Image.new("RGB", (64, 48), "teal")


class World:
    """Each frame is a view's number, and the log-odds of the thing in its top left corner."""

    def __init__(self, frames, vote=0.0, writing=""):
        self.votes = self.readings = 0
        self._vote, self._writing = vote, writing
        self.memory = Memory(Config(), Ingest(True), Timeline(lambda: len(frames) * SECOND))
        for second, self._frame in enumerate(frames, 1):
            pose = Pose("map", "", (second // 5 % 2 * 10, 0, 0), (0, 0, 0, 1))
            frame = keyframe(PICTURE, second, pose=pose)
            self.memory.take(frame, (len(frames) - second) * SECOND, self, None)

    def embed_with_regions(self, _):
        view, log_odds = self._frame
        random = torch.Generator().manual_seed(view)
        noise = normalize(torch.randn(37, WIDTH, generator=random))
        noise = normalize(noise - (noise @ THING)[:, None] * THING)
        whole, patches = noise[0], normalize(noise[0] + noise[1:] / 20)
        cosine = (log_odds + 6) / 20
        patches[0] = math.sqrt(1 - cosine**2) * whole + cosine * THING
        regions = merge_patches(whole, patches.unflatten(0, (6, 6)))
        return whole, regions

    def query_for(self, things):
        return THING.expand(len(things), -1)

    def prompt(self, _):
        self.votes += 1
        yes = 1 / (1 + math.exp(-self._vote))
        return SimpleNamespace(choose=lambda _: [yes, 1 - yes])

    def read(self, _):
        self.readings += 1
        return [Line(self._writing, Box(0.5, 0.5, 0.7, 0.6), 0.99)] * bool(self._writing)

    def find(self, text="a thing", **options):
        models = Models(self, self, calibration=CALIBRATION, ocr=self)
        policy = as_policy(FindOptions(**options))
        return answer(Request(text), self.memory, models, Config(), policy=policy)

    def times(self, **options):
        return [item.time // SECOND for item in self.find(**options).evidence]


def test_a_clear_answer_calls_no_vlm_and_a_doubtful_one_does():
    for log_odds, vote, times, votes in (
        (8, -5, [1], 0),
        (-6, 5, [], 0),
        (0, 5, [1], 1),
        (0, -1, [], 2),
    ):
        world = World([(0, log_odds)], vote)
        assert (world.times(verify=True), world.votes) == (times, votes)


def test_the_bar_rises_with_distinct_views_and_not_with_repeats():
    assert World([(0, -6)] * 60 + [(0, 2)]).times() == [61]
    assert World([(view % 2, -6) for view in range(60)] + [(0, 2)]).times() == [61]
    assert World([(view, -6) for view in range(60)] + [(0, 2)]).times() == []
    assert World([(view, -6) for view in range(60)] + [(0, 6)]).times() == [61]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-6, 8)), min_size=1, max_size=25))
def test_every_order_agrees_on_whether_it_was_seen(frames):
    world = World(frames)
    newest, oldest, best = (world.times(order=x, count=99) for x in ("newest", "oldest", "best"))
    assert bool(newest) == bool(oldest) == bool(best)
    assert newest == sorted(set(newest), reverse=True) and oldest == sorted(set(oldest))
    assert all(frames[time - 1][1] >= 0 for time in newest + oldest + best)


def test_two_visits_to_a_place_are_two_sightings():
    assert World([(0, 8)] * 19).times(near=(0, 0), radius=1) == [14, 4]


def test_the_box_is_given_and_drawn():
    (found,) = World([(0, 8)]).find().evidence
    assert found.box.right < 0.4 and found.box.bottom < 0.4
    pixels = np.asarray(Image.open(io.BytesIO(found.jpeg)))
    assert pixels[:18, :24, 0].max() > 200 > 50 > pixels[24:, 32:, 0].max()


@pytest.mark.parametrize(("writing", "times"), [("Room 214", [1]), ("Room 215", []), ("", [])])
def test_only_ocr_decides_what_is_written(writing, times):
    assert World([(0, 8)], writing=writing).times(text="room 214") == times


def test_words_are_not_denied_while_views_are_unread():
    world = World([(view, -6) for view in range(20)])
    assert world.find("room 214").status == Status.UNSURE
    again = world.find("room 214")
    assert (again.status, again.evidence, world.readings) == (Status.OK, [], 20)
    world.memory.forget(None, None)
    assert not world.memory.has_read(1)
