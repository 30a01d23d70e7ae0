"""`latentstream eval` and `latentstream merge`"""

import hashlib
import json
import re
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.table import Table

from latentstream_ros.cli.common import config_of, progress_bars, show_notes
from latentstream_ros.config import SETTINGS
from latentstream_ros.errors import InputError
from latentstream_ros.replay import runs as saved
from latentstream_ros.replay.batches import plan
from latentstream_ros.replay.formats import read_annotations
from latentstream_ros.replay.questions import read_questions
from latentstream_ros.replay.report import write_report
from latentstream_ros.replay.runs import Run


def run(arguments: Namespace) -> None:
    config, kind, shard = config_of(arguments), arguments.format, _shard(arguments.shard)
    questions = (
        read_annotations(kind, arguments.questions) if kind else read_questions(arguments.questions)
    )
    if kind:
        config = config.updated({"toss_up": 0.5})  # A benchmark gives no credit for declining.
    batches = plan(
        arguments.recording, questions, arguments.topic, shard=shard, cap_times=bool(kind)
    )
    if not batches:
        raise InputError(
            f"shard {arguments.shard} is empty: there are fewer recordings than shards"
        )
    configs = {
        name: config.updated({"policy": name})
        for name in arguments.policies or [config.query.policy]
    }
    inputs = {
        "recording": arguments.recording.resolve().name,
        "topics": arguments.topic,
        "format": kind,
        "questions": hashlib.sha256(repr(questions).encode()).hexdigest(),
        "question count": len(questions),
        "shard": shard,
    }
    runs = {
        name: Run(arguments.out / name, inputs | {key: each.value(key) for key in SETTINGS})
        for name, each in configs.items()
    }
    left = sum(
        q.id not in each.results
        for batch in batches
        for q in batch.questions
        for each in runs.values()
    )
    if left:
        # Only now, so that a mistake above is reported without waiting for torch.
        from latentstream_ros.query.policies import POLICIES
        from latentstream_ros.query.startup import load_models, warm_up
        from latentstream_ros.replay.evaluation import evaluate

        models = warm_up(
            load_models(config, [POLICIES[name] for name in configs]), next(iter(configs.values()))
        )
        with progress_bars() as bars:
            frames, answers = (
                bars.add_task("Frames", total=None),
                bars.add_task("Answers", total=left),
            )
            evaluate(
                batches,
                configs,
                models,
                runs,
                on_frame=lambda: bars.advance(frames),
                on_answer=lambda: bars.advance(answers),
            )
    _conclude(runs, arguments.out)


def merge(arguments: Namespace) -> None:
    _conclude(saved.merge(arguments.parts, arguments.out), arguments.out)


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard must be I/N, with I from 1 to N, not {text!r}")
    return int(match[1]), int(match[2])


def _conclude(runs: Mapping[str, Run], out: Path) -> None:
    summaries = {name: each.summary() for name, each in runs.items()}
    categories = dict.fromkeys(
        name for summary in summaries.values() for name in summary["categories"]
    )
    columns = ("policy", "macro", *map(escape, categories), "wrong", "declined")
    table = Table(*columns, "first token, ms", "ingest, ms", box=None)
    for name, summary in summaries.items():
        runs[name].write_summary()
        counts = (summary["categories"].get(category) for category in categories)
        shown = ("{correct}/{total}".format(**count) if count else "" for count in counts)
        table.add_row(
            name,
            str(summary["macro_accuracy"]),
            *shown,
            str(summary["wrong"]),
            str(summary["declined"]),
            str(summary["ttft_ms"]["p50"]),
            str(summary["ingest_ms_per_frame"]),
        )
    write_report(out / "report.html", runs)
    Console(width=160).print(table)
    for name, summary in summaries.items():
        if kind := runs[name].settings.get("format"):
            summary[kind].pop("submission", None)
            print(f"{name}: {json.dumps(summary[kind])}")
    first = next(iter(summaries.values()))
    show_notes(
        [
            *first["notes"],
            *(f"missing, and counted as wrong: {video}" for video in first["missing"]),
        ]
    )
    if any(summary["partial"] for summary in summaries.values()):
        show_notes(["these results are partial: questions or footage are missing"])
    print(f"report: {out / 'report.html'}")
