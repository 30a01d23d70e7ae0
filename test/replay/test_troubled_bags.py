"""Bags that were left unfinished, or whose log times mislead."""

import shutil

import pytest
from images import START, STORE, pose, rgb, write_bag
from rosbags.typesys import Stores, get_typestore
from sampling import PRIMARIES, colours, keyframes, seconds

from latentstream_ros.clock import SECOND
from latentstream_ros.replay import bagtime

RED, _, BLUE = PRIMARIES
ROS1 = get_typestore(Stores.ROS1_NOETIC)
FORMATS = ["MCAP", "SQLITE3", "ROS1"]


def record(path, storage, shots):
    """Writes (seconds, picture) pairs, and returns the storage file."""
    store = ROS1 if storage == "ROS1" else STORE
    rows = [("/image", at, rgb(picture, START + at, store)) for at, picture in shots]
    if store is ROS1:
        return write_bag(path.with_suffix(".bag"), rows, store=store)
    return next(write_bag(path, rows, storage).glob(f"{path.name}.*"))


def cut(file, share):
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
    return file


@pytest.mark.parametrize("storage", ["SQLITE3", "ROS1"])
def test_a_file_cut_short_gives_what_survives(tmp_path, storage):
    file = cut(record(tmp_path / "run", storage, [(at, RED) for at in range(20)]), 0.6)
    frames, recording = keyframes(file)
    assert 8 <= len(frames) <= 12 and recording.partial and "cut short" in recording.notes[0]


def test_the_unfinished_part_of_a_split_bag_is_read(tmp_path):
    record(tmp_path / "run_0", "ROS1", [(0, RED), (1, RED)])
    last = cut(record(tmp_path / "run_1", "ROS1", [(at, BLUE) for at in (2, 3, 4)]), 0.85)
    last.rename(tmp_path / "run_1.bag.active")
    frames, recording = keyframes(tmp_path)
    assert colours(frames) == "rrbb" and recording.partial


def test_a_missing_part_is_named(tmp_path):
    for number in (0, 2):
        record(tmp_path / f"run_{number}", "ROS1", [(number, RED)])
    _, recording = keyframes(tmp_path)
    assert recording.partial and "between run_0.bag and run_2.bag" in recording.notes[0]


def test_a_message_at_time_zero_shifts_nothing(tmp_path):
    rows = [("/pose", -START, pose(0.0)), ("/image", 0, rgb(RED)), ("/image", 2, rgb(RED))]
    bag = write_bag(tmp_path / "bag", rows)
    assert seconds(bag) == [0, 2] and keyframes(bag)[1].duration == 2 * SECOND


@pytest.mark.parametrize("storage", FORMATS)
def test_footage_after_a_restart_within_a_file_comes_next(tmp_path, storage):
    shots = [(at, picture) for picture in (RED, BLUE) for at in range(3)]
    frames, recording = keyframes(record(tmp_path / "run", storage, shots))
    assert colours(frames) == "rrrbbb" and recording.duration == 5 * SECOND
    assert not recording.partial and "the clock restarts" in recording.notes[0]


@pytest.mark.parametrize("storage", FORMATS)
def test_pictures_written_in_no_order_are_sorted(tmp_path, storage):
    shots = [(at, PRIMARIES[at // 2]) for at in (4, 1, 5, 2, 3, 0)]
    assert colours(keyframes(record(tmp_path / "run", storage, shots))[0]) == "rrggbb"


def test_footage_after_a_restart_between_files_comes_next(tmp_path):
    (tmp_path / "bag").mkdir()
    for name, picture in (("run_0", RED), ("run_1", BLUE)):
        file = record(tmp_path / name, "MCAP", [(at, picture) for at in range(3)])
        shutil.copy(file, tmp_path / "bag")
    assert colours(keyframes(tmp_path / "bag")[0]) == "rrrbbb"


def test_bunched_log_times_give_way_to_the_stamps(tmp_path):
    rows = [("/image", 900 + at / 1000, rgb(RED, START + at)) for at in range(5)]
    assert seconds(write_bag(tmp_path / "bag", rows)) == [0, 1, 2, 3, 4]


def test_a_stall_late_in_a_large_bag_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(bagtime, "_PROBED_BYTES", 1)
    logged = [0, 1, 2, 6, 6.001, 6.002, 6.003, 7]
    rows = [("/image", at, rgb(RED, START + taken)) for taken, at in enumerate(logged)]
    assert seconds(write_bag(tmp_path / "bag", rows)) == list(range(8))


def test_bunched_log_times_with_unsound_stamps_make_the_result_partial(tmp_path):
    stamps = enumerate((10, 11, 12, 13, 1, 2))
    rows = [("/image", number / 1000, rgb(RED, stamp)) for number, stamp in stamps]
    _, recording = keyframes(write_bag(tmp_path / "bag", rows))
    assert recording.partial and "cannot replace them" in recording.notes[0]
