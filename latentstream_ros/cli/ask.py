"""`latentstream ask`"""

import json
import sys
from argparse import Namespace

from latentstream_ros.cli.common import config_of, reading
from latentstream_ros.clock import nanoseconds
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Request, Status
from latentstream_ros.replay.questions import parse_time
from latentstream_ros.replay.recording import check_time, open_recording

_UNANSWERED = 3


def ask(arguments: Namespace) -> int:
    config = config_of(arguments)
    recording = open_recording(arguments.recording, arguments.topic)
    at, since, until = (
        None if given is None else parse_time(given)
        for given in (arguments.at, arguments.since, arguments.until)
    )
    check_time(recording, at)
    request = Request(
        arguments.question,
        tuple(arguments.choices),
        arguments.min_probability,
        arguments.camera,
        arguments.scope,
        *(None if s is None else recording.start + nanoseconds(s) for s in (since, until)),
    )
    request.check()

    # Only now, so that a mistake above is reported without waiting for torch.
    from latentstream_ros.query.answering import answer
    from latentstream_ros.query.policies import POLICIES
    from latentstream_ros.query.startup import load_models
    from latentstream_ros.replay.evaluation import describe
    from latentstream_ros.replay.player import Player

    models = load_models(config, [config.query.policy])
    with reading(recording, "Remembering", at) as progress:
        player = Player(recording, config, models, POLICIES[config.query.policy].ingest, progress)
        player.advance(at)
    given = answer(request, player.memory, models, config)
    if given.status == Status.INVALID:
        raise InputError(given.message)
    described = describe(given, player)
    if arguments.json:
        print(json.dumps({**described, "partial": recording.partial}, ensure_ascii=False))
    else:
        print(given.text if given.status == Status.OK else f"{given.status.name}: {given.message}")
        for item in described["evidence"]:
            print(f"  evidence: {item['camera']} at {item['time']:g} s", file=sys.stderr)
    return 0 if given.status == Status.OK else _UNANSWERED
