import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import tiny
import torch
from footage import photo
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import TODAY, Robot, noise
from torch.nn.functional import normalize

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.index import FrameIndex
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.memory.thinning import cheapest
from latentstream_ros.models.hardware import encoder_name
from latentstream_ros.query.resources import Models
from latentstream_ros.replay.saved import reopen


@pytest.mark.parametrize("on_disk", [False, True])
def test_parked_hours_do_not_push_out_a_glimpse(tmp_path, on_disk):
    robot = Robot(tmp_path if on_disk else None, ram_mb=4, disk_mb=8)
    for scene, seconds in ((0, 50), (1, 3), (0, 20), (1, 3), (2, 3000)):
        robot.see(scene, seconds)
    assert max(robot.memory.fill()) < 1
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 8e6
    assert (robot.ages(1)[0], robot.ages(1)[-1]) == (3025, 3000)
    parked = robot.ages(2)
    assert len(parked) < 1500 and max(-np.diff(parked)) < 60


@settings(max_examples=5)
@given(st.lists(st.tuples(st.integers(0, 63), st.integers(1, 40)), min_size=15, max_size=30))
def test_the_bound_holds_and_each_scene_keeps_its_last_sighting(visits):
    robot, last = Robot(ram_mb=4), {}
    for scene, seconds in visits:
        robot.see(scene, seconds, noise(0, 128))
        last[scene] = robot.second
        assert max(robot.memory.fill()) < 1
    assert {scene: robot.second - robot.ages(scene)[-1] for scene in last} == last


