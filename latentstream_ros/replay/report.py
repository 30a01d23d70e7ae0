"""One self-contained page that sets the policies side by side."""

from collections.abc import Mapping
from pathlib import Path

import jinja2

from latentstream_ros.query.plan_summary import in_brief
from latentstream_ros.replay.plans import plan_from_json
from latentstream_ros.replay.runs import Run


def write_report(path: Path, runs: Mapping[str, Run]) -> None:
    shown = [
        key
        for key in next(iter(runs.values())).exhibits
        if all(key in run.exhibits and key in run.results for run in runs.values())
    ]
    # A picture that many answers show is embedded once, as a CSS class.
    pictures = dict.fromkeys(
        jpeg for run in runs.values() for key in shown for jpeg in run.exhibits[key]["pictures"]
    )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["in_brief"] = lambda fields: in_brief(plan_from_json(fields))
    page = environment.get_template("report.html.jinja").render(
        runs=runs,
        summaries={name: run.summary() for name, run in runs.items()},
        shown=shown,
        pictures={jpeg: number for number, jpeg in enumerate(pictures)},
    )
    path.write_text(page, "utf-8")
