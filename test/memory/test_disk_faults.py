"""Full and read-only disks, other readers, deleted files and backups."""

import contextlib
import shutil
import sqlite3
import threading
from pathlib import Path

import pytest
from disks import holds
from scenes import TODAY, Robot, noise

from latentstream_ros.cli.main import main
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.memory import sweeper
from latentstream_ros.memory.store import FrameStore

FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(sweeper, "_PATIENCE", 0.05)


def saved(folder):
    with contextlib.closing(FrameStore(folder, read_only=True)) as store:
        return len(list(store.catalogue("")))


def reading(folder):
    reader = sqlite3.connect(folder / "memory.sqlite3")
    reader.execute("BEGIN")
    reader.execute("SELECT count(*) FROM frames").fetchall()
    return contextlib.closing(reader)


def test_what_spilled_into_ram_is_written_back(disk):
    robot = Robot(disk.memory)
    assert not robot.memory.store.is_unsaved(robot.see(1, 60).id)
    disk.fill()
    last = robot.see(2, 90, noise(0, 256))
    robot.memory.store.set_notes({"watches": ["a"]})
    assert robot.memory.store.is_unsaved(last.id)
    assert robot.memory.store.disk_fault == "the disk is full"
    disk.free()
    robot.close()
    robot = Robot(disk.memory, robot.second)
    assert (len(robot.ages(1)), len(robot.ages(2))) == (60, 90)
    assert robot.memory.store.note("watches") == ["a"]


def test_a_full_disk_at_the_bound_does_not_drain_the_index(disk):
    robot = Robot(disk.memory, disk_mb=8)
    while robot.memory.fill()[1] < 0.89:
        robot.see(1, 1, noise(0, 128))
    with reading(disk.memory):  # It keeps SQLite from reusing its log.
        disk.fill()
        held = len(robot.ages(1))
        robot.see(2, 100, noise(0, 128))
    assert len(robot.ages(1)) > 0.8 * held and robot.ages(2)[-1] == 0


@pytest.mark.parametrize("existing", ["nothing", "closed", "killed", "format 1"])
def test_a_memory_starts_on_a_full_disk_and_recovers(disk, tmp_path, existing):
    if existing == "format 1":
        shutil.copytree(FORMAT_1, disk.memory)
    elif existing != "nothing":
        robot = Robot(tmp_path / "m")
        robot.see(1, 3)
        if existing == "closed":
            robot.close()
        shutil.copytree(tmp_path / "m", disk.memory, ignore=shutil.ignore_patterns("*-shm"))
    before = 0 if existing == "nothing" else 3
    disk.fill()
    robot = Robot(disk.memory, 2 * TODAY, encoder="another")
    robot.see(2, 2)
    assert "full" in robot.memory.store.disk_fault or "No space" in robot.memory.store.disk_fault
    assert (len(robot.memory.backlog), robot.ages(2)) == (before, [1, 0])
    disk.free()
    robot.memory.store.write_back()
    assert not robot.memory.store.disk_fault and saved(disk.memory) == before + 2


@pytest.mark.parametrize("left_out", [(), ("*-shm",), None], ids=["killed", "no index", "closed"])
def test_a_read_only_memory_can_be_read_whole(disk, tmp_path, left_out):
    robot = Robot(tmp_path / "m")
    robot.see(1, 3)
    if left_out is None:
        robot.close()
    shutil.copytree(tmp_path / "m", disk.memory, ignore=shutil.ignore_patterns(*left_out or ()))
    disk.remount("ro")
    assert saved(disk.memory) == 3
    robot = Robot(disk.memory, TODAY + 10)
    robot.see(2)
    assert (robot.ages(1), robot.ages(2)) == ([10, 9, 8], [0])
    assert "read-only" in robot.memory.store.disk_fault.lower()
    disk.remount("rw")
    robot.close()
    assert saved(disk.memory) == 4


def test_forgetting_on_a_full_disk_happens_whole_or_not_at_all(disk):
    robot = Robot(disk.memory)
    robot.see(1, 50)
    robot.close()
    disk.fill()
    robot = Robot(disk.memory, robot.second)
    with pytest.raises(OSError, match="nothing was erased"):
        robot.memory.forget(None, None)
    assert len(robot.ages(1)) == 50
    disk.free()
    assert robot.memory.forget(None, None) == 50 and saved(disk.memory) == 0


def test_forgetting_beside_a_reader_is_refused_with_nothing_erased(tmp_path):
    robot, withdrawn = Robot(tmp_path), []
    robot.see(1, 5)
    robot.close()
    robot = Robot(tmp_path, robot.second)
    robot.memory.store._disk.empty_log()
    with reading(tmp_path), pytest.raises(OSError, match="nothing was erased: another program"):
        robot.memory.forget(None, None, lambda: withdrawn.append(True))
    assert (len(robot.ages(1)), saved(tmp_path), withdrawn) == (5, 5, [])


