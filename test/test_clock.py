from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.clock import SECOND, Timeline


class Dial:
    def __init__(self, seconds=0):
        self.seconds = seconds

    def __call__(self):
        return round(self.seconds * SECOND)


def test_a_boot_in_1970_does_not_age_the_memory_by_decades():
    wall, steady = Dial(5), Dial()
    timeline = Timeline(wall, steady)
    wall.seconds, steady.seconds = 1.8e9, 2
    assert (timeline.now(), timeline.epoch) == (7 * SECOND, 1)
    assert timeline.from_clock(wall() - SECOND) == 6 * SECOND


def test_time_goes_on_when_a_bag_loops():
    clock = Dial(100)
    timeline = Timeline(clock)
    seen = []
    for clock.seconds in (110, 109.9, 110.2, 100, 101):
        seen.append(timeline.now() / SECOND)
    assert (seen, timeline.epoch) == ([110, 110, 110.2, 110.2, 111.2], 1)


@given(st.lists(st.floats(0, 1e9), min_size=2))
def test_it_never_runs_backwards(readings):
    clock = Dial(readings[0])
    timeline = Timeline(clock)
    seen = []
    for clock.seconds in readings:
        seen.append(timeline.now())
    assert seen == sorted(seen)
