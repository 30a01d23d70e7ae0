import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scenes import TODAY, Robot

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.backup import back_up
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.names import LONGEST_NAME, MOST_NAMES, Name
from latentstream_ros.memory.store import FrameStore

POSE = Pose("map", "attic", (1.0, 2.0, 0.0), (0.0, 0.0, 0.0, 1.0))
KITCHEN = Name("the Kitchen", "place", 1, POSE, None)
BAG = Name("first-aid bag", "thing", 3, POSE, (1.0, 2.0, 0.5))


def named(folder=None, **settings):
    robot = Robot(folder, **settings)
    robot.see(1, 4)
    robot.memory.names.add(KITCHEN)
    robot.memory.names.add(BAG)
    return robot


def read_only(folder):
    return Memory(Config(), Ingest(), Timeline(lambda: 0), FrameStore(folder, read_only=True))


def test_names_are_saved_at_once_and_backed_up(tmp_path):
    robot = named(tmp_path / "m")
    back_up(tmp_path / "m", tmp_path / "copy")
    for memory in (robot.memory, read_only(tmp_path / "m"), read_only(tmp_path / "copy")):
        assert memory.names.all() == (KITCHEN, BAG)


def test_a_name_is_replaced_and_removed_whatever_its_case():
    names = named().memory.names
    names.add(Name(" THE  kitchen", "thing", np.int64(2), None, tuple(np.ones(3, np.float32))))
    assert names.all() == (BAG, Name("THE kitchen", "thing", 2, None, (1, 1, 1)))
    with pytest.raises(InputError, match="'hall'; the names are: first-aid bag, THE kitchen"):
        names.remove("hall")
    names.remove("the kitchen")
    names.remove("First-Aid Bag")
    with pytest.raises(InputError, match="there are no names"):
        names.remove("hall")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        (Name(" ", "place", 1), "from 1 to 80 characters"),
        (Name("x" * (LONGEST_NAME + 1), "place", 1), "from 1 to 80 characters"),
        (Name("a\0b", "place", 1), "control characters"),
        (Name("Ada", "person", 1), "a place or a thing"),
        (Name("bag", "thing", 1, POSE, (0, np.nan, 0)), "finite"),
        (Name("bag", "thing", 99), "not in the memory"),
    ],
)
def test_a_bad_name_is_refused(name, says):
    names = named().memory.names
    with pytest.raises(InputError, match=says):
        names.add(name)
    assert names.all() == (KITCHEN, BAG)


def test_threads_lose_no_name_up_to_the_limit():
    names = named().memory.names
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(names.add, (Name(f"{n}", "place", 1) for n in range(MOST_NAMES - 2))))
    names.add(KITCHEN)
    assert len(names.all()) == MOST_NAMES
    with pytest.raises(InputError, match="at most 200 names"):
        names.add(Name("one more", "place", 1))


def test_a_memory_that_is_only_read_refuses_a_change(tmp_path):
    named(tmp_path).close()
    names = read_only(tmp_path).names
    for change in (lambda: names.add(BAG), lambda: names.remove(BAG.name)):
        with pytest.raises(InputError, match="reading only"):
            change()


def test_thinning_spares_the_frames_that_names_were_learnt_from():
    robot = named(ram_mb=4)
    robot.see(1, 600)
    kept = set(robot.memory.snapshot().history.ids.tolist())
    assert len(kept) < 500 and {1, 3} <= kept and robot.memory.names.all() == (KITCHEN, BAG)


def test_forgetting_a_frame_erases_its_name_from_the_file(tmp_path):
    robot = named(tmp_path)

    def on_disk():
        return any(b"first-aid" in path.read_bytes() for path in tmp_path.iterdir())

    assert on_disk()
    assert robot.memory.forget((TODAY + 3) * SECOND, None) == 2
    assert not on_disk()
    assert robot.memory.names.all() == read_only(tmp_path).names.all() == (KITCHEN,)


def test_a_memory_in_format_1_takes_names(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "m")
    memory = Robot(folder).memory
    assert memory.names.all() == ()
    memory.names.add(KITCHEN)
    assert read_only(folder).names.all() == (KITCHEN,)
