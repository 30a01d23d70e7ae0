from dataclasses import astuple, replace
from unittest import mock

import pytest
import tiny
import torch
from footage import keyframe, photo
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.arrival import Arrivals
from latentstream_ros.memory.coverage import Window, coverage_of
from latentstream_ros.memory.index import FrameIndex
from latentstream_ros.memory.memory import Ingest, Memory


def direction(degrees):
    angle = torch.tensor(float(degrees)).deg2rad()
    return torch.stack([angle.cos(), angle.sin()])


def test_an_event_ends_when_the_view_has_drifted_from_its_first_frame():
    index = FrameIndex(novelty=0.93)  # 21.6 degrees
    novel = [
        index.add(at, "c", at, None, direction(angle)) == at
        for at, angle in enumerate((0, 10, 20, 30, 40))
    ]
    assert novel == [True, False, False, True, False]
    assert index.add(5, "other", 5, None, direction(40)) == 5


def test_a_late_frame_takes_its_place_in_time_and_leaves_old_snapshots_alone():
    index = FrameIndex(novelty=0.93)
    index.add(1, "c", 10, None, direction(0))
    index.add(2, "c", 30, None, direction(90))
    before = index.history()
    assert index.add(3, "c", 20, None, direction(5)) == 1
    for at in range(4, 600):
        index.add(at, "c", 30 + at, None, direction(90))
    assert before.ids.tolist() == [1, 2]
    assert index.history().between(10, 30).events.tolist() == [1, 1, 2]
    assert index.history()[:3].cosines(direction(0)).round(1).tolist() == [1, 1, 0]


def test_a_frame_held_up_on_the_link_keeps_its_true_time():
    arrivals, skew = Arrivals(), 3 * 3600 * SECOND
    assert arrivals.place(keyframe(None, 1), 0, skew + SECOND) == skew + SECOND
    assert arrivals.place(keyframe(None, 2), 0, skew + 60 * SECOND) == skew + 2 * SECOND
    assert arrivals.place(keyframe(None, 61), 0, skew + 61 * SECOND) == skew + 61 * SECOND
    assert arrivals.place(keyframe(None, 30), 32 * SECOND, skew + 62 * SECOND) == skew + 30 * SECOND


@given(st.lists(st.floats(0, 5), min_size=1, max_size=100))
def test_memory_time_follows_capture_whatever_the_delays(delays):
    arrivals, now, times = Arrivals(), 0, []
    for second, delay in enumerate(delays):
        now = max(now, round((second + delay) * SECOND))
        times.append(arrivals.place(keyframe(None, second), 0, now))
    assert times == sorted(set(times))


def test_a_frame_is_stored_once_and_encoded_once():
    model = tiny.smolvlm()
    memory = Memory(Config(), Ingest(tokens="all"), Timeline(lambda: 0))
    frame = keyframe(photo("coffee.png"), 0)
    with mock.patch.object(model, "encode", wraps=model.encode) as encode:
        assert [memory.take(frame, 0, None, model) for _ in range(2)] == [True, False]
        memory.tokens(memory.store.get(int(memory.snapshot().history.ids[0])), model)
    assert encode.call_count == len(memory.snapshot().history) == 1


INT64 = st.sampled_from([-(2**63), -1, 0, 1, 2**63 - 1]) | st.integers(-(2**63), 2**63 - 1)


@given(st.lists(st.tuples(INT64, INT64, INT64, INT64, st.booleans()), max_size=3))
def test_no_numbers_in_a_keyframe_break_the_memory(messages):
    memory = Memory(Config(), Ingest(), Timeline(lambda: 1_800_000_000 * SECOND))
    sound = keyframe(photo("coffee.png").resize((8, 8)), 0)
    for seq, captured, age, held, dark in messages:
        frame = replace(sound, id=sound.id._replace(seq=seq), captured=captured)
        frame = replace(
            frame, held=range(held, min(held + 5, 2**63)), jpeg=b"" if dark else frame.jpeg
        )
        memory.take(frame, age, None, None)
        snapshot = memory.snapshot()
        assert snapshot.latest - snapshot.now < SECOND
        assert sum(astuple(coverage_of(snapshot, Window()))[:4]) == pytest.approx(1)
    memory.forget(None, None)
    assert not len(memory.snapshot().history)
