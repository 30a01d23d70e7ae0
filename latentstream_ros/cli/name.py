"""`latentstream name`"""

import contextlib
import json
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from latentstream_ros.cli.common import exit_code, point, require_ros
from latentstream_ros.cli.sources import consult
from latentstream_ros.errors import InputError
from latentstream_ros.memory.names import Name, Names
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import Request, Status
from latentstream_ros.plan import Plan
from latentstream_ros.replay.describe import describe_name


def run(arguments: Namespace) -> int:
    """Makes the change, if one is asked for, and then lists the names."""
    if bool(arguments.memory) == arguments.live:
        raise InputError("give --memory or --live")
    place, thing, removed = arguments.place, arguments.thing, arguments.remove
    given = [text for text in (place, thing, removed) if text is not None]
    if given and not given[0].strip():
        raise InputError("the name is empty")
    with _opened(arguments.memory, writable=bool(given)) as store:
        if place or thing:
            plan = Plan("name", (thing,) if thing else (), place=place or "")
            answer = consult(arguments, Request(plan=plan, camera=arguments.camera), store=store)[0]
            if answer.status != Status.OK:
                return exit_code(answer.status, answer.message)
        names = _saved(store, removed) if store else _live(arguments.namespace, removed)
    if arguments.json:
        print(json.dumps(list(map(describe_name, names)), ensure_ascii=False))
    else:
        print("\n".join(map(_line, names)) or "no names")
    return 0


@contextlib.contextmanager
def _opened(folder: Path | None, *, writable: bool) -> Iterator[FrameStore | None]:
    if not folder:
        yield None
        return
    if writable:
        # A writer would start a new memory in a mistyped folder, where a reader says there is none.
        FrameStore(folder, read_only=True).close()
    with contextlib.closing(FrameStore(folder, read_only=not writable)) as store:
        yield store
        if writable and store.disk_fault:
            raise InputError(f"the memory cannot be saved: {store.disk_fault}")


def _saved(store: FrameStore, removed: str | None) -> Sequence[Name]:
    names = Names(store, contextlib.nullcontext())
    if removed:
        names.remove(removed)
    return names.all()


def _live(namespace: str, removed: str | None) -> Sequence[Name]:
    require_ros("--live")
    from latentstream_ros.nodes.terminal import robot_names

    return robot_names(namespace, removed)


def _line(name: Name) -> str:
    if not name.pose:
        return f"{name.name}: a {name.kind}"
    where = f"at {point(name.position)}" if name.position else f"from {point(name.pose.position)}"
    return f"{name.name}: a {name.kind}, {where} in {name.pose.frame_id}"
