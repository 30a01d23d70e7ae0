"""Watches against labelled truth.

    measure_watches.py RECORDING TRUTH_JSON [FROM_SECOND TO_SECOND]

The file gives each question the spans of seconds in which its answer is yes, such as
{"Is there a person?": [[4, 9], [30, 41]], "Is there a spill?": []}. An event is the start or end
of a span, and is caught if the watch is in the new state within 3 s. A change of the watch's
state is false if the truth is not in that state within 2 s of it.
"""

import itertools
import json
import sys
from pathlib import Path

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Hooks
from latentstream_ros.query.startup import load_models
from latentstream_ros.query.watches import Event, Watches
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.recording import open_recording

IN_TIME, LEEWAY = 3, 2


def states_by_second(
    recording_path: Path, questions: list[str], span: list[int]
) -> dict[str, dict[int, str]]:
    config = Config().updated({"watches": questions})
    models, recording = load_models(config, [POLICIES["default"]]), open_recording(recording_path)
    player = Player(recording, config, models, POLICIES["semantic"].ingest)
    latest: dict[str, str] = {}
    states: dict[str, dict[int, str]] = {question: {} for question in questions}

    def note(event: Event) -> None:
        latest[event.watch.question] = event.state

    watches = Watches(player.memory, config, note)
    seconds = range(*span or [recording.duration // SECOND])
    for second in seconds:
        player.advance(second)
        watches.look(models, Hooks())
        for question in questions:
            states[question][second] = latest.get(question, "unknown")
    print(f"the gate opened {watches.calls} times of {len(seconds) * len(questions)}")
    return states


def score(states: dict[int, str], spans: list[list[int]]) -> tuple[int, int, int]:
    """How many events were caught, how many there were, and how many changes were false."""
    truth = {at: "yes" if any(a <= at <= b for a, b in spans) else "no" for at in states}
    steps = list(itertools.pairwise(states))
    events = [at for before, at in steps if truth[before] != truth[at]]
    caught = sum(truth[at] in map(states.get, range(at, at + IN_TIME + 1)) for at in events)
    changes = [min(states), *(at for before, at in steps if states[before] != states[at])]
    false = sum(
        states[at] not in ("unknown", *map(truth.get, range(at - LEEWAY, at + LEEWAY + 1)))
        for at in changes
    )
    return caught, len(events), false


def main(recording_path: Path, truth: dict[str, list[list[int]]], span: list[int]) -> None:
    states = states_by_second(recording_path, list(truth), span)
    scores = {question: score(states[question], spans) for question, spans in truth.items()}
    caught, events, false = map(sum, zip(*scores.values(), strict=True))
    for name, figures in {**scores, "all": (caught, events, false)}.items():
        print("{}: {} of {} events caught; {} false changes".format(name, *figures))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_bytes()), [*map(int, sys.argv[3:])])
