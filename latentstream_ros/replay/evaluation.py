"""The one evaluation loop: several configurations over the same questions."""

import base64
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest
from latentstream_ros.messages import Answer, Status
from latentstream_ros.query.answering import answer
from latentstream_ros.query.plan_summary import title
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.replay.batches import Batch
from latentstream_ros.replay.describe import describe, seconds_from
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.runs import Run
from latentstream_ros.replay.scoring import is_right

_CURVE_POINTS = 200


def evaluate(
    batches: Sequence[Batch],
    configs: Mapping[str, Config],
    models: Models,
    runs: Mapping[str, Run] | None = None,
    *,
    on_frame: Callable[[], object] = lambda: None,
    on_answer: Callable[[], object] = lambda: None,
    policy: Policy | None = None,
    reuse_tokens: bool = False,
) -> Mapping[str, Run]:
    """Adds to `runs` the answers that they lack. A recording is ingested once for each ingest.

    `policy` takes the place of each configuration's own. With `reuse_tokens` a frame that one
    question encoded serves the next, which changes no answer but makes the timings meaningless.
    """
    runs = runs or {name: Run() for name in configs}
    sharing = defaultdict(list)
    for name, config in configs.items():
        sharing[
            (policy or POLICIES[config.query.policy]).ingest, config.camera, config.memory
        ].append(name)
    hooks = Hooks(keep_tokens=reuse_tokens)
    for batch in batches:
        start = batch.recording.start if batch.recording else 0
        for (ingest, _, _), names in sharing.items():
            left = [
                q for q in batch.questions if any(q.id not in runs[name].results for name in names)
            ]
            for question, player, facts in _moments(
                batch, left, configs[names[0]], models, ingest, on_frame
            ):
                for name in (name for name in names if question.id not in runs[name].results):
                    given = Answer(
                        question.request.question, Status.NO_FRAMES, facts.get("fault", "")
                    )
                    if player:
                        given = answer(
                            question.request,
                            player.memory,
                            models,
                            configs[name],
                            hooks,
                            policy=policy,
                        )
                    runs[name].add(
                        _result(question, given, start) | facts, _exhibit(question, given, start)
                    )
                    on_answer()
    return runs


def _moments(
    batch: Batch,
    questions: Sequence[Question],
    config: Config,
    models: Models,
    ingest: Ingest,
    on_frame: Callable[[], object],
) -> Iterator[tuple[Question, Player | None, dict[str, Any]]]:
    """The memory at each question's time, if it can be read, and what it took to get there."""
    player, fault, recording = None, batch.fault, batch.recording
    for question in questions:
        try:
            if recording and not fault:
                player = player or Player(recording, config, models, ingest, lambda _: on_frame())
                frames, seconds = player.frames, player.ingest_time
                player.advance(question.time)
                facts = {
                    "frames": player.frames - frames,
                    "ingest_ms": 1000 * (player.ingest_time - seconds),
                }
                yield (
                    question,
                    player,
                    facts | {"partial": recording.partial, "notes": list(recording.notes)},
                )
                continue
        except InputError as error:
            if not question.recording:
                raise
            fault = str(error)
        yield question, None, {"missing": question.recording, "fault": fault}


def _result(question: Question, given: Answer, start: int) -> dict[str, Any]:
    times = [seconds_from(start, item.time) for item in given.evidence]
    hit = any(first <= time <= last for time in times for first, last in question.evidence)
    return {
        "id": question.id,
        **describe(given, start),
        "question": title(question.request.question, question.request.plan),
        "time": question.time,
        "category": question.category,
        "tags": dict(question.tags),
        "answer": question.answer,
        "correct": is_right(question, given, times),
        "evidence_hit": hit if question.evidence else None,
    }


def _exhibit(question: Question, given: Answer, start: int) -> dict[str, Any]:
    times, cosines = given.relevance
    stride = max(1, math.ceil(len(times) / _CURVE_POINTS))
    return {
        "id": question.id,
        "choices": question.request.choices,
        "spans": question.evidence,
        "sighting": question.sighting,
        "pictures": [base64.b64encode(item.jpeg).decode() for item in given.evidence[:8]],
        "curve": [
            (seconds_from(start, int(times[at])), round(float(max(cosines[at : at + stride])), 4))
            for at in range(0, len(times), stride)
        ],
    }
