"""Whether an answer is right, and the figures for a set of answers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from latentstream_ros.messages import Answer, Status
from latentstream_ros.replay.questions import Question, Span

Result = Mapping[str, Any]
"""A line of `results.jsonl`."""

_RESAMPLES = 2000
_NOTHING_TO_SHOW = (" no ", " not seen ")


def is_right(question: Question, answer: Answer, times: Sequence[float]) -> bool | None:
    """`times` are those of the answer's evidence. None where no right answer is given."""
    said = _says_the_right_thing(question, answer)
    if question.sighting and not question.request.choices:
        return answer.status == Status.OK and _cites(times, [question.sighting])
    # A no has nothing to show, and a choice among things can follow from frames that lack them.
    expected = _words(question.answer or "")
    shows = expected == " yes " or not (question.request.choices or expected in _NOTHING_TO_SHOW)
    if not (question.evidence and shows):
        return said
    if said is None:
        said = answer.status == Status.OK and not _words(answer.text).startswith(" no ")
    return said and _cites(times, question.evidence)


def _cites(times: Sequence[float], spans: Sequence[Span]) -> bool:
    return any(start <= time <= end for time in times[:1] for start, end in spans)


def _says_the_right_thing(question: Question, answer: Answer) -> bool | None:
    if question.answer is None:
        return None
    if question.request.choices:
        return answer.status == Status.OK and answer.text == question.answer
    if question.by_digits:
        return "".join(re.findall(r"\d", answer.text)) == question.answer
    expected, words = _words(question.answer), _words(answer.text)
    if expected == " not seen ":
        return answer.status == Status.NOT_SEEN
    if expected in (" yes ", " no "):
        return words.startswith(expected)
    named = any(_words(each) in words for each in (question.answer, *question.accept))
    return named and not any(_words(each) in words for each in question.reject)


def _words(text: str) -> str:
    """Padded with spaces, so that `in` matches whole words. Each CJK character is a word."""
    text = unicodedata.normalize("NFKC", text).casefold()
    words = re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+", text)
    if len(words) > 1 and words[0] in ("a", "an", "the"):
        words.pop(0)
    return f" {' '.join(words)} "


def macro_accuracy(marks: Mapping[str, Sequence[float]]) -> tuple[float, list[float]]:
    """The mean of the categories' means, times 100, with a 95% bootstrap interval."""
    rng = np.random.default_rng(0)
    resampled = [
        rng.multinomial(len(each), counts / len(each), _RESAMPLES) @ values / len(each)
        for each in marks.values()
        for values, counts in [np.unique(np.asarray(each, float), return_counts=True)]
    ]
    interval = np.percentile(100 * np.mean(resampled, 0), (2.5, 97.5)).round(1).tolist()
    return round(100 * float(np.mean([np.mean(each) for each in marks.values()])), 1), interval


def summarise(results: Sequence[Result]) -> dict[str, Any]:
    marks = defaultdict(list)
    for result in results:
        if result["correct"] is not None:
            marks[result["category"]].append(result["correct"])
    accuracy, interval = macro_accuracy(marks) if marks else (None, None)
    misses = [result["status"] for result in results if result["correct"] is False]
    hits = [result["evidence_hit"] for result in results if result["evidence_hit"] is not None]
    gains = [result["reward_gain"] for result in results if result["evolved"]]
    times = [result["ttft_ms"] for result in results if "missing" not in result]
    p50, p95 = np.percentile(times, (50, 95)).round(1).tolist() if times else (None, None)
    frames, ingest_ms = (
        sum(result.get(key, 0) for result in results) for key in ("frames", "ingest_ms")
    )
    return {
        "questions": len(results),
        "macro_accuracy": accuracy,
        "macro_interval": interval,
        "categories": {name: {"correct": sum(m), "total": len(m)} for name, m in marks.items()},
        "wrong": misses.count("OK"),
        "declined": len(misses) - misses.count("OK"),
        "evidence_recall": round(100 * float(np.mean(hits)), 1) if hits else None,
        "evolved": len(gains),
        "reward_raised": sum(gain > 0 for gain in gains),
        "ttft_ms": {"p50": p50, "p95": p95},
        "ingest_ms_per_frame": round(ingest_ms / max(frames, 1), 2),
        "missing": sorted({result["missing"] for result in results if "missing" in result}),
        "partial": any(result.get("partial", True) for result in results),
        "notes": list(
            dict.fromkeys(note for result in results for note in result.get("notes", ()))
        ),
    }
