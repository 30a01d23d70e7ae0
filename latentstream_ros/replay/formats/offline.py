"""The benchmarks that ask at the end of the video."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.messages import Request
from latentstream_ros.replay.formats.common import by_letter, mean, pooled, pooled_by, unlettered
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.scoring import Result

_VIDEOMME_TAGS = ("duration", "domain", "sub_category")


def read_videomme(records: Any, _: Path) -> list[Question]:
    """Flat rows, or the results template with its questions nested under each video."""
    rows = (record | item for record in records for item in record.get("questions", [{}]))
    return [
        Question(
            row["question_id"],
            Request(row["question"], choices := unlettered(row["options"])),
            recording=f"{row.get('videoID') or row['video_id']}.mp4",
            answer=by_letter(choices, row["answer"]),
            category=row["task_type"],
            tags={tag: row[tag] for tag in _VIDEOMME_TAGS},
        )
        for row in rows
    ]


def average_videomme(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "overall": pooled(results),
        **{tag: pooled_by(results, tag) for tag in (*_VIDEOMME_TAGS, "task_type")},
    }


def read_mlvu(records: Any, path: Path) -> list[Question]:
    """Its two free-text tasks need a judge model, and are no part of M-Avg; they are left out."""
    return [
        Question(
            f"{path.stem}_{at}",
            Request(record["question"], tuple(map(str, record["candidates"]))),
            recording=f"{path.stem}/{record['video']}",
            answer=str(record["answer"]),
            category=record["question_type"],
        )
        for at, record in enumerate(records)
        if "candidates" in record
    ]


def average_mlvu(results: Sequence[Result]) -> dict[str, Any]:
    tasks = pooled_by(results)
    return {"m_avg": mean(tasks.values()), "tasks": tasks}


def read_longvideobench(records: Any, _: Path) -> list[Question]:
    return [
        Question(
            record["id"],
            Request(record["question"], choices := tuple(map(str, record["candidates"]))),
            recording=record["video_path"],
            answer=choices[record["correct_choice"]] if "correct_choice" in record else None,
            category=record["question_category"],
            tags={"duration_group": str(record["duration_group"])},
        )
        for record in records
    ]


def average_longvideobench(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "overall": pooled(results),
        "durations": pooled_by(results, "duration_group"),
        "tasks": pooled_by(results),
    }


def read_egoschema(records: Any, path: Path) -> list[Question]:
    """The public answers, which cover a subset, are taken from the file beside it."""
    public = path.with_name("subset_answers.json")
    if path == public:
        return []
    answers = json.loads(public.read_bytes()) if public.exists() else {}
    return [
        Question(
            uid := record["q_uid"],
            Request(
                record["question"], choices := tuple(record[f"option {at}"] for at in range(5))
            ),
            recording=f"{uid}.mp4",
            answer=choices[answers[uid]] if uid in answers else None,
        )
        for record in records
    ]


def average_egoschema(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "subset": pooled(results),
        "submission": {each["id"]: each["choice"] for each in results},
    }
