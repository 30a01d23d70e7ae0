"""The query node's `name` service."""

from collections.abc import Awaitable, Callable
from typing import Any

from latentstream_ros.errors import InputError
from latentstream_ros.live.engine import Engine
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.nodes.conversions import to_name
from latentstream_ros.plan import Plan


class NameService:
    """A name is given as a question is answered. Listing and removing need no models."""

    def __init__(self, engine: Engine, ask: Callable[[Request], Awaitable[Answer]]) -> None:
        self._engine, self._ask = engine, ask

    async def on_request(self, request: Any, response: Any) -> Any:
        try:
            status, response.message = await self._carry_out(request)
        except InputError as error:
            status, response.message = Status.INVALID, str(error)
        response.status = int(status)
        if recorder := self._engine.recorder:
            current_map = self._engine.config.camera.map_frame, recorder.memory.map_id
            response.names = [to_name(name, current_map) for name in recorder.memory.names.all()]
        return response

    async def _carry_out(self, request: Any) -> tuple[Status, str]:
        given = [text for text in (request.place, request.thing, request.remove) if text]
        if len(given) > 1:
            raise InputError("set only one of place, thing and remove")
        if given and not given[0].strip():
            raise InputError("the name is empty")
        if not (recorder := self._engine.recorder):
            return Status.NOT_READY, "the memory node is not configured"
        if request.remove:
            recorder.memory.names.remove(request.remove)
        elif given:
            plan = Plan("name", (request.thing,) if request.thing else (), place=request.place)
            answer = await self._ask(
                Request(plan=plan, camera=request.camera, timeout=request.timeout)
            )
            return answer.status, answer.text or answer.message
        return Status.OK, ""
