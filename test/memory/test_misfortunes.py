"""Seeded runs of bad luck lose no acknowledged frame, and bring back no forgotten one."""

import contextlib
import random
import shutil
import sqlite3
from dataclasses import replace

import pytest
from footage import keyframe
from scenes import TODAY, noise

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.live.recorder import Recorder
from latentstream_ros.live.worker import Worker
from latentstream_ros.memory import store, sweeper
from latentstream_ros.memory.backup import back_up
from latentstream_ros.memory.store import FrameGoneError

PICTURE = keyframe(noise(0, 160), 0)


class World:
    """A camera that resends until it is acknowledged, and the server's recorder on a real disk."""

    def __init__(self, disk, spare, seed):
        self.disk, self.spare, self.rng = disk, spare, random.Random(seed)
        self.worker, self.reader = Worker(), None
        self.steady = self.clock_error = 0
        self.held, self.acknowledged, self.forgotten, self.doubtful = {}, set(), set(), set()
        self.open()

    def open(self):
        timeline = Timeline(
            lambda: (TODAY + self.steady + self.clock_error) * SECOND, lambda: self.steady * SECOND
        )
        self.recorder = Recorder(
            Config(), timeline, self.disk.memory, self.worker, lambda: None, self.on_saved
        )
        self.film()

    def on_saved(self, frame_id):
        self.acknowledged.add(frame_id.seq)

    def send(self, frame):
        if self.recorder.add(frame, self.steady * SECOND - frame.captured):
            self.acknowledged.add(frame.id.seq)

    def film(self):
        for _ in range(self.rng.randint(1, 8)):
            self.steady += 1
            time, seq = self.steady * SECOND, self.steady
            frame = replace(PICTURE, id=PICTURE.id._replace(seq=seq), stamp=seq, captured=time)
            self.held[seq] = frame
            self.send(frame)

    def resend(self):
        """Acknowledgements get lost too, so any frame may come again."""
        for seq in self.rng.sample(sorted(self.held), min(12, len(self.held))):
            self.send(self.held[seq])

    def forget(self):
        memory, before = self.recorder.memory, self.frames()
        since = self.rng.choice([None, memory.now() - self.rng.randint(0, 9) * SECOND])
        try:
            memory.forget(since, None)
        except OSError:
            assert self.frames() == before
            return
        assert not any(since is None or time >= since for time in self.frames().values())
        self.forgotten |= before.keys() - self.frames().keys()
        # Those that were only ever in the camera's hands may be turned away later.
        self.doubtful |= self.held.keys() - before.keys()

    def fill_disk(self):
        self.disk.fill()

    def free_disk(self):
        self.disk.free()

    def toggle_reader(self):
        if self.reader:
            self.reader.close()
            self.reader = None
            return
        with contextlib.suppress(sqlite3.OperationalError):
            uri = f"file:{self.disk.memory}/memory.sqlite3?mode=ro"
            self.reader = sqlite3.connect(uri, uri=True)
            self.reader.execute("BEGIN")
            self.reader.execute("SELECT * FROM frames").fetchall()

    def change_clock(self):
        self.clock_error = self.rng.choice([0, 0, -86400, 30, 8 * 365 * 86400, 5 - TODAY])

    def restart(self):
        self.stop()
        self.reboot()

    def cut_power(self):
        """The files stay as they were at this instant, and whatever was in RAM is lost."""
        with self.recorder.memory.store._lock:
            shutil.copytree(self.disk.memory, self.spare, ignore=shutil.ignore_patterns("*-shm"))
            self.recorder._upkeep._on_saved = lambda _: None
        self.stop()
        self.disk.free()
        shutil.rmtree(self.disk.memory)
        shutil.move(self.spare, self.disk.memory)
        if self.rng.random() < 0.3:
            self.disk.fill()
        self.reboot()

    def restore_a_backup(self):
        saved = set(self.acknowledged)
        back_up(self.disk.memory, self.spare)
        with contextlib.closing(store.FrameStore(self.spare)) as copy:
            self.check({copy.get(row[0]).stamp for row in copy.catalogue("")}, saved)
        shutil.rmtree(self.spare)

    def stop(self):
        if self.reader:
            self.toggle_reader()
        self.recorder.close()

    def reboot(self):
        self.steady += self.rng.randint(1, 100)
        self.change_clock()
        self.open()

    def frames(self):
        memory, found = self.recorder.memory, {}
        for frame_id in memory.snapshot().backlog.ids:
            with contextlib.suppress(FrameGoneError):
                frame = memory.frame(frame_id)
                assert frame.stamp not in found and frame.jpeg == PICTURE.jpeg
                found[frame.stamp] = frame.time
        return found

    def check(self, present, acknowledged):
        lost = acknowledged - self.forgotten - self.doubtful - set(present)
        assert not lost
        assert not self.forgotten & set(present)


@pytest.mark.parametrize("seed", range(8))
def test_a_run_of_misfortunes(disk, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(sweeper, "_PATIENCE", 0)
    world = World(disk, tmp_path / "spare", seed)
    events = [
        *[world.film] * 5,
        *[world.resend] * 2,
        *(world.forget, world.fill_disk, world.free_disk, world.toggle_reader),
        *(world.change_clock, world.restart, world.cut_power, world.restore_a_backup),
    ]
    for _ in range(80):
        world.rng.choice(events)()
        world.check(world.frames(), set(world.acknowledged))
    world.free_disk()
    world.restart()
    world.check(world.frames(), world.acknowledged)
    assert len(world.acknowledged) > 20
    world.stop()
    world.worker.stop(1)
