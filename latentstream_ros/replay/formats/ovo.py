"""OVO-Bench."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.messages import Request
from latentstream_ros.replay.formats.common import mean, pooled_by
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.scoring import Result

_GROUPS = {
    "real_time": ("OCR", "ACR", "ATR", "STU", "FPD", "OJR"),
    "backward": ("EPM", "ASI", "HLD"),
    "forward": ("REC", "SSR", "CRR"),
}


def read(records: Any, _: Path) -> list[Question]:
    return [
        Question(
            f"{record['id']}{suffix}",
            request,
            math.ceil(time),
            record["video"],
            answer,
            record["task"],
            by_digits=record["task"] == "REC",
        )
        for record in records
        for suffix, time, request, answer in _probes(record)
    ]


def _probes(record: Any) -> Iterator[tuple[str, float, Request, str]]:
    if record["task"] not in _GROUPS["forward"]:
        # Its `answer` often differs from the option that `gt` names, which is what is scored.
        choices = tuple(map(str, record["options"]))
        yield "", record["realtime"], Request(record["question"], choices), choices[record["gt"]]
        return
    for at, probe in enumerate(record["test_info"]):
        if record["task"] == "REC":
            text = f"How many times did they do this: {record['activity']}? Reply in digits."
            yield f"_{at}", probe["realtime"], Request(text), str(probe["count"])
            continue
        if record["task"] == "SSR":
            text = f"Is the person doing this step now: {probe['step']}?"
        else:
            text = f"Do the latest frames show enough to answer this: {record['question']}"
        yield (
            f"_{at}",
            probe["realtime"],
            Request(text, ("Yes", "No")),
            "Yes" if probe["type"] else "No",
        )


def average(results: Sequence[Result]) -> dict[str, Any]:
    """The LatentStream paper averages two groups, and the WRWS paper all three."""
    tasks = pooled_by(results)
    figures: dict[str, Any] = {"tasks": tasks}
    for name, left_out in (("with_hld", ""), ("without_hld", "HLD")):
        groups = {
            group: mean(tasks.get(task) for task in members if task != left_out)
            for group, members in _GROUPS.items()
        }
        scores = list(groups.values())
        figures[name] = {
            **groups,
            "two_groups": None if None in scores[:2] else mean(scores[:2]),
            "three_groups": None if None in scores else mean(scores),
        }
    return figures
