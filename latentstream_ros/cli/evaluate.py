"""`latentstream eval`"""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.table import Table

from latentstream_ros.cli.common import config_of, progress_bars, show_notes
from latentstream_ros.replay.batches import plan
from latentstream_ros.replay.questions import read_questions


def run(arguments: Namespace) -> None:
    config = config_of(arguments)
    questions = read_questions(arguments.questions)
    batches = plan(arguments.recording, questions, arguments.topic)
    arguments.out.mkdir(parents=True, exist_ok=True)

    # Only now, so that a mistake above is reported without waiting for torch.
    from latentstream_ros.query.policies import POLICIES
    from latentstream_ros.query.startup import load_models, warm_up
    from latentstream_ros.replay.evaluation import evaluate
    from latentstream_ros.replay.report import write_report

    names = arguments.policies or [config.query.policy]
    configs = {name: config.updated({"policy": name}) for name in names}
    models = warm_up(load_models(config, [POLICIES[name] for name in names]), configs[names[0]])
    with progress_bars() as bars:
        frames = bars.add_task("Frames", total=None)
        answers = bars.add_task("Answers", total=len(questions) * len(configs))
        runs = evaluate(
            batches, configs, models, lambda: bars.advance(frames), lambda: bars.advance(answers)
        )
    for name, each in runs.items():
        each.write(arguments.out / name)
        show_notes(each.notes)
    write_report(arguments.out / "report.html", runs, questions)
    Console(width=160).print(_table({name: each.summary() for name, each in runs.items()}))
    print(f"report: {arguments.out / 'report.html'}")


def _table(summaries: Mapping[str, Mapping[str, Any]]) -> Table:
    categories = next(iter(summaries.values()))["categories"]
    table = Table(
        "policy", "macro", *map(escape, categories), "first token, ms", "ingest, ms", box=None
    )
    for name, summary in summaries.items():
        counts = ("{correct}/{total}".format(**each) for each in summary["categories"].values())
        timings = (f"{summary['ttft_ms']['p50']:.0f}", f"{summary['ingest_ms_per_frame']:.0f}")
        table.add_row(name, str(summary["macro_accuracy"]), *counts, *timings)
    return table