def test_one_plan_frees_its_whole_share_of_a_still_scene():
    index = FrameIndex(0.9)
    for second in range(2000):
        vector = torch.eye(8)[second // 100 % 8 if second < 1700 else 0]
        # Frames that are near-copies come in one unbroken run, at the end.
        wobble = torch.eye(8)[7 - second % 2] * (0.3 if second < 1700 else 0)
        index.add(second + 1, "c", second * SECOND, None, normalize(vector + wobble, dim=0).half())
    dropped = cheapest(index.history(), 200)
    assert len(set(dropped)) == len(dropped) >= 195 and dropped.min() > 1700
    assert 2000 not in dropped


def test_a_memory_reopens_with_its_ages_and_is_private(tmp_path):
    robot = Robot(tmp_path / "m")
    robot.see(1, 2)
    robot.close()
    assert Robot(tmp_path / "m", TODAY + 100).ages(1) == [99, 98]
    assert not any(
        path.stat().st_mode & 0o077 for path in (tmp_path / "m", *(tmp_path / "m").iterdir())
    )


def test_a_boot_in_1970_erases_nothing_and_is_put_right_when_the_clock_is_set(tmp_path):
    robot = Robot(tmp_path)
    robot.see(1)
    robot.close()
    robot = Robot(tmp_path, second=5)
    robot.see(2, 3)
    assert robot.ages(1) == [3]
    robot.second = TODAY + 1000
    robot.see(3)
    assert (robot.ages(1), robot.ages(3)) == ([1000], [0])


def test_another_encoder_rebuilds_the_cache_from_the_frames(tmp_path):
    robot = Robot(tmp_path)
    robot.see(1, 3)
    robot.close()
    robot.scene, config = 5, Config().updated({"encoder": "another"})
    memory, _ = reopen(FrameStore(tmp_path), config, Models(None, robot), Ingest(True))
    assert memory.snapshot().history.cosines(torch.eye(64)[5]).tolist() == [1, 1, 1]


@pytest.mark.parametrize("vector", [b"", np.full(64, np.nan, np.float16).tobytes()])
def test_an_empty_or_overflowed_embedding_is_made_again(tmp_path, vector):
    robot = Robot(tmp_path)
    robot.see(1, 3)
    robot.memory.store.put_embedding(2, encoder_name(Config().models), 1, vector)
    robot.close()
    assert Robot(tmp_path).memory.backlog.ids == [2]


def test_a_second_writer_is_refused_but_a_reader_is_not(tmp_path):
    robot = Robot(tmp_path)
    robot.see(1)
    with pytest.raises(InputError, match="in use by another writer"):
        FrameStore(tmp_path)
    assert FrameStore(tmp_path, read_only=True).has(1)


def newer(path):
    with sqlite3.connect(path) as database:
        database.execute("PRAGMA user_version = 99")
    database.close()


def scribbled(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xaa" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (newer, "newer format 99"),
        (scribbled, "is damaged"),
        (lambda path: os.truncate(path, 20000), "is damaged"),
        (lambda path: path.write_text("hello" * 999), "is damaged"),
        (lambda path: path.write_text(""), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_untouched(tmp_path, harm, says):
    robot = Robot(tmp_path)
    robot.see(1, 9)
    robot.close()
    harm(path := tmp_path / "memory.sqlite3")
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"memory.sqlite3 .*{says}"):
        FrameStore(tmp_path)
    assert path.read_bytes() == before


def test_a_full_disk_degrades_to_ram(tmp_path):
    robot = Robot(tmp_path, ram_mb=4)
    robot.see(1, 3)
    disk = robot.memory.store._disk.database
    disk.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
    robot.see(2, 900)
    assert "full" in robot.memory.store.disk_fault and robot.memory.fill()[0] < 1
    assert (len(robot.ages(1)), robot.ages(2)[-1]) == (3, 0)
    disk.execute("PRAGMA max_page_count = 100000")
    robot.see(3)
    assert not robot.memory.store.disk_fault


def test_forgetting_leaves_no_trace(tmp_path):
    robot = Robot(tmp_path, model=tiny.smolvlm(), short_frames=2, still_floor=0)
    robot.see(1, 3)
    secret = robot.see(2, 3, photo("astronaut.png"))
    robot.see(3, 3)
    since, until = (TODAY + 4) * SECOND, (TODAY + 6) * SECOND

    def on_disk():
        return any(secret.jpeg[5000:5040] in path.read_bytes() for path in tmp_path.iterdir())

    assert on_disk()
    assert robot.memory.forget(since, until) == 3
    assert not on_disk() and (robot.ages(2), len(robot.ages(1) + robot.ages(3))) == ([], 6)
    spans = torch.cat([block.spans for _, block in robot.memory.snapshot().bank.blocks])
    assert ((spans[:, 1] < since) | (spans[:, 0] > until)).all()
    assert sorted(robot.memory._tokens) == [1, 2, 3, 7, 8, 9]
    assert robot.memory.add(secret, 3 * SECOND) is None, (
        "a frame that is sent again stays forgotten"
    )
    assert robot.memory.forget(None, None) == 6
    robot.see(4)
    assert len(robot.memory.snapshot().history) == 1


def test_a_hundred_kills_lose_no_acknowledged_frame(tmp_path):
    script = """
        import os, random, select, sys, time
        from pathlib import Path
        from latentstream_ros.camera.keyframe import FrameId, Keyframe
        from latentstream_ros.memory.store import FrameStore

        random.seed(0)
        total = 0
        for run in range(100):
            folder = Path(sys.argv[1], str(run // 5))
            told, tell = os.pipe()
            if (child := os.fork()) == 0:
                store = FrameStore(folder)
                for seq in range(10**6):
                    jpeg = bytes([seq % 256]) * 30000
                    frame = store.add(Keyframe(FrameId("c", str(run), seq), 0, 0, jpeg), seq, 0)
                    store.put_embedding(frame.id, "e", 1, bytes(1536))
                    if seq % 3 == 2:
                        store.discard([frame.id - 1])
                        store.sweep()
                        os.write(tell, b"%d,%d " % (frame.id, seq))
            if run % 5:  # The first kill in each folder falls while the memory is being made.
                select.select([told], [], [], 60)
            time.sleep(random.uniform(0, 0.05 if run % 5 else 0.01))
            os.kill(child, 9)
            assert os.waitpid(child, 0)[1] == 9
            os.close(tell)
            store = FrameStore(folder)
            for entry in os.read(told, 10**6).split():
                frame_id, seq = map(int, entry.split(b","))
                assert store.get(frame_id).jpeg == bytes([seq % 256]) * 30000
                total += 1
            store.close()
        assert total > 50
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script), tmp_path], check=True)


def test_a_memory_in_format_1_opens_whole(tmp_path):
    shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "m")
    store = FrameStore(tmp_path / "m")
    memory = Memory(Config(), Ingest(True), Timeline(lambda: 0), store)
    frames = [store.get(frame_id) for frame_id in memory.snapshot().history.ids.tolist()]
    assert [np.argmax(frame.picture().getpixel((8, 8))) for frame in frames] == [0, 1, 2]
    assert [frame.time - frames[0].time for frame in frames] == [0, SECOND, 2 * SECOND]
    assert frames[2].pose == Pose("map", "ground floor", (2, 0, 0), (0, 0, 0, 1))
    assert memory.snapshot().history.vectors().shape == (3, 768)
    assert store.note("watches") == [["door", "Is the door open?", "", 5.0]]
