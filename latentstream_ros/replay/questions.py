"""Question files: JSON Lines, or CSV as a spreadsheet saves it."""

import csv
import difflib
import io
import json
import re
import string
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from latentstream_ros.errors import InputError
from latentstream_ros.messages import Request
from latentstream_ros.replay.plans import plain_text, plan_from_json

Span = tuple[float, float]

_FIELDS = (
    *("question", "plan", "id", "recording", "time", "choices", "answer"),
    *("category", "evidence", "accept", "reject", "sighting", "camera"),
)
_CHOICE_COLUMN = re.compile(r"(choice|option)(?!s$)[ _-]?\w{1,2}|[a-z]")
_HEADER = r"""(?im)(?:^|([,;\t]))[ "]*{}[ "\xa0]*(?:([,;\t])|$)"""
_TIME = re.compile(
    r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d+|,\d{1,2})?(?:e[+-]?0?\d)?|\.\d+) ?(?:s|sec|seconds)?"
)


@dataclass(frozen=True)
class Question:
    """Times are seconds from the recording's start. Only the scorer reads from `answer` on."""

    id: str
    request: Request
    time: float | None = None
    recording: str = ""
    answer: str | None = None
    category: str = "all"
    evidence: tuple[Span, ...] = ()
    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    sighting: Span | None = None
    by_digits: bool = False
    """Whether it is right only if the reply's digits, run together, are `answer`."""
    tags: Mapping[str, str] = field(default_factory=dict)


def read_questions(path: Path) -> list[Question]:
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from error
    is_json = text.lstrip().startswith(("{", "[")) or "json" in path.suffix.lower()
    questions: dict[str, Question] = {}
    line = 1
    try:
        for line, fields in _json_rows(text) if is_json else _csv_rows(text):  # noqa: B007
            question = _question(fields, f"q{len(questions) + 1}")
            if questions.setdefault(question.id, question) is not question:
                raise InputError(f"the id {question.id!r} is used twice")
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from error
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from error
    if not questions:
        raise InputError(f"{path} holds no questions")
    return list(questions.values())


def parse_time(given: object) -> float:
    """Seconds, from `75`, `75.5`, `1:15` or `0:01:15`."""
    if isinstance(given, int | float) and not isinstance(given, bool) and 0 <= given < 1e10:
        return float(given)
    match = _TIME.fullmatch(unicodedata.normalize("NFKC", str(given)).strip().lower())
    if not match:
        raise InputError(f"the time {given!r} is neither seconds (75) nor minutes:seconds (1:15)")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


def _json_rows(text: str) -> Iterator[tuple[int, Any]]:
    """Objects one after another, on a line each or not, or in one array."""
    decoder, between = json.JSONDecoder(), re.compile(r"(?:[\s,\[\]\ufeff]|(?:#|//).*)*")
    at, line = 0, 1
    while (start := between.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        fields, at = decoder.raw_decode(text, start)
        yield line, fields
        line += text.count("\n", start, at)


def _csv_rows(text: str) -> Iterator[tuple[int, Any]]:
    header = re.search(_HEADER.format("question"), text) or re.search(_HEADER.format("plan"), text)
    if not header:
        raise InputError("no header row has a column named question or plan")
    start = text.rfind("\n", 0, header.start() + 1) + 1
    # With a single column, commas belong to the questions.
    delimiter = header[1] or header[2] or "\t"
    rows = csv.reader(
        io.StringIO(text[start:]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    above = text.count("\n", 0, start)
    try:
        names = [name.strip().lower() for name in next(rows)]
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                raise csv.Error("the row has more cells than the header; quote text with commas")
            time = dict(zip(names, cells, strict=False)).get("time", "")
            if delimiter == ";" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", time):
                raise csv.Error(
                    f"in {time!r}, is the point for decimals or thousands? Use a comma or neither"
                )
            if any(cells) and [cell.lower() for cell in cells] != names:
                yield above + rows.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        yield above + rows.line_num, InputError(error)


def _question(given: object, default_id: str) -> Question:
    if isinstance(given, InputError):
        raise given
    if not isinstance(given, Mapping):
        raise InputError("expected an object with a question")
    fields = {key.strip().lower(): value for key, value in given.items() if value not in (None, "")}
    lettered = [_text(value) for key, value in fields.items() if _CHOICE_COLUMN.fullmatch(key)]
    if "options" in fields:
        fields.setdefault("choices", fields["options"])
    for key in fields.keys() - _FIELDS:
        meant = difflib.get_close_matches(re.sub(r"[ _(]+(s|sec\w*)\)?$", "", key), _FIELDS, 1, 0.8)
        if meant and meant[0] not in fields and not _CHOICE_COLUMN.fullmatch(key):
            raise InputError(f"there is no field {key!r}; did you mean {meant[0]}?")
    choices = _texts(fields.get("choices", lettered))
    request = Request(
        _text(fields.get("question", "")),
        choices,
        camera=_text(fields.get("camera", "")),
        plan=plan_from_json(fields["plan"]) if "plan" in fields else None,
    )
    request.check()
    return Question(
        id=_text(fields.get("id", default_id)),
        request=request,
        time=parse_time(fields["time"]) if "time" in fields else None,
        recording=_text(fields.get("recording", "")),
        answer=_answer(fields["answer"], choices) if "answer" in fields else None,
        category=_text(fields.get("category", "all")).lower(),
        evidence=_spans(fields.get("evidence", [])),
        accept=_texts(fields.get("accept", [])),
        reject=_texts(fields.get("reject", [])),
        sighting=next(iter(_spans(fields.get("sighting", []))), None),
    )


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"expected text, not {json.dumps(value)[:60]}")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return plain_text(str(value))


def _listed(value: object) -> Sequence[Any]:
    """A list as JSON gives it, or as a cell holds it: in JSON, or with | or ; between items."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except json.JSONDecodeError as error:
            raise InputError(f"{value!r} is not a JSON list") from error
    if isinstance(value, str):
        return value.split("|" if "|" in value else ";")
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, _listed(value)))


def _spans(value: object) -> tuple[Span, ...]:
    items = [item.split("-") if isinstance(item, str) else item for item in _listed(value)]
    if items and not isinstance(items[0], list):
        items = [items]
    if not all(isinstance(item, list) and len(item) == 2 for item in items):
        raise InputError(f"{value!r} is not a list of [from, to] times")
    return tuple((parse_time(start), parse_time(end)) for start, end in items)


def _answer(given: object, choices: Sequence[str]) -> str:
    answer = _text(given)
    if not choices or answer in choices:
        return answer
    by_letter = dict(zip(string.ascii_lowercase, choices, strict=False))
    by_text = {choice.casefold(): choice for choice in choices}
    if found := by_text.get(answer.casefold()) or by_letter.get(answer.lower().strip("(). ")):
        return found
    raise InputError(f"the answer {answer!r} is neither one of the choices nor the letter of one")
