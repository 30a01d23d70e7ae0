"""Questions in, answers out."""

from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile
from rclpy.task import Future

from latentstream_ros import msg, srv
from latentstream_ros.live.engine import Engine
from latentstream_ros.live.ticket import Ticket
from latentstream_ros.messages import Answer, Status
from latentstream_ros.nodes.conversions import from_request, to_answer
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.names import PREFIX

_SERVICE_QOS = QoSProfile(depth=256)
"""Deep, since a request that DDS drops would never get its status."""


class QueryNode(ManagedNode):
    """Its service exists in every lifecycle state, so a caller always learns what is wrong."""

    def __init__(self) -> None:
        super().__init__("query")

    def serve(self, engine: Engine) -> None:
        self._engine = engine
        self.adopt(engine.config, ("models", "query", "evolution", "nodes"))
        self._answers = self.create_publisher(msg.Answer, PREFIX + "answers", 100)
        waiting = ReentrantCallbackGroup()
        self.create_service(
            srv.Ask, PREFIX + "ask", self._on_ask, qos_profile=_SERVICE_QOS, callback_group=waiting
        )

    def configure(self) -> None:
        self._engine.load_models()

    def cleanup(self) -> None:
        self._engine.unload_models()

    async def _on_ask(self, request: Any, response: Any) -> Any:
        response.answer = await self._submit(request)[1]
        return response

    def _submit(self, request: Any) -> tuple[Ticket, Future]:
        future = Future(executor=self.executor)
        memory = self._engine.memory
        ticket = Ticket(
            from_request(request, memory.timeline if memory else self.new_timeline()),
            lambda answer: self.call_soon(lambda: self._deliver(answer, future)),
        )
        if self.active:
            self._engine.ask(ticket)
        else:
            ticket.refuse(Status.NOT_READY, "the query node is not active")
        return ticket, future

    def _deliver(self, answer: Answer, future: Future) -> None:
        message = to_answer(answer)
        self._answers.publish(message)
        future.set_result(message)
        self.executor.wake()
