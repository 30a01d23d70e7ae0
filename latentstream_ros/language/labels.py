"""What the tagger says of a sentence. scripts/reader/README.md gives the meaning of each label."""

import re
from typing import NamedTuple

from latentstream_ros.plan import OPERATIONS

FLAGS = ("yn", "not", "lacking", "every", "lead", "times")
HEADS = {
    "op": tuple(OPERATIONS),
    "scope": ("now", "past", "any"),
    "which": ("", "first", "second", "last", "best", "nearest"),
    "subject": ("", "person", "occupants", "it", "need"),
    "sense": ("within", "ago", "older", "opening", "calendar", "recent"),
    "bound": ("more", "least", "fewer", "most", "exactly"),
    "change": ("", "added", "gone", "moved"),
    "baseline": ("", "visit", "stay", "just"),
    **{flag: ("", flag) for flag in FLAGS},
    "choice": (
        *("other", "yes", "no", "before", "after", "added", "gone", "moved"),
        *("now", "within", "ago", "older"),
    ),
}
"""Each head picks one of its labels. `choice` is for an option of a multiple-choice question."""

SPANS = {
    "": "thing",
    "t": "time",
    "x": "excluded",
    "w": "without",
    "p": "place",
    "n": "number",
    "q": "quality",
    "s": "words",
    "d": "dropped",
}
"""The kinds of span, by their marks in the examples."""
TAGS = ["outside", *(f"{part} {kind}" for kind in SPANS.values() for part in ("begins", "inside"))]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|\S")


class Span(NamedTuple):
    kind: str
    start: int
    end: int


def words_of(text: str) -> list[tuple[int, int]]:
    """Where each word or mark starts and ends. In a script without spaces, each character."""
    return [word.span() for word in _WORD.finditer(text)]
