"""The phrases of a question that name things, from a score for each of its tokens."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

_LENIENCE = 1.0
"""Added to every score: a stray word in a subject does less harm than a missing one."""
_WEAK_GAP = -1.0
_ARTICLES = ("a", "an", "the")
_FIRST_UNSPACED = "\u2e80"
"""From here on lie the scripts that put no spaces between words."""


@dataclass(frozen=True)
class _Run:
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Subjects:
    text: str
    words: tuple[_Run, ...]

    @classmethod
    def find(
        cls, text: str, offsets: Sequence[tuple[int, int]], scores: Sequence[float]
    ) -> "Subjects":
        """`scores` are the log-odds of each token being part of a subject."""
        words: list[list[_Run]] = []
        for (start, end), score in zip(offsets, scores, strict=True):
            joined = words and " " < text[start] < _FIRST_UNSPACED and text[start - 1] != " "
            if not joined:
                words.append([])
            words[-1].append(_Run(start, end, score + _LENIENCE))
        runs = [_Run(w[0].start, w[-1].end, sum(t.score for t in w) / len(w)) for w in words]
        for at, (word, following) in enumerate(itertools.pairwise(runs)):
            # A subject does not end on its article.
            if (
                word.score > 0 >= following.score
                and text[word.start : word.end].strip() in _ARTICLES
            ):
                runs[at + 1] = _Run(following.start, following.end, word.score)
        return cls(text, tuple(runs))

    @classmethod
    def just(cls, phrase: str) -> "Subjects":
        return cls(phrase, (_Run(0, len(phrase), 1),))

    def phrases(self, most: float = math.inf) -> list[str]:
        """In the question's order. Beyond `most`, those least clearly apart are joined."""
        return [self.text[run.start : run.end].strip() for run in self._runs(most)]

    @property
    def whole(self) -> str:
        """Everything from the first subject to the last, or empty."""
        return "".join(self.phrases(1))

    @property
    def before(self) -> str:
        """What precedes the first subject."""
        return "".join(self.text[: run.start] for run in self._runs(1)).strip()

    @property
    def after(self) -> str:
        """What follows the last subject."""
        return "".join(self.text[run.end :] for run in self._runs(1)).strip()

    def _runs(self, most: float) -> list[_Run]:
        runs = []
        for _, group in itertools.groupby(self.words, lambda word: word.score > 0):
            words = list(group)
            runs.append(_Run(words[0].start, words[-1].end, sum(word.score for word in words)))
        inside = [at for at, run in enumerate(runs) if run.score > 0]
        runs = runs[inside[0] : inside[-1] + 1] if inside else []
        # Subjects and gaps now alternate.
        while len(runs) > 1:
            gap = max(range(1, len(runs), 2), key=lambda at: runs[at].score)
            if len(runs[::2]) <= most and runs[gap].score < _WEAK_GAP:
                break
            left, _, right = runs[gap - 1 : gap + 2]
            runs[gap - 1 : gap + 2] = [_Run(left.start, right.end, left.score + right.score)]
        return runs[::2]
