"""What the three nodes share: parameters from `Config`, a lifecycle, and a process to run in."""

import functools
import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from typing import Any

import rclpy
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.signals import SignalHandlerOptions

from latentstream_ros.clock import Timeline, time_since_boot
from latentstream_ros.config import SETTINGS, Config
from latentstream_ros.errors import InputError

_log = logging.getLogger(__name__)

NO_CLOCK = "use_sim_time is set, but nothing publishes /clock"
_REPLY_GAP = 0.03
_REPLY_BURST = 4
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_LINGER = 0.4
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")


class ManagedNode(LifecycleNode):
    """A lifecycle node whose subclasses fill in `configure`, `activate` and their opposites."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"latentstream_{name}", automatically_declare_parameters_from_overrides=True
        )
        self.config = Config()
        self.active = False
        self.failure = ""
        """Once set, the process ends with this message."""
        self.changeable: dict[str, Callable[[Any], object]] = {}
        """The settings that can be changed while the node runs, and what takes each new value."""
        self.last_reply = 0.0
        """When the last reply that is due goes out, on `time.monotonic`."""
        self._pacing = threading.Lock()
        self._configured = False
        self._calls: deque[Callable[[], object]] = deque()
        self._wake = self.create_guard_condition(self._run_calls)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = functools.partial(self._change_state, service.callback)

    def declare_parameters(self, namespace: str, parameters: Any, *args: Any, **kwargs: Any) -> Any:
        """An empty list in a parameter file comes as None, which rclpy refuses to declare."""
        typed: list[Any] = [
            (each[0], [], *each[2:]) if each[1:2] == (None,) else each for each in parameters
        ]
        return super().declare_parameters(namespace, typed, *args, **kwargs)

    def given(self) -> dict[str, object]:
        return {
            name: parameter.value
            for name, parameter in self.get_parameters_by_prefix("").items()
            if not name.startswith(_ROS_OWN)
        }

    def adopt(self, config: Config, groups: Collection[str]) -> None:
        """Takes the process's settings, and shows those of `groups` as its parameters."""
        self.config = config
        for name, setting in SETTINGS.items():
            if setting.group in groups and not self.has_parameter(name):
                value = config.value(name)
                about = ParameterDescriptor(
                    description=setting.about, additional_constraints=setting.allowed
                )
                self.declare_parameter(
                    name, list(value) if isinstance(value, tuple) else value, about
                )
        self.add_on_set_parameters_callback(self._set_parameters)

    def call_soon(self, call: Callable[[], object]) -> None:
        """Has the executor's thread make the call. Safe from any thread and in a signal handler."""
        self._calls.append(call)
        self._wake.trigger()

    def resolve(self, future: Any, result: object) -> None:
        """Completes a future that a service's callback awaits, from any thread.

        Fast DDS hands each reply to every client of the service, and a client keeps only the last
        ten. A burst of replies would push out some caller's own, so a burst is spread out.
        """
        with self._pacing:
            now = time.monotonic()
            self.last_reply = max(self.last_reply + _REPLY_GAP, now - _REPLY_BURST * _REPLY_GAP)
            delay = self.last_reply - now

        def complete() -> None:
            self.call_soon(lambda: future.set_result(result))

        if delay > 0:
            threading.Timer(delay, complete).start()
        else:
            complete()

    def fail(self, message: str) -> None:
        self.call_soon(lambda: setattr(self, "failure", message))

    def every(self, seconds: float, callback: Callable[[], object]) -> Any:
        """A timer that runs even while simulated time stands still."""
        return self.create_timer(seconds, callback, clock=self._steady)

    def clock_reading(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def new_timeline(self) -> Timeline:
        if self.simulated:
            return Timeline(self.clock_reading, starts_late=True)
        return Timeline(self.clock_reading, time_since_boot)

    @property
    def simulated(self) -> bool:
        return bool(self.get_parameter("use_sim_time").value)

    @property
    def awaits_clock(self) -> bool:
        return self.simulated and not self.clock_reading()

    def configure(self) -> None: ...
    def activate(self) -> None: ...
    def deactivate(self) -> None: ...
    def cleanup(self) -> None: ...

    def on_configure(self, state: Any) -> Any:
        return self._transition(self.configure, configured=True, active=False)

    def on_activate(self, state: Any) -> Any:
        return self._transition(self.activate, configured=True, active=True)

    def on_deactivate(self, state: Any) -> Any:
        return self._transition(self.deactivate, configured=True, active=False)

    def on_cleanup(self, state: Any) -> Any:
        return self._transition(self.cleanup, configured=False, active=False)

    def on_shutdown(self, state: Any) -> Any:
        if self.active:
            self.on_deactivate(state)
        return self.on_cleanup(state) if self._configured else TransitionCallbackReturn.SUCCESS

    def _set_parameters(self, parameters: Sequence[Any]) -> Any:
        values = {each.name: each.value for each in parameters}
        if not values.keys() <= self.changeable.keys():
            exceptions = f", except {', '.join(self.changeable)}" if self.changeable else ""
            reason = f"settings are read at start{exceptions}"
            return SetParametersResult(successful=False, reason=reason)
        try:
            self.config = self.config.updated(values)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        for name in values:
            self.changeable[name](self.config.value(name))
        return SetParametersResult(successful=True)

    def _change_state(self, change: Callable[[Any, Any], Any], request: Any, response: Any) -> Any:
        """Before Kilted, rclpy raises on the id of a transition that is not available."""
        try:
            return change(request, response)
        except RuntimeError as error:
            self.get_logger().warning(f"transition {request.transition.id} was refused: {error}")
            response.success = False
            return response

    def _transition(self, step: Callable[[], None], *, configured: bool, active: bool) -> Any:
        # rclpy would swallow an exception without a word.
        try:
            step()
        except Exception as error:
            self.get_logger().error(f"{step.__name__} failed: {error}")
            return TransitionCallbackReturn.FAILURE
        self._configured, self.active = configured, active
        return TransitionCallbackReturn.SUCCESS

    def _run_calls(self) -> None:
        while self._calls:
            self._calls.popleft()()
        self.executor.wake()


class _RosLog(logging.Handler):
    """Passes the core's log on to a node's."""

    def __init__(self, node: ManagedNode) -> None:
        super().__init__()
        self._logger = node.get_logger()

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties a severity to each line that logs.
        if record.levelno >= logging.ERROR:
            self._logger.error(self.format(record))
        elif record.levelno >= logging.WARNING:
            self._logger.warning(self.format(record))
        else:
            self._logger.info(self.format(record))


def read_config(nodes: Sequence[ManagedNode]) -> Config:
    """The nodes of one process share their settings."""
    return Config().updated({name: value for node in nodes for name, value in node.given().items()})


def _spin_once(executor: SingleThreadedExecutor, seconds: float) -> None:
    """A callback that raises loses its one message, and the node carries on."""
    try:
        executor.spin_once(timeout_sec=seconds)
    except Exception:
        _log.exception("a callback failed")


def run(build: Callable[[], tuple[Sequence[ManagedNode], Callable[[], bool]]]) -> None:
    """Spins the nodes until a signal or a failure, and exits.

    `build` also returns what stops their work, and says whether it has stopped.
    """
    signals: list[int] = []
    nodes: Sequence[ManagedNode] = ()

    def on_signal(number: int, _: object) -> None:
        signals.append(number)

    # Our own handlers keep the context alive, so that callers still get their replies.
    for number in _SIGNALS:
        signal.signal(number, on_signal)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    try:
        nodes, stop = build()
    except InputError as error:
        rclpy.try_shutdown()
        sys.exit(f"error: {error}")
    log = logging.getLogger("latentstream_ros")
    log.addHandler(_RosLog(nodes[-1]))
    log.setLevel(logging.INFO)
    log.propagate = False
    executor = SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)
        for trigger in (
            node.trigger_configure,
            node.trigger_activate,
        ) * node.config.nodes.autostart:
            if not node.failure and trigger() != TransitionCallbackReturn.SUCCESS:
                node.failure = f"{node.get_name()} could not start"
    while not signals and not any(node.failure for node in nodes):
        _spin_once(executor, 0.25)
    # Python drops its handlers as it exits, and launch passes a Ctrl-C on as a second signal.
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    stopped = stop()
    ended = time.monotonic()
    while time.monotonic() < min(
        max(ended, *(node.last_reply for node in nodes)) + _LINGER, ended + 3
    ):
        _spin_once(executor, 0.02)
    failures = [node.failure for node in nodes if node.failure]
    for failure in failures:
        log.error("%s", failure)
    for node in nodes:
        node.destroy_node()
    rclpy.try_shutdown()
    # A thread that is still inside torch would abort an ordinary exit.
    (sys.exit if stopped else os._exit)(1 if failures else 0)
