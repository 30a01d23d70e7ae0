import contextlib
import time

import pytest
from footage import photo, write_video
from images import rgb, write_bag
from scenes import plain_scene

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.query.resources import Models
from latentstream_ros.replay.recording import open_recording
from latentstream_ros.replay.remembering import fingerprint, remember
from latentstream_ros.replay.saved import reopen

PICTURE = photo("coffee.png")


class Encoder:
    """Ctrl-C comes while it embeds its `last` picture."""

    def __init__(self, last=0):
        self._left = last

    def embed_with_regions(self, _):
        self._left -= 1
        if not self._left:
            raise KeyboardInterrupt
        return plain_scene(0, 8)


def run(path, folder, interrupted_at=0):
    models = Models(None, Encoder(interrupted_at))
    with contextlib.closing(FrameStore(folder)) as store, contextlib.suppress(KeyboardInterrupt):
        return remember(open_recording(path), fingerprint(path), store, Config(), models)


def opened(folder):
    with contextlib.closing(FrameStore(folder, read_only=True)) as store:
        memory, start = reopen(store, Config(), Models(None), Ingest(True))
        history = memory.snapshot().history
        assert memory.date_of(int(history.times[-1])).timestamp() <= time.time() + 1
        return ((history.times - start) / SECOND).tolist(), len(set(history.spells))


def test_an_interrupted_video_resumes_where_it_stopped(tmp_path):
    video = write_video(tmp_path / "a.mp4", [PICTURE] * 20)
    run(video, tmp_path / "m", 7)
    run(video := video.rename(tmp_path / "b.mp4"), tmp_path / "m", 5)
    assert [run(video, tmp_path / "m") for _ in range(2)] == [9, 0]
    assert opened(tmp_path / "m") == (list(range(20)), 1)


def test_a_bag_resumes_between_two_cameras(tmp_path):
    rows = [(name, at, rgb(PICTURE)) for at in range(5) for name in ("/front", "/rear")]
    bag = write_bag(tmp_path / "bag", rows)
    run(bag, tmp_path / "m", 5)
    assert run(bag, tmp_path / "m") == 5
    assert opened(tmp_path / "m") == (sorted([*range(5)] * 2), 2)


def test_another_video_is_added_after_it_and_not_in_the_future(tmp_path):
    for name, seconds in (("a.mp4", 20), ("b.mp4", 30)):
        assert run(write_video(tmp_path / name, [PICTURE] * seconds), tmp_path / "m") == seconds
    times, spells = opened(tmp_path / "m")
    assert len(set(times)) == 50 and spells == 2


def test_it_stops_on_a_full_disk_and_resumes(disk, tmp_path):
    video = write_video(tmp_path / "a.mp4", [PICTURE] * 20)
    run(video, disk.memory, 3)
    disk.fill()
    with pytest.raises(InputError, match="the disk is full; the same command will resume"):
        run(video, disk.memory)
    disk.free()
    run(video, disk.memory)
    assert opened(disk.memory) == (list(range(20)), 1)
