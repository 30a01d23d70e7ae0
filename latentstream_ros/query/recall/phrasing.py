"""Times in words, and how well a number or a time fits each of the choices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.language.durations import find_count, find_duration
from latentstream_ros.memory.index import Floats

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


@dataclass(frozen=True)
class Choice:
    text: str
    meaning: str
    """One of the labels of the reader's head `choice`."""
    index: int
    """Its place among the request's choices."""


def ago(now: int, time: int) -> str:
    seconds = (now - time) / SECOND
    return "just now" if seconds < 2 else f"{length(seconds)} ago"


def length(seconds: float) -> str:
    name, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("second", 1))
    return counted(max(1, round(seconds / size)), name)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def fit_to_count(choices: Sequence[Choice], count: int) -> Floats | None:
    """Log-odds of choices such as "twice". None if none of them is a number."""
    stated = (0 if each.meaning == "no" else find_count(each.text) for each in choices)
    misfits = np.array([math.inf if each is None else abs(each - count) for each in stated])
    return -3.0 * misfits if misfits.min() < math.inf else None


def fit_to_seconds(choices: Sequence[Choice], seconds: float) -> Floats | None:
    """Log-odds of choices such as "about a minute ago". None if none of them is a time."""
    misfits = np.array([_misfit(choice, seconds) for choice in choices])
    return -5 * misfits if misfits.min() < math.inf else None


def _misfit(choice: Choice, seconds: float) -> float:
    stated = 0.0 if choice.meaning == "now" else find_duration(choice.text)
    if stated is None:
        return math.inf
    ratio = math.log((seconds + 2) / (stated + 2))
    if choice.meaning not in ("within", "older"):
        return abs(ratio)
    holds = ratio <= 0 if choice.meaning == "within" else ratio >= 0
    # Of two bounds that both hold, the tighter one is meant.
    return abs(ratio) / 100 if holds else abs(ratio) + 1
