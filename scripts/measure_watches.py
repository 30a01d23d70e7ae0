"""The change gate, against asking the VLM on every frame.

    measure_watches.py RECORDING FROM_SECOND TO_SECOND [QUESTION...]

The reference is the same watches without a gate. An event of it is recalled if the gated watch
reports that state within 3 s; a gated event is false if the reference is in another state then.
"""

import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Memory
from latentstream_ros.messages import Answer, Request
from latentstream_ros.query.answering import answer
from latentstream_ros.query.gate import Gate
from latentstream_ros.query.inquiry import Hooks
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.startup import load_models
from latentstream_ros.query.watches import Event, Watches
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.recording import open_recording

QUESTIONS = (
    "Is there a person?",
    "Is there a woman?",
    "Is there a man?",
    "Can you see someone with long hair?",
    "Is there a person in a dark jacket?",
    "Is there a person in a grey top?",
    "Is the room empty?",
    "Is someone standing at the table?",
    "Is there a dog?",
    "Is there a fire?",
)


class NoGate(Gate):
    def opens(self, *_: Any) -> bool:
        return True


def run(recording_path: Path, seconds: range, questions: Sequence[str]) -> None:
    config, policy = Config().updated({"watches": questions}), POLICIES["default"]
    models, recording = load_models(config, [policy]), open_recording(recording_path)
    player = Player(recording, config, models, POLICIES["semantic"].ingest)
    player.advance(seconds.start)
    reference: list[Event] = []
    gated: list[Event] = []
    both = (
        Watches(player.memory, config, reference.append, NoGate),
        Watches(player.memory, config, gated.append),
    )
    answers: dict[tuple[str, int], Answer] = {}

    def ask(request: Request, memory: Memory, *rest: Any) -> Answer:
        """Answers repeat, so the two runs share them."""
        key = request.question, memory.timeline.now()
        answers[key] = answers.get(key) or answer(request, memory, *rest)
        return answers[key]

    for second in seconds:
        player.advance(second)
        for watches in both:
            watches.look(models, Hooks(), ask)
    changes = [event for event in reference if event.time > reference[0].time]
    delays = [delay for event in changes if (delay := _delay(event, gated)) is not None]
    false = sum(_state_at(reference, event) != event.state for event in gated)
    print(f"VLM calls: {both[1].calls} of {both[0].calls} ({both[1].calls / both[0].calls:.0%})")
    print(
        f"recalled within 3 s: {len(delays)} of {len(changes)} ({len(delays) / len(changes):.0%})"
    )
    print(f"delay: mean {statistics.fmean(delays):.2f} s; false events: {false} of {len(gated)}")


def _delay(event: Event, gated: list[Event]) -> float | None:
    gaps = (
        (each.time - event.time) / SECOND
        for each in gated
        if (each.watch, each.state) == (event.watch, event.state)
    )
    return next((gap for gap in gaps if 0 <= gap <= 3), None)


def _state_at(reference: list[Event], event: Event) -> str:
    return [
        each.state for each in reference if each.watch == event.watch and each.time <= event.time
    ][-1]


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    run(Path(sys.argv[1]), range(int(sys.argv[2]), int(sys.argv[3])), sys.argv[4:] or QUESTIONS)
