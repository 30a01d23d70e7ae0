"""Asking a running robot from Python. Imports no torch."""

import contextlib
import threading
import uuid
from collections.abc import Sequence
from typing import Any

import rclpy
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor

from latentstream_ros import msg, srv
from latentstream_ros.nodes.names import PREFIX

_DISCOVERY = 5.0
_GRACE = 5.0


class Client:
    """Has a node and a thread of its own, so it is safe to call from another node's callback.

    Call `rclpy.init()` first. An absent server is an answer with a status, not an exception.
    """

    def __init__(self, namespace: str = "") -> None:
        name = f"latentstream_client_{uuid.uuid4().hex[:8]}"
        self._node = rclpy.create_node(name, namespace=namespace, use_global_arguments=False)
        self._ask = self._node.create_client(srv.Ask, PREFIX + "ask")
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._closed = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def ask(
        self, question: str, choices: Sequence[str] = (), timeout: float = 60, **fields: Any
    ) -> msg.Answer:
        """`fields` are any other fields of `srv/Ask`."""
        if not self._ask.wait_for_service(min(timeout, _DISCOVERY)):
            message = f"no server offers {self._node.resolve_service_name(PREFIX + 'ask')}"
            return msg.Answer(question=question, status=msg.Answer.NOT_READY, message=message)
        request = srv.Ask.Request(
            question=question, choices=list(choices), timeout=float(timeout), **fields
        )
        future, done = self._ask.call_async(request), threading.Event()
        future.add_done_callback(lambda _: done.set())
        if done.wait(timeout + _GRACE):
            return future.result().answer
        self._ask.remove_pending_request(future)
        return msg.Answer(
            question=question, status=msg.Answer.TIMED_OUT, message="the server did not reply"
        )

    def close(self) -> None:
        self._closed = True
        self._executor.wake()
        self._thread.join()
        self._node.destroy_node()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _spin(self) -> None:
        with contextlib.suppress(ExternalShutdownException):
            while not self._closed and rclpy.ok():
                self._executor.spin_once()
