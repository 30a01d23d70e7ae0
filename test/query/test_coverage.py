"""An answer claims only what was watched. SigLIP is real, and the VLM has no opinion."""

import math
from dataclasses import replace

import pytest
import tiny
from footage import keyframe, photo
from hypothesis import given
from hypothesis import strategies as st
from scenes import Undecided

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.coverage import Window, coverage_of
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import FindOptions, Request, Status
from latentstream_ros.query.answering import answer
from latentstream_ros.query.find import as_policy
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.replay.saved import index_backlog

CAT, COFFEE = (keyframe(photo(name), 0) for name in ("chelsea.png", "coffee.png"))
DARK, SPECK = keyframe(None, 0), keyframe(photo("coffee.png").resize((8, 8)), 0)
YES_NO = ("yes", "no")


@pytest.fixture(scope="module")
def quick(models):
    return Models(Undecided(), models.encoder, models.reader, "it is a stub")


class Robot:
    def __init__(self, models, folder=None, second=0, **settings):
        self.second, self.models, self.config = second, models, Config().updated(settings)
        ingest, timeline = Ingest(bool(models.encoder)), Timeline(lambda: self.second * SECOND)
        self.memory = Memory(self.config, ingest, timeline, FrameStore(folder))

    def see(self, shot, seconds=1, camera="/image", indexed=True, held=()):
        for _ in range(seconds):
            self.second += 1
            frame_id = shot.id._replace(camera=camera, seq=self.second)
            frame = replace(shot, id=frame_id, captured=self.second * SECOND, held=held)
            if indexed:
                self.memory.take(frame, 0, self.models.encoder, None)
            else:
                self.memory.add(frame, 0)

    def ask(self, question, choices=(), policy=None, hooks=None, **fields):
        request = Request(question, choices, **fields)
        return answer(request, self.memory, self.models, self.config, hooks, policy=policy)


@pytest.fixture(scope="module")
def interrupted(quick):
    """A cat for three seconds, 57 minutes without a frame, and the cat again."""
    robot = Robot(quick)
    robot.see(CAT, 3)
    robot.second += 57 * 60
    robot.see(CAT, 3)
    return robot


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How long was the cat there?", "About 3 seconds."),
        ("How many times did you see the cat?", "2 times."),
        ("When did you last see the cat?", "Just now."),
        ("When did you first see the cat?", "57 minutes ago."),
        ("Have you seen a cat in the last hour?", "Yes, 2 seconds ago."),
        ("Have you seen a giraffe?", "No."),
        ("Have you seen a giraffe in the last 2 seconds?", "No."),
    ],
)
def test_a_gap_ends_a_sighting_and_what_was_seen_still_counts(interrupted, question, text):
    assert interrupted.ask(question).text == text


@pytest.mark.parametrize(
    "question",
    [
        "Have you seen a person in the last hour?",
        "Was the cat always there in the last hour?",
        "How many times did you see a giraffe in the last hour?",
        "When did you see a giraffe in the last hour?",
    ],
)
def test_nothing_is_denied_of_a_window_that_was_hardly_watched(interrupted, question):
    given = interrupted.ask(question)
    assert given.status == Status.UNSURE and "only 0% of that time was watched" in given.message
    assert given.coverage.unrecorded > 0.99


def test_find_lists_both_sides_of_a_gap_and_denies_nothing(interrupted):
    search = as_policy(FindOptions())
    assert len(interrupted.ask("a cat", policy=search).evidence) == 2
    assert interrupted.ask("a giraffe", policy=search, since=SECOND).status == Status.UNSURE


@pytest.mark.parametrize(("dark", "status"), [(15, Status.OK), (25, Status.UNSURE)])
def test_darkness_is_not_watching_and_a_restart_remembers_it(quick, tmp_path, dark, status):
    robot = Robot(quick, tmp_path)
    for shot, seconds in ((COFFEE, 10), (DARK, dark), (COFFEE, 91 - dark)):
        robot.see(shot, seconds)
    robot.memory.close()
    given = Robot(quick, tmp_path, robot.second).ask("Any cat in the last hour?", YES_NO)
    assert given.status == status and given.coverage.dark == pytest.approx(dark / 100, abs=0.001)


def test_thinning_makes_no_gap_but_forgetting_does(quick, tmp_path):
    robot = Robot(quick, tmp_path, disk_mb=8)
    robot.see(CAT, 1200)
    robot.memory.close()
    robot = Robot(quick, tmp_path, robot.second)
    assert len(robot.memory.snapshot().history) < 120
    assert robot.ask("How long was the cat there?").text == "About 20 minutes."
    assert robot.ask("Any bicycle in the last hour?", YES_NO).text == "no"
    robot.memory.forget(300 * SECOND, 900 * SECOND)
    assert "only 49%" in robot.ask("Any bicycle in the last hour?", YES_NO).message


