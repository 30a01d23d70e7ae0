"""StreamingBench: its real-time, omni-source, contextual and sequential questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.messages import MAX_QUESTION, Request
from latentstream_ros.replay.formats.common import by_letter, pooled, pooled_by, unlettered
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.scoring import Result

_SHOWN_OPTIONS = 4


def read(entries: Any, path: Path) -> list[Question]:
    """Proactive questions have no options, and a protocol of their own; they are left out."""
    questions: list[Question] = []
    for entry in entries:
        sequential = isinstance(entry, list)
        earlier: list[str] = []
        for part in entry if sequential else [entry]:
            for item in (item for item in part["questions"] if "options" in item):
                choices = unlettered(item["options"])[:_SHOWN_OPTIONS]
                answer = by_letter(choices, item["answer"])
                while earlier and len("\n".join([*earlier, item["question"]])) > MAX_QUESTION:
                    earlier.pop(0)
                questions.append(
                    Question(
                        f"{path.stem}_{len(questions)}",
                        Request("\n".join([*earlier, item["question"]]), choices),
                        _seconds(item["time_stamp"]),
                        part["video_path"],
                        answer,
                        item["task_type"],
                        tags={"file": path.stem},
                    )
                )
                if sequential:
                    earlier.append(
                        f"Asked at {item['time_stamp']}: {item['question']} Answer: {answer}"
                    )
    return questions


def _seconds(stamp: str) -> float:
    """Base 60 from the right, as the official code reads even the irregular ones."""
    return sum(int(part) * 60**place for place, part in enumerate(reversed(stamp.split(":"))))


def average(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "overall": pooled(results),
        "files": pooled_by(results, "file"),
        "tasks": pooled_by(results),
    }
