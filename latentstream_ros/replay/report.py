"""One self-contained page that sets the policies side by side."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from latentstream_ros.replay.evaluation import Run
from latentstream_ros.replay.questions import Question


def write_report(path: Path, runs: Mapping[str, Run], questions: Sequence[Question]) -> None:
    # A picture that many answers show is embedded once, as a CSS class.
    pictures = dict.fromkeys(
        jpeg for run in runs.values() for each in run.exhibits.values() for jpeg in each.pictures
    )
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("latentstream_ros.replay", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    page = environment.get_template("report.html.jinja").render(
        runs=runs,
        summaries={name: run.summary() for name, run in runs.items()},
        questions=[
            question
            for question in questions
            if all(question.id in r.results for r in runs.values())
        ],
        pictures={jpeg: number for number, jpeg in enumerate(pictures)},
    )
    path.write_text(page, "utf-8")
