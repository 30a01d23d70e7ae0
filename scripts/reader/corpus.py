"""Reads the examples, and varies them as people and speech recognisers do."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from open_clip import IMAGENET_CLASSNAMES

from latentstream_ros.language.labels import HEADS, SPANS, Span

FOLDER = Path(__file__).parent
_MARKED = re.compile(r"\[(?:([a-z]):)?([^\[\]]+)\]")
_LABELS = {label for head, labels in HEADS.items() if head != "choice" for label in labels}
_NOUNS = [name.lower() for name in IMAGENET_CLASSNAMES if not re.search(r" or |[/(]", name)]
_OPENS_A_PHRASE = {
    **dict.fromkeys(("a", "an"), "a"),
    **dict.fromkeys(("the", "my", "our", "that", "your"), "the"),
    **dict.fromkeys(("any", "some"), "any"),
    **dict.fromkeys(("anyone", "anybody", "someone", "somebody"), "anyone"),
}
_SOUNDS_LIKE = {"where": "were", "there": "their", "to": "too", "you": "u", "are": "r", "of": "off"}
_WEIGHTS = {"within": 5, "ago": 2, "older": 1, "opening": 1, "calendar": 5}

Piece = tuple[str | None, str]
"""A kind of span, or None outside any, and its text."""


@dataclass(frozen=True)
class Example:
    language: str
    labels: frozenset[str]
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)

    @property
    def spans(self) -> Iterator[Span]:
        start = 0
        for kind, text in self.pieces:
            if kind:
                yield Span(kind, start, start + len(text))
            start += len(text)


def read_examples(path: Path) -> Iterator[Example]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        head, _, sentence = (part.strip() for part in line.partition("|"))
        labels, parts = frozenset(re.split("[ /]+", head)), _MARKED.split(sentence)
        if labels - _LABELS or labels.isdisjoint(HEADS["op"]) or "[" in "".join(parts[::3]):
            raise ValueError(f"{path}:{number} is not a valid example: {line}")
        pieces: list[Piece] = [(None, parts[0])]
        for mark, text, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            pieces += [(SPANS[mark or ""], text), (None, after)]
        yield Example(path.stem.partition("-")[0], labels, tuple(pieces))


def read_yaml(name: str) -> Any:
    return yaml.safe_load((FOLDER / name).read_bytes())


def split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split("|") if phrase.strip()]


class Corpus:
    def __init__(self, seed: int = 0) -> None:
        paths = sorted(FOLDER.glob("examples/*.txt"))
        self.examples = [example for path in paths for example in read_examples(path)]
        self._random = random.Random(seed)
        self._times, self._asides = read_yaml("times.yaml"), read_yaml("asides.yaml")
        self._alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for entry in read_yaml("needs.yaml"):
            for need in split(entry["needs"]):
                self._alike["en", "need", _grammar_of(need)].append(need)
        for example in self.examples:
            for kind, text in example.pieces:
                self._alike[_sort_of(example, kind, text)].append(text)

    def varied(self, example: Example) -> Example:
        """The same request, about other things, at another time, and less tidily put."""
        labels, pieces = set(example.labels), list(example.pieces)
        for at, (kind, text) in enumerate(pieces):
            if kind == "thing" and text in ("t", "T"):
                pieces[at] = (None, "")
                if text == "T" or self._chance(0.4):
                    sense, phrase = self._time(example.language)
                    pieces[at], labels = ("time", phrase), labels | {sense}
                elif pieces[at - 1][1].endswith(" "):
                    pieces[at - 1] = (None, pieces[at - 1][1][:-1])
            elif (sort := _sort_of(example, kind, text)) and self._chance(0.55):
                pieces[at] = (kind, self._another(sort))
        pieces = self._with_asides(example, pieces)
        if self._chance(0.3):
            pieces = [(kind, re.sub(r"[?!,'\u2019]|\.(?!\d)", "", text)) for kind, text in pieces]
        if example.language == "en" and self._chance(0.25):
            at = self._random.randrange(len(pieces))
            pieces[at] = (pieces[at][0], self._mistyped(pieces[at][1]))
        return Example(example.language, frozenset(labels), tuple(pieces))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _pick(self, phrases: str) -> str:
        return self._random.choice(split(phrases))

    def _time(self, language: str) -> tuple[str, str]:
        times = self._times[language]
        (sense,) = self._random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        return sense, self._pick(times[sense]).replace("#", self._pick(times["lengths"]))

    def _another(self, sort: tuple[str, ...]) -> str:
        phrase: str = self._random.choice(self._alike[sort])
        if sort[:2] == ("en", "thing") and sort[2] != "anyone" and self._chance(0.3):
            plural = "s" if phrase.endswith("s") else ""
            return f"{phrase.rpartition(' ')[0]} {self._random.choice(_NOUNS)}{plural}".strip()
        return phrase

    def _with_asides(self, example: Example, pieces: list[Piece]) -> list[Piece]:
        asides = self._asides[example.language]
        kind = None if example.labels.isdisjoint(("verify", "describe")) else "dropped"
        for key, probability in (("openers", 0.12), ("closers", 0.08), ("remarks", 0.08)):
            if key in asides and self._chance(probability):
                aside = (kind, self._pick(asides[key]))
                before = key == "openers" or (key == "remarks" and self._chance(0.6))
                pieces = [aside, (None, " "), *pieces] if before else [*pieces, (None, " "), aside]
        return pieces

    def _mistyped(self, text: str) -> str:
        words = text.split(" ")
        at = self._random.randrange(len(words))
        word, cut = words[at], self._random.randrange(1, max(2, len(words[at]) - 1))
        if word.lower() in _SOUNDS_LIKE:
            words[at] = _SOUNDS_LIKE[word.lower()]
        elif len(word) > 3 and word.isalpha():
            head, letter, following, tail = word[:cut], word[cut], word[cut + 1], word[cut + 2 :]
            slips = (following, following + letter, letter + letter + following)
            words[at] = head + self._random.choice(slips) + tail
        return " ".join(words)


def _grammar_of(need: str) -> str:
    if re.match(r"(?i)(?:i|my|it|we|the|this|there|our)\b", need):
        return "statement"
    return "phrase" if re.match(r"(?i)(?:some|any|an? )", need) else "verb"


def _sort_of(example: Example, kind: str | None, text: str) -> tuple[str, ...]:
    """Phrases of one sort can stand in for one another. Empty for one that has to stay."""
    first = text.lower().partition(" ")[0]
    if kind == "place":
        return (example.language, kind, _OPENS_A_PHRASE.get(first, ""))
    if kind not in ("thing", "excluded", "without") or text in ("t", "T") or '"' in text:
        return ()
    if "need" in example.labels and kind == "thing":
        return (example.language, "need", _grammar_of(text))
    if example.language != "en":
        return (example.language, "thing", "")
    if "name" in example.labels or (_OPENS_A_PHRASE.get(first) == "anyone" and " " in text):
        return ()
    number = "plural" if re.search(r"[^su]s$|people$", text) else "singular"
    return ("en", "thing", _OPENS_A_PHRASE.get(first, ""), number)
