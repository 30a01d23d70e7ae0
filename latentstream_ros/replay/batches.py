"""Matching questions to the recordings that they are about."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from latentstream_ros.errors import InputError
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.recording import Recording, check_time, open_recording

Batch = tuple[Recording, list[Question]]


def plan(source: Path, questions: Sequence[Question], topics: Sequence[str] = ()) -> list[Batch]:
    """Opens each recording, and checks its questions, before any model is loaded."""
    by_recording = defaultdict(list)
    for question in questions:
        whole = question.recording in ("", source.name, str(source))
        folder = source if source.is_dir() else source.parent
        by_recording[source if whole else folder / question.recording].append(question)
    batches = []
    for path, asked in by_recording.items():
        recording = open_recording(path, topics)
        for question in asked:
            try:
                check_time(recording, question.time)
            except InputError as error:
                raise InputError(f"question {question.id}: {error}") from error
        batches.append(
            (recording, sorted(asked, key=lambda q: math.inf if q.time is None else q.time))
        )
    return batches
