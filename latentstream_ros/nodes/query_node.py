"""Questions and searches in, answers out."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import torch
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile
from rclpy.task import Future

from latentstream_ros import action, msg, srv
from latentstream_ros.clock import Timeline
from latentstream_ros.live.engine import ERASED, Engine
from latentstream_ros.live.pending_request import PendingRequest
from latentstream_ros.messages import Answer, FindOptions, Request, Status
from latentstream_ros.nodes.conversions import (
    from_request,
    from_search,
    to_answer,
    to_coverage,
    to_evidence,
)
from latentstream_ros.nodes.diagnostics import Health, publish_diagnostics
from latentstream_ros.nodes.display import Display
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.names import PREFIX
from latentstream_ros.nodes.naming import NameService
from latentstream_ros.nodes.watching import WatchServices
from latentstream_ros.query.find import as_policy

_DEEP = QoSProfile(depth=256)
"""A request that DDS dropped would never get its status."""


class QueryNode(ManagedNode):
    """Its services exist in every lifecycle state, so a caller always learns what is wrong."""

    def __init__(self) -> None:
        super().__init__("query")
        self.watching = WatchServices(self)
        self._erasures = 0

    def serve(self, engine: Engine) -> None:
        self._engine = engine
        engine.serving = False
        self.adopt(engine.config, ("models", "query", "evolution", "watches", "nodes"))
        self.watching.serve(engine)
        self._display = Display(self, engine)
        self._answers = self.create_publisher(msg.Answer, PREFIX + "answers", 100)
        self._goals: dict[bytes, PendingRequest] = {}
        naming = NameService(engine, lambda request: self._submit(request)[1])
        group = ReentrantCallbackGroup()
        for kind, name, callback in (
            (srv.Ask, "ask", self._on_ask),
            (srv.Find, "find", self._on_find),
            (srv.Name, "name", naming.on_request),
        ):
            self.create_service(
                kind, PREFIX + name, callback, qos_profile=_DEEP, callback_group=group
            )
        ActionServer(
            self,
            action.Query,
            PREFIX + "query",
            self._on_goal,
            callback_group=group,
            cancel_callback=self._on_cancel,
            goal_service_qos_profile=_DEEP,
            result_service_qos_profile=_DEEP,
            result_timeout=10,
        )
        self.every(1.0, engine.tick)
        publish_diagnostics(self, self._examine)

    def configure(self) -> None:
        self._engine.load_models()

    def activate(self) -> None:
        self._engine.serving = True

    def deactivate(self) -> None:
        self._engine.serving = False

    def cleanup(self) -> None:
        self._engine.unload_models()

    def on_forgotten(self) -> None:
        self._erasures += 1
        self._display.clear()
        self.watching.withdraw_evidence()

    async def _on_ask(self, request: Any, response: Any) -> Any:
        _, future = self._submit(from_request(request, self._timeline()))
        response.answer = self._announce(await future, request.with_images)
        return response

    async def _on_goal(self, goal: Any) -> Any:
        key, pieces = bytes(goal.goal_id.uuid), []

        def feed_back(piece: str) -> None:
            pieces.append(piece)
            if goal.is_active:
                goal.publish_feedback(action.Query.Feedback(text="".join(pieces)))

        request = from_request(goal.request, self._timeline())
        self._goals[key], future = self._submit(
            request, lambda piece: self.call_soon(lambda: feed_back(piece))
        )
        if goal.is_cancel_requested:
            self._on_cancel(goal)
        answer = await future
        del self._goals[key]
        if answer.status == Status.CANCELLED and goal.is_cancel_requested:
            goal.canceled()
        else:
            (goal.succeed if answer.status == Status.OK else goal.abort)()
        return action.Query.Result(answer=self._announce(answer, goal.request.with_images))

    def _on_cancel(self, goal: Any) -> Any:
        if pending := self._goals.get(bytes(goal.goal_id.uuid)):
            pending.refuse(Status.CANCELLED, "cancelled by the caller")
        return CancelResponse.ACCEPT

    async def _on_find(self, request: Any, response: Any) -> Any:
        defaults, near = FindOptions(), (request.near.x, request.near.y)
        order = request.order.strip().lower() or defaults.order
        options = FindOptions(
            order, request.count or defaults.count, near, request.radius, request.verify
        )
        found = await self._submit(from_search(request, self._timeline()), search=options)[1]
        self._display.show_sightings(found)
        response.status, response.message = int(found.status), found.message
        response.coverage = to_coverage(found.coverage)
        response.sightings = [to_evidence(item, request.with_images) for item in found.evidence]
        return response

    def _timeline(self) -> Timeline:
        recorder = self._engine.recorder
        return recorder.memory.timeline if recorder else self.new_timeline()

    def _submit(
        self,
        request: Request,
        on_text: Callable[[str], None] = lambda _: None,
        search: FindOptions | None = None,
    ) -> tuple[PendingRequest, Awaitable[Answer]]:
        future = Future(executor=self.executor)
        pending = PendingRequest(
            request,
            lambda answer: self.resolve(future, answer),
            on_text,
            as_policy(search) if search else None,
        )
        if self.active:
            self._engine.ask(pending, needs_vlm=not search or search.verify)
        else:
            pending.refuse(Status.NOT_READY, "the query node is not active")
        return pending, self._unless_forgotten(future, self._erasures)

    async def _unless_forgotten(self, future: Future, erasures: int) -> Answer:
        """A `forget` may have run while the finished answer was on its way to this thread."""
        answer: Answer = await future
        if (answer.evidence or answer.goal) and erasures != self._erasures:
            return Answer(answer.question, Status.CANCELLED, ERASED)
        return answer

    def _announce(self, answer: Answer, with_images: bool) -> msg.Answer:
        """Publishes the whole answer, and returns the caller's copy of it."""
        self._answers.publish(to_answer(answer))
        self._display.show_answer(answer)
        return to_answer(answer, with_images)

    def _examine(self) -> Iterator[Health]:
        engine, models = self._engine, self._engine.models
        values = {
            "model": models and models.vlm and models.vlm.name,
            "queue length": len(engine.questions),
            "first token latency (s)": engine.latency,
            "GPU memory (GB)": _gpu_bytes() / 1e9,
            "watches": len(engine.watches or ()),
        }
        warning = "" if self.active else "not active"
        yield Health("model", values, warning or ("" if models else "the models are not loaded"))


def _gpu_bytes() -> int:
    devices = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    return sum(map(torch.cuda.memory_reserved, devices))
