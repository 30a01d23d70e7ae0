"""Putting a conclusion into the form that the question asked for."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from latentstream_ros.clock import SECOND
from latentstream_ros.language.durations import find_count, find_duration
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_complete
from latentstream_ros.query.inquiry import Finding, Inquiry

_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60))


def yes_or_no(
    inquiry: Inquiry, reading: Reading, log_odds: float, frames: Sequence[Frame], detail: str = ""
) -> Finding:
    """`log_odds` are of a yes to the question put positively. `detail` follows in free text."""
    if log_odds <= 0:
        require_complete(inquiry)
    yes = (log_odds > 0) != reading.affirmed.negated
    probability = float(expit(abs(log_odds)))
    if choices := inquiry.request.choices:
        choice = reading.replies.index("yes" if yes else "no")
        return Finding(choices[choice], frames, choice, probability, rival=1 - probability)
    word = "Yes" if yes else "No"
    text = f"{word}, {detail}." if detail else f"{word}."
    return Finding(text, frames, probability=probability, rival=1 - probability)


def not_seen(thing: str, where: str = "in memory") -> UnansweredError:
    return UnansweredError(Status.NOT_SEEN, f"nothing {where} matches {thing!r}")


def out_of_view(thing: str) -> UnansweredError:
    return UnansweredError(Status.UNSURE, f"nothing in view matches {thing!r}")


def inseparable(others: Sequence[str]) -> UnansweredError:
    return UnansweredError(
        Status.UNSURE, f"nothing could be told apart from {' and '.join(map(repr, others))}"
    )


def ago(inquiry: Inquiry, frame: Frame) -> str:
    seconds = (inquiry.snapshot.now - frame.time) / SECOND
    return "just now" if seconds < 2 else f"{length(seconds)} ago"


def length(seconds: float) -> str:
    name, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("seconds", 1))
    count = max(1, round(seconds / size))
    return f"{count} {name.removesuffix('s' * (count == 1))}"


def fit_to_count(choices: Sequence[str], meanings: Sequence[str], count: int) -> Floats | None:
    """Log-odds of choices such as "twice". None if none of them is a number."""
    stated = (
        0 if number is None and meaning == "no" else number
        for number, meaning in zip(map(find_count, choices), meanings, strict=True)
    )
    misfits = np.array([math.inf if each is None else abs(each - count) for each in stated])
    return -3.0 * misfits if misfits.min() < math.inf else None


def fit_to_age(choices: Sequence[str], meanings: Sequence[str], age: float) -> Floats | None:
    """Log-odds of choices such as "about a minute ago". None if none of them is a time."""
    misfits = []
    for choice, meaning in zip(choices, meanings, strict=True):
        stated = 0.0 if meaning == "now" else find_duration(choice)
        if stated is None:
            misfits.append(math.inf)
            continue
        ratio = math.log((age + 2) / (stated + 2))
        holds = (meaning == "within" and ratio <= 0) or (meaning == "older" and ratio >= 0)
        # Of two bounds that both hold, the tighter one is meant.
        misfits.append(abs(ratio) / 100 if holds else abs(ratio) + (meaning in ("within", "older")))
    return -5 * np.array(misfits) if min(misfits) < math.inf else None
