"""`latentstream ask` and `latentstream find`"""

import json
from argparse import Namespace
from pathlib import Path

from latentstream_ros.cli.common import exit_code, point, show_notes
from latentstream_ros.cli.sources import consult
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Answer, FindOptions, Request, Status
from latentstream_ros.query.plan_summary import in_brief
from latentstream_ros.replay.describe import describe
from latentstream_ros.replay.plans import plan_from_json


def ask(arguments: Namespace) -> int:
    _sort_out_words(arguments)
    if arguments.follows and not arguments.live:
        raise InputError("--follows needs --live, since only a running robot keeps its answers")
    request = Request(
        arguments.text,
        tuple(arguments.choices),
        arguments.min_probability,
        arguments.camera,
        arguments.scope,
        plan=None if arguments.plan is None else plan_from_json(arguments.plan),
        follows=arguments.follows.strip(),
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
        fields = {"id": given.id, **describe(given, start), "partial": partial}
        print(json.dumps(fields, ensure_ascii=False))
    else:
        _list_evidence(given, start, "  evidence: ")
        if given.goal:
            print(f"  goal: {point(given.goal.position)} in {given.goal.frame_id}")
        if given.plan and not request.plan:
            print(f"  read as: {in_brief(given.plan)}")
        if arguments.live and given.status == Status.OK:
            print(f"  id: {given.id}")
    if given.plan and given.plan.op == "name" and not arguments.live:
        show_notes(["`ask` saves no name here; `latentstream name --memory DIR` does"])
    if arguments.picture:
        from latentstream_ros.query.caption import captioned

        captioned(given).save(arguments.picture, "PNG")
    return exit_code(given.status, given.message)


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
    return exit_code(found.status, found.message)


def _sort_out_words(arguments: Namespace) -> None:
    """A lone word is the question, unless a plan stands for that and no other source is given."""
    if arguments.text is None and (arguments.plan is None or arguments.memory or arguments.live):
        arguments.recording, arguments.text = None, arguments.recording
    arguments.recording = arguments.recording and Path(arguments.recording)
    arguments.text = arguments.text or ""


def _list_evidence(given: Answer, start: int | None, lead: str) -> None:
    for item, described in zip(given.evidence, describe(given, start)["evidence"], strict=True):
        when = f"{item.age:.0f} s ago" if start is None else f"at {described['time']:g} s"
        line = f"{lead}{item.camera} {when}, score {item.score:.2f}"
        if item.pose:
            line += f", from {point(item.pose.position)} in {item.pose.frame_id}"
        if item.position:
            line += f"; it is at {point(item.position)}, to within {item.uncertainty:.1f} m"
        print(line)
