"""The query node's `watch` and `unwatch` services, and its `events` topic."""

from collections.abc import Callable
from typing import Any

from latentstream_ros import msg, srv
from latentstream_ros.errors import InputError
from latentstream_ros.live.engine import Engine
from latentstream_ros.nodes.conversions import from_plan, to_evidence, to_time
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.names import EVENTS_QOS, PREFIX
from latentstream_ros.query.plan_summary import title
from latentstream_ros.query.watches import Event, Watch, Watches


class WatchServices:
    def __init__(self, node: ManagedNode) -> None:
        self._node = node
        self._events = node.create_publisher(msg.Event, PREFIX + "events", EVENTS_QOS)

    def serve(self, engine: Engine) -> None:
        self._engine = engine
        self._node.create_service(srv.Watch, PREFIX + "watch", self._on_watch)
        self._node.create_service(srv.Unwatch, PREFIX + "unwatch", self._on_unwatch)

    def publish(self, event: Event) -> None:
        """Safe from any thread."""
        recorder = self._engine.recorder
        age = recorder.memory.timeline.now() - event.time if recorder else 0
        message = msg.Event(
            number=event.number,
            stamp=to_time(max(0, self._node.clock_reading() - age)),
            name=event.watch.name,
            question=event.watch.question,
            state=getattr(msg.Event, event.state.upper()),
            reason=event.reason,
            probability=event.probability,
            evidence=[to_evidence(item) for item in event.evidence],
        )
        self._node.call_soon(lambda: self._events.publish(message))

    def withdraw_evidence(self) -> None:
        """DDS keeps past events, pictures and all, for as long as their publisher lives."""
        self._node.destroy_publisher(self._events)
        self._events = self._node.create_publisher(msg.Event, PREFIX + "events", EVENTS_QOS)
        if self._engine.watches:
            self._engine.watches.restate()

    def _on_watch(self, request: Any, response: Any) -> Any:
        plan, models = from_plan(request.plan), self._engine.models
        response.name = request.name.strip() or title(request.question, plan)
        watch = Watch(response.name, request.question, request.camera, request.cooldown, plan)
        reader = models.reader if models else None
        return self._change(
            lambda watches: setattr(response, "after", watches.add(watch, reader)), response
        )

    def _on_unwatch(self, request: Any, response: Any) -> Any:
        return self._change(lambda watches: watches.remove(request.name.strip()), response)

    def _change(self, change: Callable[[Watches], None], response: Any) -> Any:
        try:
            if self._engine.watches is None:
                raise InputError("the memory node is not configured")
            change(self._engine.watches)
            response.success = True
        except InputError as error:
            response.message = str(error)
        return response
