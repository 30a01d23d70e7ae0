"""`latentstream ask` and `latentstream find`"""

import json
import sys
from argparse import Namespace

from latentstream_ros.cli.sources import consult
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Answer, FindOptions, Request, Status
from latentstream_ros.replay.describe import describe

_UNANSWERED = 3


def ask(arguments: Namespace) -> int:
    request = Request(
        arguments.text,
        tuple(arguments.choices),
        arguments.min_probability,
        arguments.camera,
        arguments.scope,
    )
    shown = ""

    def show(so_far: str) -> None:
        nonlocal shown
        if not arguments.json and so_far.startswith(shown):
            print(so_far.removeprefix(shown), end="", flush=True)
            shown = so_far

    given, start, partial = consult(arguments, request, on_text=show)
    if given.status == Status.OK:
        show(given.text)
    if shown:
        print()
    if arguments.json:
        print(json.dumps({**describe(given, start), "partial": partial}, ensure_ascii=False))
    else:
        _list_evidence(given, start, "  evidence: ")
    if arguments.picture:
        from latentstream_ros.query.caption import captioned

        captioned(given).save(arguments.picture, "PNG")
    return _exit_code(given)


def find(arguments: Namespace) -> int:
    *near, radius = arguments.near
    options = FindOptions(arguments.order, arguments.count, tuple(near), radius, arguments.verify)
    options.check()
    found, start, _ = consult(arguments, Request(arguments.text, camera=arguments.camera), options)
    if found.status == Status.OK and arguments.json:
        print(json.dumps(describe(found, start)["evidence"], ensure_ascii=False))
    elif found.status == Status.OK and not found.evidence:
        print("not seen")
    else:
        _list_evidence(found, start, "")
    return _exit_code(found)


def _list_evidence(given: Answer, start: int | None, lead: str) -> None:
    for item, described in zip(given.evidence, describe(given, start)["evidence"], strict=True):
        when = f"{item.age:.0f} s ago" if start is None else f"at {described['time']:g} s"
        pose = item.pose
        place = (
            ", from ({:.2f}, {:.2f}) in {frame}".format(*pose.position, frame=pose.frame_id)
            if pose
            else ""
        )
        print(f"{lead}{item.camera} {when}, score {item.score:.2f}{place}")


def _exit_code(given: Answer) -> int:
    if given.status in (Status.INVALID, Status.FAILED, Status.NOT_READY):
        raise InputError(given.message)
    if given.status != Status.OK:
        print(f"{given.status.name}: {given.message}", file=sys.stderr)
    return 0 if given.status == Status.OK else _UNANSWERED
