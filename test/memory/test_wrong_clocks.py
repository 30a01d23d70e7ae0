"""Ages and dates follow the clock as it was last corrected."""

from datetime import datetime

import pytest
from footage import keyframe
from hypothesis import given
from hypothesis import strategies as st
from scenes import TODAY, Robot, noise

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.boots import Boot, lay_out
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore

DAY, YEAR = 86400, 365 * 86400


def visit(folder, second, scene):
    robot = Robot(folder, second)
    robot.see(scene)
    robot.close()


@pytest.mark.parametrize("boots_at", [TODAY + 1, TODAY - 3600, TODAY + 8 * YEAR, 5])
def test_a_corrected_clock_puts_every_age_and_date_right(tmp_path, boots_at):
    visit(tmp_path, TODAY, 1)
    robot = Robot(tmp_path, boots_at)
    robot.see(2, 2)
    robot.second = TODAY + DAY
    robot.see(3)
    for _ in range(2):
        assert [robot.ages(scene) for scene in (1, 2, 3)] == [[DAY], [2, 1], [0]]
        history = robot.memory.snapshot().history
        frames = [robot.memory.frame(frame_id) for frame_id in history.ids.tolist()]
        assert [frame.time for frame in frames] == history.times.tolist()
        assert [robot.memory.date_of(frame.time) for frame in frames] == [
            datetime.fromtimestamp(TODAY + second) for second in (1, DAY - 1, DAY, DAY + 1)
        ]
        assert not robot.memory.clock_is_behind
        robot.memory.store.close()  # As a power cut would, this saves nothing more.
        robot = Robot(tmp_path, robot.second)


@pytest.mark.parametrize("wrong", [TODAY + 8 * YEAR, TODAY - 5 * YEAR, 5])
def test_a_boot_that_was_never_corrected_does_not_spoil_the_others(tmp_path, wrong):
    for scene, second in enumerate([TODAY, wrong, TODAY + 2 * DAY]):
        visit(tmp_path, second, scene)
    robot = Robot(tmp_path, TODAY + 3 * DAY + 1)
    (first,), (second,), (third,) = map(robot.ages, range(3))
    assert (first, third) == (3 * DAY, DAY) and first >= second >= third


def test_an_unset_clock_keeps_the_spacing_and_the_dates_of_the_past(tmp_path):
    visit(tmp_path, TODAY, 1)
    visit(tmp_path, TODAY + DAY, 2)
    robot = Robot(tmp_path, 5)
    assert (robot.ages(1), robot.ages(2), robot.memory.clock_is_behind) == ([DAY], [0], True)
    assert robot.memory.date_of(robot.memory.now()) == datetime.fromtimestamp(TODAY + DAY + 1)


def test_forgetting_a_day_follows_the_corrected_clock(tmp_path):
    visit(tmp_path, TODAY, 1)
    robot = Robot(tmp_path, TODAY + 1)
    robot.see(2)
    robot.second = TODAY + DAY
    until = robot.memory.timeline.from_clock((TODAY + 3600) * SECOND)
    assert robot.memory.forget(None, until) == 1 and (robot.ages(1), robot.ages(2)) == ([], [0])


def test_the_first_simulated_time_is_no_time_passing(tmp_path):
    visit(tmp_path, TODAY, 1)
    reading = 0
    timeline = Timeline(lambda: reading * SECOND, starts_late=True)
    memory = Memory(Config(), Ingest(), timeline, FrameStore(tmp_path))
    memory.take(keyframe(noise(0), 0), 0, None, None)
    reading = TODAY + 61
    snapshot = memory.snapshot()
    assert ((snapshot.now - snapshot.history.times) // SECOND).tolist() == [60, 0]


READINGS = st.sampled_from([0, TODAY - 5 * YEAR, TODAY, TODAY + 8 * YEAR]).flatmap(
    lambda base: st.integers(base, base + 3000)
)


@given(st.lists(st.tuples(READINGS, st.integers(0, 1000)), max_size=8), READINGS)
def test_boots_stay_in_order_whatever_their_clocks_said(past, reading):
    earlier = [
        (Boot(at, at, start * SECOND, 0, SECOND), (start + length) * SECOND)
        for at, (start, length) in enumerate(past)
    ]
    current = Boot(9, 9, reading * SECOND, 0, SECOND)
    edges = [
        edge + placement.shift
        for (boot, end), placement in zip(earlier, lay_out(earlier, current), strict=True)
        for edge in (boot.start, end)
    ]
    assert [*edges, current.start] == sorted([*edges, current.start])
