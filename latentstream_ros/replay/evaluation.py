"""The one evaluation loop: several configurations over the same questions."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from latentstream_ros.config import Config
from latentstream_ros.messages import Answer
from latentstream_ros.query.answering import answer
from latentstream_ros.query.inquiry import Hooks, Models
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.replay.batches import Batch
from latentstream_ros.replay.describe import describe, seconds_from
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.scoring import is_right, summarise


@dataclass
class Run:
    """One configuration's results, by question id."""

    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    exhibits: dict[str, "Exhibit"] = field(default_factory=dict)
    frames: int = 0
    ingest_time: float = 0.0
    notes: list[str] = field(default_factory=list)
    partial: bool = False

    def summary(self) -> dict[str, Any]:
        return {
            **summarise(list(self.results.values())),
            "ingest_ms_per_frame": round(1000 * self.ingest_time / max(self.frames, 1), 2),
            "partial": self.partial,
            "notes": self.notes,
        }

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(result, ensure_ascii=False) + "\n" for result in self.results.values())
        (folder / "results.jsonl").write_text("".join(lines), "utf-8")
        (folder / "summary.json").write_text(json.dumps(self.summary(), indent=2) + "\n", "utf-8")


@dataclass(frozen=True)
class Exhibit:
    """What the report shows of an answer."""

    pictures: list[bytes]
    curve: list[tuple[float, float]]
    """(seconds, cosine)"""


def evaluate(
    batches: Sequence[Batch],
    configs: Mapping[str, Config],
    models: Models,
    on_frame: Callable[[], object] = lambda: None,
    on_answer: Callable[[], object] = lambda: None,
    *,
    policy: Policy | None = None,
    reuse_tokens: bool = False,
) -> dict[str, Run]:
    """Configurations share an ingest only where theirs would be the same.

    `policy` takes the place of each one's own. With `reuse_tokens` a frame that one question
    encoded serves the next, which changes no answer but makes the timings meaningless.
    """
    sharing = defaultdict(list)
    for name, config in configs.items():
        sharing[
            (policy or POLICIES[config.query.policy]).ingest, config.camera, config.memory
        ].append(name)
    runs = {name: Run() for name in configs}
    for recording, questions in batches:
        for (ingest, _, _), names in sharing.items():
            player = Player(recording, configs[names[0]], models, ingest, lambda _: on_frame())
            for question in questions:
                player.advance(question.time)
                for name in names:
                    hooks = Hooks(keep_tokens=reuse_tokens)
                    given = answer(
                        question.request, player.memory, models, configs[name], hooks, policy=policy
                    )
                    runs[name].results[question.id] = _result(question, given, recording.start)
                    runs[name].exhibits[question.id] = _exhibit(given, recording.start)
                    on_answer()
            for run in map(runs.__getitem__, names):
                run.frames += player.frames
                run.ingest_time += player.ingest_time
                run.notes += recording.notes
                run.partial |= recording.partial
    return runs


def _result(question: Question, given: Answer, start: int) -> dict[str, Any]:
    times = [seconds_from(start, item.time) for item in given.evidence]
    hit = any(first <= time <= last for time in times for first, last in question.evidence)
    return {
        "id": question.id,
        **describe(given, start),
        "time": question.time,
        "category": question.category,
        "answer": question.answer,
        "correct": is_right(question, given, times),
        "evidence_hit": hit if question.evidence else None,
    }


def _exhibit(given: Answer, start: int, points: int = 200) -> Exhibit:
    times, cosines = given.relevance
    stride = max(1, math.ceil(len(times) / points))
    curve = [
        (seconds_from(start, int(times[at])), float(max(cosines[at : at + stride])))
        for at in range(0, len(times), stride)
    ]
    return Exhibit([item.jpeg for item in given.evidence], curve)
