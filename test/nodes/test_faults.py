"""The memory node under misfortune, with keyframes that the test sends by hand."""

import contextlib
import sqlite3
import time
from dataclasses import replace

import pytest
from footage import keyframe, photo
from latentstream_ros.msg import Answer, Keyframe, KeyframeAck
from rosgraph_msgs.msg import Clock
from waiting import until

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.nodes.client import ServerError
from latentstream_ros.nodes.conversions import to_time
from latentstream_ros.nodes.keyframes import to_keyframe

PICTURE = photo("coffee.png")
FRAME = keyframe(PICTURE, 0)


class Sender:
    def __init__(self, robot):
        self._acks, self._seq = robot.listen(KeyframeAck, "latentstream/keyframe_acks"), 0
        self._publisher = robot.node.create_publisher(Keyframe, "latentstream/keyframes", 100)
        until(self._publisher.get_subscription_count, 120)
        until(lambda: robot.health("memory")[""] not in ("", "not configured"))

    @property
    def acknowledged(self):
        return {ack.seq for ack in self._acks}

    def send(self, count, age=0):
        for _ in range(count):
            self._seq, now = self._seq + 1, time.monotonic_ns()
            frame_id = FRAME.id._replace(seq=self._seq)
            frame = replace(FRAME, id=frame_id, captured=now - age * SECOND)
            self._publisher.publish(to_keyframe(frame, now))
            time.sleep(0.005)


def test_only_what_is_on_disk_is_acknowledged_or_forgotten(robot, light, disk):
    server = robot.start("server", **light, memory_dir=disk.memory)
    sender = Sender(robot)
    sender.send(10)
    until(lambda: len(sender.acknowledged) == 10)
    reader = sqlite3.connect(disk.memory / "memory.sqlite3")
    with contextlib.closing(reader):
        reader.executescript("BEGIN; SELECT * FROM frames")
        with pytest.raises(ServerError, match="nothing was erased: another program is reading"):
            robot.client.forget(everything=True)
    disk.fill()
    sender.send(80)
    until(lambda: robot.health("memory").get("frames") == "90")
    assert "the disk is full" in robot.health("memory")[""]
    with contextlib.closing(FrameStore(disk.memory, read_only=True)) as store:
        assert len(sender.acknowledged) == len(list(store.catalogue(""))) < 90
    disk.free()
    until(lambda: len(sender.acknowledged) == 90 and robot.health("memory")[""] == "OK")
    assert server.end() == 0 and "Traceback" not in server.log
    with contextlib.closing(FrameStore(disk.memory, read_only=True)) as store:
        assert len(list(store.catalogue(""))) == 90


def test_frames_wait_for_the_first_clock_and_a_backlog_is_a_warning(robot, light):
    robot.start("server", **light, use_sim_time="true")
    sender = Sender(robot)
    robot.wait_for_models()
    sender.send(3)
    assert robot.client.ask("What?").status == Answer.NO_FRAMES and not sender.acknowledged
    clock = robot.node.create_publisher(Clock, "/clock", 1)
    robot.node.create_timer(0.05, lambda: clock.publish(Clock(clock=to_time(time.time_ns()))))
    until(lambda: "/clock" not in robot.health("memory")[""])
    sender.send(1, age=60)
    given = until(lambda: (given := robot.client.ask("What?")).status == Answer.OK and given)
    assert 59 < given.evidence[0].age < 120 and given.coverage.unrecorded > 0.9

    for label in ("deactivate", "cleanup"):
        robot.transition("query", label)
    until(lambda: "model" not in robot.health("model"))
    sender.send(5, age=30)
    until(lambda: robot.health("memory")[""] == "indexing is behind: 5 frames are waiting")
