"""The robot and the server in two network namespaces, joined by one cable."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from footage import photo, write_video
from graph import Process
from waiting import until

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("ip"), reason="network namespaces need root and iproute2"
)

ROBOT, SERVER = (f"latentstream-{os.getpid()}-{side}" for side in ("robot", "server"))
CUT = 60


def ip(*words):
    subprocess.run(["ip", *words], check=True)


def inside(side):
    # Its own /dev/shm too, or DDS would bypass the cable.
    mount = f'mount --bind /dev/shm/{side} /dev/shm && exec "$@"'
    return ["ip", "netns", "exec", side, "sh", "-c", mount, "sh"]


@pytest.fixture
def hosts(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    monkeypatch.delenv("ROS_LOCALHOST_ONLY", raising=False)
    with contextlib.ExitStack() as stack:
        for side in (ROBOT, SERVER):
            ip("netns", "add", side)
            stack.callback(ip, "netns", "delete", side)
            Path("/dev/shm", side).mkdir()
            stack.callback(shutil.rmtree, Path("/dev/shm", side))
        ip("-n", ROBOT, "link", "add", "cable", "type", "veth", "peer", "cable", "netns", SERVER)
        for number, side in enumerate((ROBOT, SERVER), 1):
            ip("-n", side, "address", "add", f"192.0.2.{number}/24", "dev", "cable")
            for device in ("lo", "cable"):
                ip("-n", side, "link", "set", device, "up")
        yield stack


def sent_bytes():
    path = "/sys/class/net/cable/statistics/tx_bytes"
    return int(subprocess.check_output(["ip", "netns", "exec", ROBOT, "cat", path]))


def test_a_cut_link_and_restarts_lose_nothing(hosts, light, tmp_path):
    def start(side, executable, **settings):
        process = Process(executable, "/tethered", inside(side), **settings)
        hosts.callback(lambda: print(process.log))
        hosts.callback(process.child.kill)
        return process

    def rows():
        """In order of arrival: run, sequence number, and memory time in seconds."""
        with contextlib.suppress(sqlite3.Error):
            database = sqlite3.connect(f"file:{tmp_path}/memory.sqlite3?mode=ro", uri=True)
            with contextlib.closing(database):
                return database.execute(
                    "SELECT run, seq, time / 1e9 FROM frames ORDER BY id"
                ).fetchall()
        return []

    def whole(count):
        numbers = sorted(seq for _, seq, _ in rows())
        return len(numbers) >= count and numbers == list(range(1, len(numbers) + 1))

    video = write_video(
        tmp_path / "v.mp4", [photo("motorcycle_left.png")] * 100, [at / 5 for at in range(100)]
    )
    player = subprocess.Popen(
        [*inside(ROBOT), sys.executable, "-m", "latentstream_ros.cli", "play", video, "--loop"]
    )
    hosts.callback(player.kill)
    server = start(SERVER, "server", **light, memory_dir=tmp_path)
    camera = start(ROBOT, "camera_node", image_topic="/image")
    until(lambda: whole(10), 120)
    before = sent_bytes(), len(rows())
    until(lambda: whole(before[1] + 5))
    assert (sent_bytes() - before[0]) / (len(rows()) - before[1]) < 100_000

    ip("-n", SERVER, "link", "set", "cable", "down")
    held = len(rows())
    time.sleep(CUT)
    ip("-n", SERVER, "link", "set", "cable", "up")
    until(lambda: whole(held + CUT), 90)
    late = [seq for _, seq, _ in rows()[held:]]
    assert max(late[:15]) >= held + CUT - 2, "live frames do not wait for the backlog"

    server.end(signal.SIGKILL)
    held = len(rows())
    start(SERVER, "server", **light, memory_dir=tmp_path)
    until(lambda: whole(held + 10), 120)
    gaps = np.diff([time_ for _, _, time_ in sorted(rows())])
    assert np.abs(gaps - 1).max() < 0.9 and abs(gaps.mean() - 1) < 0.05, (
        "frames are at their true times"
    )

    camera.end(signal.SIGKILL)
    start(ROBOT, "camera_node", image_topic="/image")
    until(lambda: len({run for run, _, _ in rows()}) == 2, 60)
