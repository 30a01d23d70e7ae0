"""Turns a `.questions` file into labelled records, checking evidence against the scenes.

`[category]` starts a section. A line is `time | evidence | question | answer`.

Evidence is a space-separated list, in which NAME is a place or a stamp:

    40-47       these seconds
    NAME        every sighting up to the question; NAME:first and NAME:last pick one
    NAME<30     the sightings in the last 30 seconds; NAME<0 is the newest frame
    NAME!30     seen earlier but not in the last 30 seconds, which are the evidence
    -NAME       not seen up to the question; no evidence

The answer is one of:

    right / wrong / wrong                   choices, shuffled on output
    = answer, synonym ! rejected, words     free text
    @                                       a time within the visit that holds the evidence
"""

import random
import re
from pathlib import Path

from scenes import Span, Visit, content_lines, parse_span, sightings

Record = dict[str, object]


def _evidence(term: str, time: int, visits: list[Visit]) -> list[Span]:
    if re.fullmatch(r"\d+-\d+", term):
        span = parse_span(term)
        if span[1] > time:
            raise ValueError(f"{term} ends after the question")
        return [span]
    if term.startswith("-"):
        if sightings(visits, term[1:], 0, time):
            raise ValueError(f"{term[1:]} has been seen")
        return []
    if "!" in term:
        name, seconds = term.split("!")
        start = time - int(seconds)
        if sightings(visits, name, start, time) or not sightings(visits, name, 0, start):
            raise ValueError(f"{name} must be seen before the window and not in it")
        return [(start, time)]
    term, _, seconds = term.partition("<")
    name, _, which = term.partition(":")
    spans = sightings(visits, name, time - int(seconds) if seconds else 0, time)
    if not spans:
        raise ValueError(f"{name} has not been seen")
    return {"": spans, "first": spans[:1], "last": spans[-1:]}[which]


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _free_text(spec: str) -> Record:
    accepted, _, rejected = spec.partition("!")
    answer, *accept = _words(accepted)
    # "No" also occurs in replies such as "Yes, it is no longer there".
    reject = ["yes"] if answer == "no" else _words(rejected)
    fields: Record = {"answer": answer, "accept": accept, "reject": reject}
    return {key: value for key, value in fields.items() if value}


def _answer(spec: str, evidence: list[Span], visits: list[Visit], seed: str) -> Record:
    if spec == "@":
        ((seen, _),) = evidence
        return {"sighting": next(v.span for v in visits if v.span[0] <= seen <= v.span[1])}
    if spec.startswith("="):
        return _free_text(spec[1:])
    choices = spec.split(" / ")
    if not 2 <= len(set(choices)) == len(choices) <= 4:
        raise ValueError("a question takes 2 to 4 distinct choices")
    return {"choices": random.Random(seed).sample(choices, len(choices)), "answer": choices[0]}


def load_questions(path: Path, visits: list[Visit]) -> list[Record]:
    """Return the file's questions in order of time."""
    timed: list[tuple[int, Record]] = []
    category, number = "", 0
    for line in content_lines(path):
        if line.startswith("["):
            category, number = line.strip("[]"), 0
            continue
        number += 1
        name = f"{path.stem}-{category}-{number:02}"
        try:
            seconds, terms, question, spec = (field.strip() for field in line.split("|"))
            time = int(seconds)
            if not 0 <= time <= visits[-1].span[1]:
                raise ValueError("the time is outside the recording")
            evidence = sorted(s for term in terms.split() for s in _evidence(term, time, visits))
            answer = _answer(spec, evidence, visits, name)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
        record: Record = {"id": name, "time": time, "category": category, "question": question}
        timed.append((time, {**record, **answer, "evidence": evidence}))
    return [record for _, record in sorted(timed, key=lambda pair: pair[0])]
