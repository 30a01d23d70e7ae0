"""What a question asks, as a value. The reader makes one from text, or a caller sends its own."""

import math
from dataclasses import dataclass

from latentstream_ros.errors import InputError

MOST_THINGS = 8
MOST_CHARACTERS = 2000
EARLIER = "it"
"""As a thing, this stands for whatever the answer that the request `follows` was about."""

OPERATIONS = {
    "exists": 1,
    "verify": 0,
    "describe": 0,
    "read": 0,
    "locate": 1,
    "distance": 1,
    "direction": 1,
    "when": 1,
    "duration": 1,
    "count": 1,
    "order": 0,
    "neighbour": 1,
    "summarise": 0,
    "compare": 0,
    "revisit": 0,
    "name": 0,
    "unsupported": 0,
}
"""Each operation, with the fewest things that it needs. docs/questions.md describes them."""

_VALUES = {
    "op": tuple(OPERATIONS),
    "scope": ("", "now", "past"),
    "which": ("", "first", "second", "last", "best", "nearest"),
    "change": ("", "added", "gone", "moved"),
    "baseline": ("", "visit", "stay", "just"),
}


@dataclass(frozen=True)
class Plan:
    """The same fields as `msg/Plan`. Zero or empty means unset."""

    op: str
    things: tuple[str, ...] = ()
    """Phrases such as "a red mug". One in double quotes is writing to look for."""
    every: bool = False
    """Whether it takes all of the things, and not just any one."""
    excluded: tuple[str, ...] = ()
    """Things that do not count."""
    without: str = ""
    """What the thing must not have: "a helmet"."""
    place: str = ""
    """Where it must be. For `name`, the name to give to the place."""
    scope: str = ""
    """`now` or `past`. Unset, the present view is tried first, and then the memory."""
    since_ago: float = 0.0
    until_ago: float = 0.0
    """The window's ends, in seconds before the question."""
    opening: float = 0.0
    """Only that many seconds from the start of the memory count."""
    which: str = ""
    """The sighting that is meant. For `order` and `neighbour`, `first` is earlier."""
    polar: bool = False
    """Whether it asks for a yes or a no. `exists` and `verify` always do."""
    negated: bool = False
    """Swaps yes and no."""
    lacking: bool = False
    """Looks for the times when it was not so. With `negated`, that makes "always"."""
    occasions: bool = False
    """`count` counts the times that the thing came into view, and not distinct things."""
    at_least: int = 0
    at_most: int = -1
    """With either, `count` says whether the number is in that range. Here -1 is unset."""
    change: str = ""
    baseline: str = ""
    """For `compare`: the last `visit`, the start of this `stay`, or `just` a moment ago."""
    text: str = ""
    """The question to put to the VLM. For `read`, the words that the writing should hold."""

    @property
    def is_yes_or_no(self) -> bool:
        return self.polar or self.op in ("exists", "verify") or self.has_range

    @property
    def has_range(self) -> bool:
        return self.at_least > 0 or self.at_most >= 0

    def allows(self, count: int) -> bool:
        return count >= self.at_least and (self.at_most < 0 or count <= self.at_most)

    def check(self) -> None:
        for field, values in _VALUES.items():
            if (value := getattr(self, field)) not in values:
                allowed = ", ".join(filter(None, values))
                raise InputError(f"a plan's {field} must be one of {allowed}, not {value!r}")
        self._check_phrases()
        for field in ("since_ago", "until_ago", "opening"):
            if not 0 <= (seconds := getattr(self, field)) < math.inf:
                raise InputError(f"a plan's {field} must be 0 or more seconds, not {seconds:g}")
        if 0 < self.since_ago < self.until_ago:
            raise InputError("a plan's window ends before it begins: until_ago exceeds since_ago")
        if self.at_least < 0 or self.at_most < -1 or 0 <= self.at_most < self.at_least:
            raise InputError(f"no count is from {self.at_least} to {self.at_most}")

    def _check_phrases(self) -> None:
        phrases = (*self.things, *self.excluded)
        if len(self.things) < OPERATIONS[self.op]:
            raise InputError(f"a plan to {self.op!r} needs a thing")
        if self.op in ("verify", "describe") and not self.text.strip():
            raise InputError(f"a plan to {self.op!r} needs the question as its text")
        if len(phrases) > MOST_THINGS:
            raise InputError(f"a plan can name {MOST_THINGS} things, not {len(phrases)}")
        if not all(phrase.strip() for phrase in phrases):
            raise InputError("one of the plan's things is empty")
        if max(map(len, (*phrases, self.without, self.place, self.text))) > MOST_CHARACTERS:
            raise InputError(f"a plan's phrases and text can have {MOST_CHARACTERS} characters")
