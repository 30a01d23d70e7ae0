"""What several formats share."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

from latentstream_ros.replay.scoring import Result


def unlettered(options: Sequence[str]) -> tuple[str, ...]:
    """Where they are lettered, the letters count: a stray line goes with the option before it."""
    if not str(options[0]).lstrip().startswith("A."):
        return tuple(map(str, options))
    _, *parts = re.split(r"(?m)^ *([A-Z])\. *", "\n".join(options))
    texts: dict[str, str] = {}
    for letter, text in zip(parts[::2], parts[1::2], strict=True):
        texts.setdefault(letter, " ".join(text.split()))
    return tuple(texts.values())


def by_letter(choices: Sequence[str], letter: str) -> str:
    """A letter beyond the choices gives an answer that none of them equals."""
    at = ord(letter.strip().upper()) - ord("A")
    return choices[at] if 0 <= at < len(choices) else f"({letter})"


def pooled(results: Iterable[Result]) -> float | None:
    return mean(100 * result["correct"] for result in results if result["correct"] is not None)


def pooled_by(results: Iterable[Result], tag: str = "category") -> dict[str, float | None]:
    groups = defaultdict(list)
    for result in results:
        groups[result["tags"].get(tag, result["category"])].append(result)
    return {name: pooled(members) for name, members in sorted(groups.items())}


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None
