"""The command line's way to a running robot."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator

import rclpy
from geometry_msgs.msg import Point
from rclpy.signals import SignalHandlerOptions

from latentstream_ros.clock import nanoseconds
from latentstream_ros.errors import InputError
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer, FindOptions, Request, Status
from latentstream_ros.nodes.client import Client, ServerError
from latentstream_ros.nodes.conversions import (
    from_answer,
    from_evidence,
    from_name,
    to_plan,
    to_time,
)


def consult_robot(
    namespace: str,
    request: Request,
    search: FindOptions | None,
    since: float | None,
    until: float | None,
    on_text: Callable[[str], None],
) -> Answer:
    """`since` and `until` are seconds ago, by this machine's clock."""
    ages = {"since": since, "until": until}
    fields = {
        name: to_time(max(1, time.time_ns() - nanoseconds(age)))
        for name, age in ages.items()
        if age is not None
    }
    fields["camera"] = request.camera
    try:
        with _connected(namespace) as client:
            if search is None:
                fields |= {"scope": request.scope, "min_probability": request.min_probability}
                fields |= {"plan": to_plan(request.plan), "follows": request.follows}
                return from_answer(
                    client.ask(request.question, request.choices, on_text=on_text, **fields)
                )
            fields |= {
                **vars(search),
                "near": Point(x=float(search.near[0]), y=float(search.near[1])),
            }
            sightings = client.find(request.question, **fields)
            return Answer(request.question, Status.OK, evidence=list(map(from_evidence, sightings)))
    except ServerError as error:
        return Answer(request.question, Status(error.status), str(error))


def robot_names(namespace: str, removed: str | None) -> list[Name]:
    """Those that are left once `removed` is taken away."""
    try:
        with _connected(namespace) as client:
            if removed:
                client.remove_name(removed)
            return list(map(from_name, client.names()))
    except ServerError as error:
        raise InputError(str(error)) from error


@contextlib.contextmanager
def _connected(namespace: str) -> Iterator[Client]:
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", namespace, re.ASCII):
        raise InputError(f"{namespace!r} is not a valid namespace")
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        with Client(namespace) as client:
            yield client
    finally:
        rclpy.try_shutdown()
