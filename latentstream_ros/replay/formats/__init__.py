"""The public benchmarks: for each, a reader into our question type, and its official averaging."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from latentstream_ros.errors import InputError
from latentstream_ros.replay.formats import offline, ovo, streamingbench
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.scoring import Result


class Format(NamedTuple):
    read: Callable[[Any, Path], list[Question]]
    """From one annotation file's JSON, and its path."""
    average: Callable[[Sequence[Result]], dict[str, Any]]


FORMATS = {
    "ovo": Format(ovo.read, ovo.average),
    "streamingbench": Format(streamingbench.read, streamingbench.average),
    "videomme": Format(offline.read_videomme, offline.average_videomme),
    "mlvu": Format(offline.read_mlvu, offline.average_mlvu),
    "longvideobench": Format(offline.read_longvideobench, offline.average_longvideobench),
    "egoschema": Format(offline.read_egoschema, offline.average_egoschema),
}


def read_annotations(name: str, source: Path) -> list[Question]:
    """From a JSON file, or from every one in a folder."""
    questions = []
    for path in sorted(source.glob("*.json")) if source.is_dir() else [source]:
        try:
            questions += FORMATS[name].read(json.loads(path.read_bytes()), path)
        except KeyError as error:
            raise InputError(
                f"{path} is not in the format {name}: a record lacks {error}"
            ) from error
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            raise InputError(f"{path} is not in the format {name}: {error}") from error
    if not questions:
        raise InputError(f"{source} holds no questions that can be scored as {name}")
    if len({question.id for question in questions}) < len(questions):
        raise InputError(f"{source} holds the same question id twice")
    return questions
