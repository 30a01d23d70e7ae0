"""`latentstream bench`"""

import json
from argparse import Namespace

from rich.console import Console
from rich.markup import escape
from rich.table import Table

from latentstream_ros.bench.measure import Figures, measure
from latentstream_ros.bench.workloads import Synthetic, Workload
from latentstream_ros.cli.common import config_of, progress_bars
from latentstream_ros.errors import InputError


def run(arguments: Namespace) -> None:
    workload = _workload(arguments)
    with progress_bars() as bars:
        task = bars.add_task("Loading", total=None)
        figures = measure(
            workload,
            random_weights=arguments.random_weights,
            literal_frames=arguments.literal_frames,
            history_hours=arguments.history_hours,
            on_step=lambda step: bars.update(task, description=escape(step)),
        )
    if arguments.json:
        print(json.dumps(figures, indent=2))
    else:
        print(f"{figures['model']} on {figures['hardware']}")
        Console(width=120).print(_table(figures))


def _workload(arguments: Namespace) -> Workload:
    config = config_of(arguments).updated({"policy": "default"})
    if (
        arguments.repeats < 1
        or arguments.literal_frames < 0
        or not 0 <= arguments.history_hours <= 168
    ):
        raise InputError(
            "--repeats must be 1 or more, --literal-frames 0 or more, --history-hours 0 to 168"
        )
    if not (arguments.recording or arguments.questions):
        return Synthetic(arguments.repeats, config)
    if not (arguments.recording and arguments.questions) or arguments.random_weights:
        raise InputError(
            "a recording needs --questions and real weights, and --questions a recording"
        )
    # The synthetic work runs without the libraries that read recordings.
    from latentstream_ros.bench.recorded import Recorded

    return Recorded(arguments.recording, arguments.questions, config)


def _table(figures: Figures) -> Table:
    ours, stock = figures["ours"], figures["stock"]
    table = Table("ms", "ours", "baseline", "baseline / ours", box=None)

    def row(label: str, own: float, other: float) -> None:
        table.add_row(escape(label), f"{own:.1f}", f"{other:.1f}", f"{other / own:.2f}")

    row("first token, against stock", ours["first_token_ms"], stock["first_token_ms"])
    for kind, own in ours["by_kind"].items():
        row(f"  {kind}", own, stock["by_kind"][kind])
    row("  the first question", ours["first_question_ms"], stock["first_question_ms"])
    if literal := figures.get("literal"):
        label = f"first token, against literal on {literal['frames']} frames"
        row(label, ours["first_token_ms"], literal["first_token_ms"])
    row("each further token, against stock", ours["token_ms"], stock["token_ms"])
    row(
        "ingest, against encoding every frame",
        ours["ingest_ms_per_frame"],
        stock["ingest_ms_per_frame"],
    )
    if history := ours.get("history"):
        row(
            f"first token: a minute, against {history['hours']:g} h",
            history["minute_ms"],
            history["long_ms"],
        )
    table.add_row("peak memory, GB", f"{ours['peak_memory_gb']:.2f}")
    return table