def test_one_camera_watching_is_enough_unless_another_is_named(quick):
    robot = Robot(quick)
    robot.see(COFFEE, 2, "rear")
    robot.see(COFFEE, 60, "front")
    question = "Any cat in the last five minutes?"
    assert robot.ask(question, YES_NO).text == "no"
    assert robot.ask(question, YES_NO, camera="rear").status == Status.UNSURE


def test_a_backlog_holds_back_a_no_and_a_last_time_but_not_a_yes(quick):
    robot = Robot(quick)
    robot.see(COFFEE, 2)
    robot.see(CAT, 100, indexed=False)
    robot.see(COFFEE, 2)
    assert robot.ask("Have you seen a cup of coffee?", YES_NO).text == "yes"
    assert robot.ask("When did you last see the coffee?").text == "Just now."
    assert robot.ask("Is there a cat now?", YES_NO).text == "no"
    assert robot.ask("Any cat in the last 1 second?", YES_NO).text == "no"
    for question in ("Have you seen a cat?", "What colour was the cat?", "What happened?"):
        streamed = []
        given = robot.ask(question, hooks=Hooks(on_text=streamed.append))
        assert (given.status, given.coverage.waiting_frames, streamed) == (Status.UNSURE, 100, [])
    assert robot.ask("Have you seen a cat?").message.startswith("100 frames")
    index_backlog(robot.memory, quick)
    assert not given.still_waiting() and robot.ask("Have you seen a cat?", YES_NO).text == "yes"


def test_frames_that_the_camera_still_holds_are_waiting_too(quick):
    robot = Robot(quick)
    robot.see(COFFEE, 2)
    robot.second += 100
    robot.see(COFFEE, held=range(3, 104))
    assert robot.ask("Have you seen a cat?").message.startswith("100 frames")
    robot.see(COFFEE, held=range(93, 105))
    assert robot.ask("Have you seen a cat?").message.startswith("10 frames")
    robot.see(COFFEE, held=range(105, 106))
    assert robot.ask("Have you seen a cat?").text == "No."


def test_held_frames_are_known_from_the_first_one_sent_again_or_turned_away(quick):
    robot = Robot(quick)
    robot.see(COFFEE, 2)
    robot.second += 100
    oldest = replace(COFFEE, id=COFFEE.id._replace(seq=3), captured=3 * SECOND, held=range(3, 103))
    robot.memory.expect(oldest, 99 * SECOND)
    assert robot.ask("Have you seen a cat?").message.startswith("100 frames")
    robot.memory.take(oldest, 99 * SECOND, quick.encoder, None)
    assert robot.ask("Have you seen a cat?").message.startswith("99 frames")
    robot.second += 11
    assert robot.ask("Have you seen a cat?").text == "No."


def test_a_forced_choice_is_given_whatever_the_wording(quick):
    question = "Can you hear a cat?"
    for toss_up, status in ((0.6, Status.UNSURE), (0.5, Status.OK)):
        robot = Robot(quick, toss_up=toss_up)
        robot.see(CAT)
        assert robot.ask(question, YES_NO).status == status


def test_what_came_next_is_not_known_across_a_gap(quick):
    robot, question = Robot(quick), "What did you see right after the cat?"
    robot.see(CAT, 3)
    robot.second += 600
    robot.see(COFFEE, 3)
    assert robot.ask(question).status == Status.UNSURE
    robot = Robot(quick)
    robot.see(CAT, 3)
    robot.see(COFFEE, 3)
    assert robot.ask(question).evidence[0].time == 4 * SECOND


@given(
    st.lists(st.tuples(st.sampled_from("ilwo"), st.integers(6, 20)), min_size=1, max_size=6),
    st.integers(0, 100),
)
def test_coverage_is_what_a_count_of_the_seconds_gives(spells, since):
    robot, seconds = Robot(Models(None)), ""
    for kind, length in [("i", 1), *spells, ("i", 1)]:
        seconds += kind * length
        if kind == "o":
            robot.second += length
        else:
            robot.see(DARK if kind == "l" else SPECK, length, indexed=kind != "w")
    since = min(since, len(seconds) - 1)
    coverage, counted = coverage_of(robot.memory.snapshot(), Window("", since * SECOND)), seconds
    counted = counted[max(0, since - 1) : -1]
    shares = (coverage.indexed, coverage.waiting, coverage.dark, coverage.unrecorded)
    assert shares == pytest.approx(
        [counted.count(kind) / len(counted) for kind in "iwlo"], abs=1e-6
    )


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize(
    ("question", "choices"),
    [("Is the cat asleep?", YES_NO), ("What is it?", ()), ("What is it?", ("a cat", "a dog"))],
)
def test_numbers_that_overflow_fail_the_question(quick, question, choices, value):
    vlm = tiny.smolvlm()
    vlm.decoder.norm.register_forward_hook(lambda *call: call[-1] + value)
    robot, streamed = Robot(replace(quick, vlm=vlm, no_latents="")), []
    robot.see(CAT)
    given = robot.ask(question, choices, hooks=Hooks(on_text=streamed.append), min_probability=0.6)
    assert (given.status, given.text, streamed) == (Status.FAILED, "", [])
    assert "not finite" in given.message
