import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scenes import TODAY, Robot
from walk import Walk

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.store import FrameStore

FRAMES = list(Walk().keyframes([1, 2, 3]))


def walked(folder, frames=FRAMES):
    robot = Robot(folder)
    robot.scene = 0
    for frame in frames:
        robot.wait(1)
        robot.memory.take(frame, 0, robot, None)
    return robot


def test_viewpoints_headings_and_gazes_are_there_again_after_reopening(tmp_path):
    frames = [FRAMES[0], replace(FRAMES[1], viewpoint=None), replace(FRAMES[2], pose=None)]
    first = walked(tmp_path, frames)
    before = first.memory.snapshot().history
    first.close()
    memory = Robot(tmp_path, TODAY + 9).memory
    assert [memory.frame(at).viewpoint for at in (1, 2, 3)] == [FRAMES[0].viewpoint, None, None]
    yaw = math.tau / 20
    for history in (before, memory.snapshot().history):
        np.testing.assert_allclose(history.headings, [yaw, 2 * yaw, 0], atol=1e-6)
        gazes = [(*FRAMES[0].viewpoint.origin[:2], yaw), Walk().robot(2), (0, 0, 0)]
        np.testing.assert_allclose(history.gazes, gazes, atol=1e-6)


@pytest.mark.parametrize("on_disk", [False, True])
def test_viewpoints_count_towards_the_bounds(tmp_path, on_disk):
    bare = [replace(frame, viewpoint=None) for frame in FRAMES]
    less, more = (
        walked(tmp_path / name if on_disk else None, frames).memory.fill()[on_disk]
        for name, frames in (("bare", bare), ("whole", FRAMES))
    )
    assert more > less


@pytest.mark.parametrize("thinned", [False, True])
def test_a_viewpoint_goes_with_its_frame(tmp_path, thinned):
    memory = walked(tmp_path).memory

    def on_disk(frame):
        return any(frame.viewpoint.to_bytes()[:90] in f.read_bytes() for f in tmp_path.iterdir())

    assert on_disk(FRAMES[2])
    if thinned:
        memory.discard([3])
        memory.make_room()
        memory.close()
    else:
        memory.forget((TODAY + 3) * SECOND, None)
    assert on_disk(FRAMES[1]) and not on_disk(FRAMES[2])


def test_a_memory_in_format_1_takes_viewpoints(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "m")
    assert FrameStore(folder, read_only=True).get(1).viewpoint is None
    added = FrameStore(folder).add(FRAMES[2], 0, 0)
    assert FrameStore(folder, read_only=True).get(added.id).viewpoint == FRAMES[2].viewpoint


def test_the_map_changes_even_while_there_is_no_pose():
    lost = replace(FRAMES[1], pose=None, viewpoint=None, map_id="cellar")
    assert walked(None, [FRAMES[0], lost]).memory.map_id == "cellar"
