"""Expands the worked examples into labelled sentences."""

import itertools
import random
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import yaml
from open_clip import IMAGENET_CLASSNAMES

_REPEATS = 6
_FEW = 100
"""A language with fewer examples than this has each repeated more, or English would drown it."""
_TIMED = 0.4
_DECORATED = 0.15
_VARIED = 0.3
_INVENTED = 0.6
_MARK = "\0"
_NAMES = [name for name in IMAGENET_CLASSNAMES if not re.search(r" or |[/(]", name)]


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[str]
    subjects: tuple[tuple[int, int], ...] = ()
    """Where each subject starts and ends in `text`."""


def normalise(text: str) -> str:
    """Lower case, with punctuation turned into spaces, as SigLIP saw its captions."""
    text = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", text).lower())
    kept = (" " if unicodedata.category(char)[0] in "PS" else char for char in text)
    return " ".join("".join(kept).split())


def sources() -> list[str]:
    folder = files(__package__) / "examples"
    return [item.read_text("utf-8") for item in sorted(folder.iterdir(), key=lambda p: p.name)]


def questions() -> Iterator[Example]:
    rng = random.Random(0)
    for language in map(yaml.safe_load, sources()):
        few = len(_split("|".join(language["questions"].values()))) < _FEW
        for labels, line in language["questions"].items():
            for template in _split(line):
                for _ in range(_REPEATS * (2 if few else 1)):
                    yield _fill(template, set(labels.split()), language, rng)


def replies() -> Iterator[Example]:
    """Choices, labelled by what they mean. Things are `other`."""
    rng = random.Random(0)
    for language in map(yaml.safe_load, sources()):
        for label, line in (*language["replies"].items(), *language["times"].items()):
            for text in _split(line):
                for length in rng.sample(_lengths(language), 3) if "#" in text else [""]:
                    yield Example(normalise(text.replace("#", length)), frozenset([label]))
        for line in language["fills"].values():
            yield from (Example(normalise(text), frozenset(["other"])) for text in _split(line))


def _split(line: str) -> list[str]:
    return [item.strip() for item in line.split("|") if item.strip()]


def _lengths(language: dict[str, Any]) -> list[str]:
    return _split(language.get("lengths", "#"))


def _fill(template: str, labels: set[str], language: dict[str, Any], rng: random.Random) -> Example:
    if "{T}" in template or ("{t}" in template and rng.random() < _TIMED):
        times = language["times"]
        sense = rng.choices(list(times), [len(_split(line)) for line in times.values()])[0]
        phrase = rng.choice(_split(times[sense])).replace("#", rng.choice(_lengths(language)))
        labels = labels | {sense}
        if "openers" in language and rng.random() < 0.25:
            template, phrase = f"{phrase}, {template}", ""
        template = re.sub(r"\{[tT]\}", phrase, template)
    template = template.replace("{t}", "")
    if {"change", "polar"} <= labels and "{the}" in template:
        labels = labels | {"named"}
    template = re.sub("%", lambda _: rng.choice(_split(language["states"])), template)
    for word, others in language.get("synonyms", {}).items():
        if rng.random() < _VARIED:
            template = re.sub(rf"\b{word}\b", rng.choice(_split(others)), template)
    for kind in sorted(labels & language.get("asides", {}).keys()):
        if rng.random() < _VARIED:
            aside = rng.choice(_split(language["asides"][kind]))
            template = rng.choice((f"{aside}, {template}", f"{template} {aside}"))
    if "openers" in language and rng.random() < _DECORATED:
        template = f"{rng.choice(_split(language['openers']))} {template}"
    if "closers" in language and rng.random() < _DECORATED:
        closer = rng.choice(_split(language["closers"]))
        if "polar" in labels or "or no" not in closer:
            template = f"{template} {closer}"
    marked = re.sub(
        r"\{(\w+)\}", lambda slot: _MARK + _subject(slot[1], language, rng) + _MARK, template
    )
    pieces = normalise(marked).split(_MARK)
    edges = list(itertools.accumulate(map(len, pieces)))
    subjects = tuple(zip(edges[:-1:2], edges[1::2], strict=True))
    return Example("".join(pieces), frozenset(labels), subjects)


def _subject(slot: str, language: dict[str, Any], rng: random.Random) -> str:
    shapes = language.get("shapes", {}).get(slot)
    if not shapes or rng.random() > _INVENTED:
        return rng.choice(_split(language["fills"][slot]))
    words = {"*": _NAMES, "~": _split(language.get("adjectives", ""))}
    return re.sub("[*~]", lambda blank: rng.choice(words[blank[0]]), rng.choice(_split(shapes)))
