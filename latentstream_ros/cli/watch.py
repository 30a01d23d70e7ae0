"""`latentstream watch`"""

import json
from argparse import Namespace

from latentstream_ros.cli.common import config_of, reading
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Request
from latentstream_ros.query.plan_summary import title
from latentstream_ros.replay.describe import seconds_from
from latentstream_ros.replay.plans import plan_from_json
from latentstream_ros.replay.recording import open_recording


def run(arguments: Namespace) -> None:
    config = config_of(arguments)
    requests = [
        *map(Request, arguments.questions),
        *(Request(plan=plan_from_json(text)) for text in arguments.plans),
    ]
    if not (requests or config.watches.watches):
        raise InputError("give a question to watch, --plan, or a parameter file with `watches`")
    for request in requests:
        request.check()
    recording = open_recording(arguments.recording, arguments.topic)

    # Only now, so that a mistake above is reported without waiting for torch.
    from latentstream_ros.query.policies import POLICIES
    from latentstream_ros.query.startup import load_models
    from latentstream_ros.query.watches import Event, Watch
    from latentstream_ros.replay.watching import replay_watches

    def show(event: Event) -> None:
        time, question = seconds_from(recording.start, event.time), event.watch.name
        fields = {
            "number": event.number,
            "time": time,
            "question": question,
            "state": event.state,
            "reason": event.reason,
        }
        line = f"{time:8.1f} s  {event.state:<8}{question}  {event.reason}".rstrip()
        print(json.dumps(fields, ensure_ascii=False) if arguments.json else line, flush=True)

    cooldown = config.watches.watch_cooldown
    watches = [
        Watch(title(each.question, each.plan), each.question, "", cooldown, each.plan)
        for each in requests
    ]
    for watch in watches:
        watch.check()
    models = load_models(config, [POLICIES[config.query.policy]])
    with reading(recording, "Watching") as progress:
        replay_watches(recording, config, models, show, progress, watches)