@pytest.mark.parametrize("restart", [False, True])
def test_a_forget_that_is_cut_short_stays_done_and_is_finished_later(disk, tmp_path, restart):
    robot = Robot(disk.memory)
    secret = robot.see(1, 40, noise(0, 256)).jpeg[9000:9040]
    with contextlib.ExitStack() as stack:

        def misfortune():
            stack.enter_context(reading(disk.memory))
            disk.fill()

        assert robot.memory.forget(None, None, misfortune) == 40
        assert robot.memory.store.erasing and holds(disk.memory, secret)
        assert (robot.ages(1), saved(disk.memory)) == ([], 0)
        assert main(["backup", str(disk.memory), "--out", str(tmp_path / "copy")]) == 0
        assert not holds(tmp_path / "copy", secret)
        if restart:
            robot.close()
    disk.free()
    robot = Robot(disk.memory, robot.second) if restart else robot
    robot.see(2)
    while robot.memory.make_room():
        pass
    assert not robot.memory.store.erasing and not holds(disk.memory, secret)
    assert saved(disk.memory) == 1
    assert (disk.memory / "memory.sqlite3").stat().st_size < 200_000


def test_recording_goes_on_while_the_pictures_are_overwritten(tmp_path, monkeypatch):
    robot = Robot(tmp_path)
    robot.see(1, 100)
    sweep, midway, resume = robot.memory.store._sweeper.step, threading.Event(), threading.Event()

    def pausing():
        if threading.current_thread() is forgetting:
            midway.set()
            assert resume.wait(10)
        return sweep()

    monkeypatch.setattr(robot.memory.store._sweeper, "step", pausing)
    forgetting = threading.Thread(target=robot.memory.forget, args=(None, None))
    forgetting.start()
    assert midway.wait(10)
    robot.see(2)
    assert (robot.ages(1), robot.ages(2)) == ([], [0])
    resume.set()
    forgetting.join()
    assert saved(tmp_path) == 1


def test_the_log_of_a_deleted_memory_is_not_played_into_the_next(tmp_path):
    Robot(tmp_path / "a").see(1, 9)
    shutil.copytree(tmp_path / "a", tmp_path / "b", ignore=shutil.ignore_patterns("*.sqlite3"))
    robot = Robot(tmp_path / "b")
    robot.see(2)
    robot.close()
    assert saved(tmp_path / "b") == 1


def test_a_file_deleted_under_its_writer_saves_nothing_more(tmp_path):
    robot = Robot(tmp_path)
    (tmp_path / "memory.sqlite3").unlink()
    assert robot.memory.store.is_unsaved(robot.see(1).id)
    assert "was deleted" in robot.memory.store.disk_fault


def test_a_backup_of_a_busy_memory_is_sound_and_private(tmp_path, capsys):
    robot, done = Robot(tmp_path / "m", disk_mb=8), threading.Event()
    robot.see(1, 50)

    def record():
        while not done.is_set():
            robot.see(2, 1, noise(0, 128))

    (writer := threading.Thread(target=record)).start()
    try:
        for copy in (tmp_path / name for name in "abc"):
            assert main(["backup", str(tmp_path / "m"), "--out", str(copy)]) == 0
            assert not any(path.stat().st_mode & 0o077 for path in (copy, *copy.iterdir()))
            store = FrameStore(copy)
            frames = [store.get(row[0]).picture() for row in store.catalogue("")]
            assert f"copied {len(frames)} frames" in capsys.readouterr().out and len(frames) >= 50
    finally:
        done.set()
        writer.join()
    assert main(["backup", str(tmp_path / "m"), "--out", str(tmp_path / "m")]) == 1
    assert "holds a memory already" in capsys.readouterr().err


def test_a_backup_that_does_not_fit_leaves_nothing(disk, tmp_path, capsys):
    Robot(tmp_path / "m").see(1, 9)
    disk.fill()
    assert main(["backup", str(tmp_path / "m"), "--out", str(disk.memory)]) == 1
    assert "full" in capsys.readouterr().err and not list(disk.memory.iterdir())
    with pytest.raises(InputError, match="no saved memory"):
        FrameStore(disk.memory, read_only=True)


def test_format_1_keeps_its_clock_its_erasures_and_what_it_watched(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    # Id, sequence number and second: a thinned stretch, a dark one, and a camera that was off.
    rows = [(1, 1, 0), (2, 2, 1), (61, 61, 60), (62, 121, 120), (63, 122, 180), (64, 123, 181)]
    with contextlib.closing(sqlite3.connect(tmp_path / "memory.sqlite3")) as database, database:
        jpeg = database.execute("SELECT jpeg FROM pictures").fetchone()[0]
        database.executescript("DELETE FROM frames; DELETE FROM pictures; DELETE FROM embeddings;")
        ahead = 1000
        for frame_id, seq, second in rows:
            row = (frame_id, seq, (TODAY + ahead + second) * SECOND)
            database.execute("INSERT INTO frames VALUES (?, 'c', 'r', ?, 0, ?, 0, NULL)", row)
            database.execute("INSERT INTO pictures VALUES (?, ?)", (frame_id, jpeg))
        database.execute("INSERT INTO forgotten VALUES (?, ?)", (row[2], row[2]))
        database.execute("REPLACE INTO notes VALUES ('clock offset', ?)", [str(ahead * SECOND)])
    for _ in range(2):
        robot = Robot(tmp_path, TODAY + 200)
        snapshot = robot.memory.snapshot()
        assert (snapshot.backlog.times("c") // SECOND - TODAY).tolist() == [0, 1, 60, 120, 180]
        assert (snapshot.history.record.watched["c"] // SECOND - TODAY).tolist()[0] == [0, 60]
        assert (
            snapshot.history.record.watched["c"][1:, 0].min(initial=2**62) > (TODAY + 179) * SECOND
        )
        robot.close()
