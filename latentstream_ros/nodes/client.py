"""Asking a running robot from Python. Imports no torch."""

import asyncio
import contextlib
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor

from latentstream_ros import action, msg, srv
from latentstream_ros.nodes.conversions import filled, to_plan
from latentstream_ros.nodes.names import EVENTS_QOS, PREFIX
from latentstream_ros.plan import Plan

_DISCOVERY = 5.0
_GRACE = 5.0


class ServerError(Exception):
    """The server is absent, did not reply, or refused a change."""

    def __init__(self, message: str, status: int = msg.Answer.FAILED) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """Has a node and a thread of its own, so it is safe to call from another node's callback.

    Call `rclpy.init()` first. Each `*_async` method returns at once, with a future that has
    `add_done_callback` and `result`, and that asyncio code can await. Evidence comes with its
    pictures, unless a call sets `with_images=False`.
    """

    def __init__(self, namespace: str = "") -> None:
        name = f"latentstream_client_{uuid.uuid4().hex[:8]}"
        self._node = rclpy.create_node(name, namespace=namespace, use_global_arguments=False)
        self._services = {
            kind: self._node.create_client(kind, PREFIX + kind.__name__.lower())
            for kind in (srv.Ask, srv.Find, srv.Watch, srv.Unwatch, srv.Forget, srv.Name)
        }
        self._query = ActionClient(self._node, action.Query, PREFIX + "query")
        self._listeners: dict[str, Any] = {}
        # Callbacks run here, not on the executor, so that they may call the client in turn.
        self._callbacks = ThreadPoolExecutor(1)
        self._calls = ThreadPoolExecutor(16)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def ask(
        self,
        question: str | Plan | msg.Plan,
        choices: Sequence[str] = (),
        *,
        follows: str = "",
        on_text: Callable[[str], object] | None = None,
        timeout: float = 60,
        **fields: Any,
    ) -> msg.Answer:
        """`fields` are any others of `srv/Ask`. `on_text` gets the answer so far, as it grows.

        `follows` is the id of the answer to which "it" refers.
        An absent server is an answer with a status, not an exception.
        """
        fields.setdefault("with_images", True)
        fields |= _asking(question)
        fields |= {"choices": list(choices), "follows": follows, "timeout": timeout}
        try:
            if on_text:
                return self._stream(filled(action.Query.Goal, fields), on_text, timeout)
            return self._call(srv.Ask, fields, timeout).answer
        except ServerError as error:
            label = fields.get("question", "")
            return msg.Answer(question=label, status=error.status, message=str(error))

    def locate(self, thing: str, nearest: bool = False, **fields: Any) -> msg.Answer:
        """Where the thing is. The answer's `goal` is a pose from which the robot faces it."""
        return self.ask(Plan("locate", (thing,), which="nearest" if nearest else ""), **fields)

    def find(self, text: str, *, timeout: float = 60, **fields: Any) -> list[msg.Evidence]:
        """`fields` are any others of `srv/Find`. Empty means not seen; a failure raises."""
        fields.setdefault("with_images", True)
        return list(self._succeed(srv.Find, {"text": text, **fields}, timeout).sightings)

    def watch(
        self,
        question: str | Plan | msg.Plan,
        on_event: Callable[[msg.Event], object],
        **fields: Any,
    ) -> str:
        """Returns the watch's name. It stands, even across restarts, until `unwatch`."""
        added = self._change(srv.Watch, fields | _asking(question))

        def deliver(event: msg.Event) -> None:
            if event.name == added.name and event.number > added.after:
                self._callbacks.submit(on_event, event).add_done_callback(self._report)

        self._stop_listening(added.name)
        self._listeners[added.name] = self._node.create_subscription(
            msg.Event, PREFIX + "events", deliver, EVENTS_QOS
        )
        return str(added.name)

    def unwatch(self, name: str) -> None:
        self._stop_listening(name)
        self._change(srv.Unwatch, {"name": name})

    def name_place(self, name: str, *, timeout: float = 60, **fields: Any) -> str:
        """Names the place where the robot is, and returns what was done. A failure raises."""
        return self._name("place", name, fields, timeout)

    def name_thing(self, name: str, *, timeout: float = 60, **fields: Any) -> str:
        """Likewise for the thing in view. `fields` are any others of `srv/Name`."""
        return self._name("thing", name, fields, timeout)

    def remove_name(self, name: str) -> None:
        self._name("remove", name, {}, _DISCOVERY)

    def names(self) -> list[msg.Name]:
        return list(self._succeed(srv.Name, {}, _DISCOVERY).names)

    def forget(self, **fields: Any) -> int:
        """Takes the fields of `srv/Forget`, and returns how many frames were erased."""
        return int(self._change(srv.Forget, fields, timeout=3600).frames)

    def ask_async(self, *args: Any, **kwargs: Any) -> "Pending":
        return Pending(self._calls.submit(self.ask, *args, **kwargs))

    def find_async(self, *args: Any, **kwargs: Any) -> "Pending":
        return Pending(self._calls.submit(self.find, *args, **kwargs))

    def watch_async(self, *args: Any, **kwargs: Any) -> "Pending":
        return Pending(self._calls.submit(self.watch, *args, **kwargs))

    def close(self) -> None:
        self._calls.shutdown(cancel_futures=True)
        self._executor.shutdown()
        self._thread.join()
        self._callbacks.shutdown(wait=False)
        self._query.destroy()
        self._node.destroy_node()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stream(self, goal: Any, on_text: Callable[[str], object], timeout: float) -> msg.Answer:
        self._require(self._query.wait_for_server(min(timeout or _DISCOVERY, _DISCOVERY)))
        sent = self._query.send_goal_async(
            goal,
            lambda news: self._callbacks.submit(on_text, news.feedback.text).add_done_callback(
                self._report
            ),
        )
        handle = _wait(sent, 0)
        try:
            return _wait(handle.get_result_async(), timeout or 3600).result.answer
        except KeyboardInterrupt:
            _wait(handle.cancel_goal_async(), 0)
            raise

    def _name(self, field: str, name: str, fields: dict[str, Any], timeout: float) -> str:
        if not name:  # The service would take that as a request for the list.
            raise ServerError("the name is empty", msg.Answer.INVALID)
        return str(self._succeed(srv.Name, {field: name, **fields}, timeout).message)

    def _succeed(self, kind: Any, fields: dict[str, Any], timeout: float) -> Any:
        response = self._call(kind, {**fields, "timeout": timeout}, timeout)
        if response.status != msg.Answer.OK:
            raise ServerError(response.message, response.status)
        return response

    def _change(self, kind: Any, fields: dict[str, Any], timeout: float = _DISCOVERY) -> Any:
        response = self._call(kind, fields, timeout)
        if not response.success:
            raise ServerError(response.message)
        return response

    def _call(self, kind: Any, fields: dict[str, Any], timeout: float) -> Any:
        service, request = self._services[kind], filled(kind.Request, fields)
        self._require(service.wait_for_service(min(timeout or _DISCOVERY, _DISCOVERY)))
        future = service.call_async(request)
        try:
            return _wait(future, timeout or 3600)
        finally:
            service.remove_pending_request(future)

    def _require(self, found: bool) -> None:
        if not found:
            where = self._node.resolve_topic_name(PREFIX.rstrip("/"))
            raise ServerError(f"no server is running under {where}", msg.Answer.NOT_READY)

    def _stop_listening(self, name: str) -> None:
        if listener := self._listeners.pop(name, None):
            self._executor.create_task(self._node.destroy_subscription, listener)

    def _report(self, call: Future[Any]) -> None:
        if error := call.exception():
            self._node.get_logger().error(f"a callback raised {error!r}")

    def _spin(self) -> None:
        with contextlib.suppress(ExternalShutdownException):
            self._executor.spin()


class Pending:
    """A call under way."""

    def __init__(self, future: Future[Any]) -> None:
        self.result, self.done, self.add_done_callback = (
            future.result,
            future.done,
            future.add_done_callback,
        )
        self._future = future

    def __await__(self) -> Any:
        return asyncio.wrap_future(self._future).__await__()


def _asking(question: str | Plan | msg.Plan) -> dict[str, Any]:
    if isinstance(question, str):
        return {"question": question}
    return {"plan": to_plan(question) if isinstance(question, Plan) else question}


def _wait(future: Any, timeout: float) -> Any:
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    if not done.wait(timeout + _GRACE):
        raise ServerError("the server did not reply", msg.Answer.TIMED_OUT)
    return future.result()
