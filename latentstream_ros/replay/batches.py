"""Matching questions to the recordings that they are about."""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.recording import Recording, check_time, open_recording


@dataclass(frozen=True)
class Batch:
    """One recording's questions, in order of time. Without the recording, `fault` says why."""

    questions: list[Question]
    recording: Recording | None
    fault: str = ""


def plan(
    source: Path,
    questions: Sequence[Question],
    topics: Sequence[str] = (),
    *,
    shard: tuple[int, int] = (1, 1),
    cap_times: bool = False,
) -> list[Batch]:
    """Opens each recording, and checks its questions, before any model is loaded.

    With `cap_times`, a question after the end of its recording is asked at the end.
    """
    if not source.exists():
        raise InputError(f"there is no recording {source}")
    by_name = defaultdict(list)
    for question in questions:
        by_name[
            question.recording if question.recording not in (source.name, str(source)) else ""
        ].append(question)
    batches = []
    for name in sorted(by_name)[shard[0] - 1 :: shard[1]]:
        asked = sorted(
            by_name[name], key=lambda question: math.inf if question.time is None else question.time
        )
        try:
            recording = open_recording(_locate(source, name), topics)
        except InputError as error:
            if not name:
                raise
            batches.append(Batch(asked, None, str(error)))
            continue
        batches.append(
            Batch([_timed(question, recording, cap_times) for question in asked], recording)
        )
    if batches and shard[1] == 1 and not any(batch.recording for batch in batches):
        raise InputError(f"none of the {len(batches)} recordings can be read: {batches[0].fault}")
    return batches


def _timed(question: Question, recording: Recording, cap: bool) -> Question:
    if cap and question.time is not None and question.time * SECOND > recording.duration:
        return replace(question, time=None)
    try:
        check_time(recording, question.time)
    except InputError as error:
        raise InputError(f"question {question.id}: {error}") from error
    return question


def _locate(source: Path, name: str) -> Path:
    """By its path or, as data sets are unpacked in many ways, by a file name that is unique."""
    if not name:
        return source
    folder = source if source.is_dir() else source.parent
    if (path := folder / name).exists() or not source.is_dir():
        return path
    namesakes = _files(folder).get(path.name, [])
    # Where the named folder exists, a namesake in another folder is another video.
    elsewhere = path.parent != folder and path.parent.is_dir()
    return namesakes[0] if len(namesakes) == 1 and not elsewhere else path


@functools.lru_cache(1)
def _files(folder: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in folder.rglob("*"):
        found[path.name].append(path)
    return found
