"""Putting a request to a recording, a saved memory or a running robot.

Heavy imports wait until the arguments have been checked, so that a mistake is reported at once.
"""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from latentstream_ros.cli.common import config_of, progress_bars, reading, require_ros
from latentstream_ros.clock import nanoseconds
from latentstream_ros.errors import InputError
from latentstream_ros.memory.store import FrameGoneError, FrameStore
from latentstream_ros.messages import Answer, FindOptions, Request
from latentstream_ros.replay.questions import parse_time
from latentstream_ros.replay.recording import check_time, open_recording


class Reply(NamedTuple):
    answer: Answer
    start: int | None
    """The memory time from which seconds are counted; None for a running robot."""
    partial: bool = False


def consult(
    arguments: Namespace,
    request: Request,
    search: FindOptions | None = None,
    on_text: Callable[[str], None] = lambda _: None,
    store: FrameStore | None = None,
) -> Reply:
    """`on_text` gets the answer so far. `store` is the saved memory, if it is open already."""
    if [bool(arguments.recording), bool(arguments.memory), arguments.live].count(True) != 1:
        raise InputError("give a recording, --memory or --live, and then the text in quotes")
    if arguments.at and not arguments.recording:
        raise InputError("--at is for a recording; use --until")
    request.check()
    at, since, until = (
        None if given is None else parse_time(given)
        for given in (arguments.at, arguments.since, arguments.until)
    )
    config = config_of(arguments)
    if arguments.live:
        require_ros("--live")
        from latentstream_ros.nodes.terminal import consult_robot

        return Reply(
            consult_robot(arguments.namespace, request, search, since, until, on_text), None
        )
    if arguments.memory and not store:
        store = FrameStore(arguments.memory, read_only=True)
    recording = arguments.recording and open_recording(arguments.recording, arguments.topic)
    if recording:
        check_time(recording, at)

    from latentstream_ros.query.answering import answer
    from latentstream_ros.query.find import as_policy
    from latentstream_ros.query.policies import POLICIES
    from latentstream_ros.query.resources import Hooks
    from latentstream_ros.query.startup import load_models
    from latentstream_ros.replay.player import Player
    from latentstream_ros.replay.saved import reopen

    policy = as_policy(search) if search else POLICIES[config.query.policy]
    models = load_models(config, [policy], with_vlm=not search or search.verify)
    if store:
        with progress_bars() as bars:
            memory, start = reopen(store, config, models, policy.ingest, bars.track)
    else:
        with reading(recording, "Remembering", at) as progress:
            player = Player(recording, config, models, policy.ingest, progress)
            player.advance(at)
        memory, start = player.memory, recording.start
    first, last = (
        None if seconds is None else start + nanoseconds(seconds) for seconds in (since, until)
    )
    pieces: list[str] = []

    def on_piece(piece: str) -> None:
        pieces.append(piece)
        on_text("".join(pieces))

    request, hooks = replace(request, since=first, until=last), Hooks(on_text=on_piece)
    try:
        given = answer(request, memory, models, config, hooks, policy=policy)
    except FrameGoneError:
        raise InputError("the memory's writer erased a frame meanwhile; ask again") from None
    return Reply(given, start, bool(recording and recording.partial))
