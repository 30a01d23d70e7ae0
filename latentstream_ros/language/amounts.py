"""How many of a thing a yes-or-no question asks for, or how many times."""

import math
import re
from dataclasses import dataclass

from latentstream_ros.language.durations import find_count, find_duration

_BOUNDS = {
    "no more than": (-math.inf, 0),
    "not more than": (-math.inf, 0),
    "more than": (1, math.inf),
    "at least": (0, math.inf),
    "fewer than": (-math.inf, -1),
    "less than": (-math.inf, -1),
    "at most": (-math.inf, 0),
    "exactly": (0, 0),
    "only": (0, 0),
    "just": (0, 0),
    "": (0, math.inf),
}
"""The least and the most that each allows, beside the number that follows it."""
_AMOUNT = re.compile(
    rf"\b(?:(?P<bound>{'|'.join(filter(None, _BOUNDS))}) )?(?P<number>\w+)"
    r"(?:(?P<times> times\b|(?<=once)|(?<=twice))|(?= (?P<next>\w+)))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Amount:
    least: float
    most: float
    of_times: bool = False
    rest: str = ""
    """The question without it."""

    def allows(self, count: int) -> bool:
        return self.least <= count <= self.most


def find_amount(question: str) -> Amount | None:
    """A bare number counts only before "times": "two dogs" is a thing to look for as it is."""
    for found in _AMOUNT.finditer(question):
        number, of_times = find_count(found["number"]), found["times"] is not None
        if number is None or not (found["bound"] or (of_times and number > 1)):
            continue
        if of_times or find_duration(f"{found['number']} {found['next']}") is None:
            least, most = _BOUNDS[(found["bound"] or "").lower()]
            rest = question[: found.start()] + "any" * (not of_times) + question[found.end() :]
            return Amount(number + least, number + most, of_times, rest)
    return None
