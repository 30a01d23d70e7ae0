"""Keyframes in, acknowledgements out; and forgetting."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from latentstream_ros import msg, srv
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.live.engine import Engine
from latentstream_ros.nodes.conversions import from_keyframe, memory_time
from latentstream_ros.nodes.diagnostics import Health, publish_diagnostics
from latentstream_ros.nodes.managed import NO_CLOCK, ManagedNode
from latentstream_ros.nodes.names import PREFIX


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
        self._engine.open_memory(self.new_timeline(), self._folder())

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
        try:
            if self.active and recorder and recorder.add(keyframe, message.age):
                self._acks.publish(msg.KeyframeAck(**keyframe.id._asdict()))
        except (OverflowError, sqlite3.Error) as error:
            self.get_logger().error(f"a keyframe was not stored: {error}", throttle_duration_sec=10)

    async def _on_forget(self, request: Any, response: Any) -> Any:
        recorder = self._engine.recorder
        timeline = recorder.memory.timeline if recorder else self.new_timeline()
        since, until = (memory_time(time, timeline) for time in (request.since, request.until))
        done = Future(executor=self.executor)

        def forget() -> None:
            try:
                if request.everything == (since is not None or until is not None):
                    raise InputError("give a time range, or else set everything")
                response.frames, response.success = self._engine.forget(since, until), True
                self.call_soon(self._on_forgotten)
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
        values = {
            "frames": len(times),
            "frames waiting for SigLIP": len(recorder.indexer),
            "RAM fill": ram,
            "disk fill": disk,
            "oldest frame age (s)": (snapshot.now - int(times[0])) / SECOND if len(times) else None,
            "newest frame age (s)": (snapshot.now - int(times[-1])) / SECOND
            if len(times)
            else None,
            "HSM tokens": len(snapshot.bank),
            "clock jumps": memory.timeline.epoch,
        }
        warning = "" if self.active else "not active"
        if memory.timeline.offset is None:
            warning = "the clock is behind the saved memory; it has probably not been set"
        if self.simulated and not self.clock_reading():
            warning = NO_CLOCK
        yield Health(
            "memory", values, warning, fault and f"not being saved ({fault}); new frames are in RAM"
        )
