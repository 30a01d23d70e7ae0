"""Keyframes in, acknowledgements out; and forgetting."""

import functools
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from latentstream_ros import msg, srv
from latentstream_ros.camera.keyframe import FrameId
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.live.engine import Engine
from latentstream_ros.memory.coverage import Window, count_waiting
from latentstream_ros.nodes.conversions import memory_time
from latentstream_ros.nodes.diagnostics import Health, publish_diagnostics
from latentstream_ros.nodes.keyframes import from_keyframe
from latentstream_ros.nodes.managed import NO_CLOCK, ManagedNode
from latentstream_ros.nodes.names import PREFIX

_OVERDUE = 5 * SECOND
_STILL_ERASING = (
    "forgotten frames are not overwritten yet; that waits for the disk, or for another reader"
)


class MemoryNode(ManagedNode):
    """While it is inactive it acknowledges nothing, so the camera node holds the frames."""

    def __init__(self) -> None:
        super().__init__("memory")

    def serve(self, engine: Engine, on_forgotten: Callable[[], None]) -> None:
        self._engine, self._on_forgotten = engine, on_forgotten
        self.adopt(engine.config, ("memory", "nodes"))
        self._acks = self.create_publisher(msg.KeyframeAck, PREFIX + "keyframe_acks", 100)
        self.create_subscription(msg.Keyframe, PREFIX + "keyframes", self._on_keyframe, 100)
        self.create_service(
            srv.Forget, PREFIX + "forget", self._on_forget, callback_group=ReentrantCallbackGroup()
        )
        publish_diagnostics(self, self._examine)

    def configure(self) -> None:
        self._engine.open_memory(self.new_timeline(), self._folder(), self._acknowledge)

    def cleanup(self) -> None:
        self._engine.close_memory()

    def _folder(self) -> Path | None:
        named = self.config.memory.memory_dir
        # A bag must never mix into the robot's real memory.
        if named in ("", "ram") or (named == "auto" and self.simulated):
            return None
        if named != "auto":
            return Path(named).expanduser()
        home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        # No namespace can hold a hyphen or a dot, so no two share a folder.
        return (
            home
            / "latentstream"
            / ".".join(["memory", *filter(None, self.get_namespace().split("/"))])
        )

    def _on_keyframe(self, message: msg.Keyframe) -> None:
        recorder, keyframe = self._engine.recorder, from_keyframe(message)
        if not recorder:
            return
        # Without a clock a frame cannot be given its time, so it waits in the camera node.
        if not self.active or self.awaits_clock:
            recorder.memory.expect(keyframe, message.age)
            return
        try:
            if recorder.add(keyframe, message.age):
                self._acknowledge(keyframe.id)
        except (OverflowError, sqlite3.Error) as error:
            self.get_logger().error(f"a keyframe was not stored: {error}", throttle_duration_sec=10)

    def _acknowledge(self, frame_id: FrameId) -> None:
        self._acks.publish(msg.KeyframeAck(**frame_id._asdict()))

    async def _on_forget(self, request: Any, response: Any) -> Any:
        recorder = self._engine.recorder
        timeline = recorder.memory.timeline if recorder else self.new_timeline()
        since, until = (memory_time(time, timeline) for time in (request.since, request.until))
        done = Future(executor=self.executor)

        def forget() -> None:
            try:
                if request.everything == (since is not None or until is not None):
                    raise InputError("give a time range, or else set everything")
                on_gone = functools.partial(self.call_soon, self._on_forgotten)
                response.frames, response.success = self._engine.forget(since, until, on_gone), True
                if recorder and recorder.memory.store.erasing:
                    response.message = _STILL_ERASING
            except Exception as error:
                response.message = str(error)
            self.resolve(done, response)

        threading.Thread(target=forget, daemon=True).start()
        return await done

    def _examine(self) -> Iterator[Health]:
        if not (recorder := self._engine.recorder):
            yield Health("memory", {}, "not configured")
            return
        memory = recorder.memory
        snapshot, (ram, disk) = memory.snapshot(), memory.fill()
        times, fault = snapshot.history.times, memory.store.disk_fault
        waiting = count_waiting(snapshot, Window())
        overdue = count_waiting(snapshot, Window(until=snapshot.now - _OVERDUE))
        values = {
            "frames": len(times),
            "frames waiting for SigLIP": waiting,
            "RAM fill": ram,
            "disk fill": disk,
            "oldest frame age (s)": (snapshot.now - int(times[0])) / SECOND if len(times) else None,
            "newest frame age (s)": (snapshot.now - int(times[-1])) / SECOND
            if len(times)
            else None,
            "HSM tokens": len(snapshot.bank),
            "clock jumps": memory.timeline.epoch,
        }
        for camera, state in snapshot.cameras.items():
            if state.newest_indexed is not None:
                age = (snapshot.now - state.newest_indexed) / SECOND
                values[f"newest indexed frame age (s): {camera}"] = age
        warnings = {
            "not active": not self.active,
            NO_CLOCK: self.awaits_clock,
            "the clock is behind the saved memory; it has probably not been set": (
                memory.clock_is_behind
            ),
            f"indexing is behind: {waiting} frames are waiting": overdue,
            _STILL_ERASING: memory.store.erasing,
        }
        errors = {
            f"not being saved ({fault}); new frames are in RAM": fault,
            f"frames cannot be indexed: {recorder.indexer.fault}": recorder.indexer.fault,
        }
        yield Health("memory", values, _those_that_hold(warnings), _those_that_hold(errors))


def _those_that_hold(conditions: Mapping[str, object]) -> str:
    return "; ".join(message for message, holds in conditions.items() if holds)
