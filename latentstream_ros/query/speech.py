"""A reply as it comes: what may be shown yet, where it may end, and whether it says anything."""

import re
from collections.abc import Callable

from latentstream_ros.language.phrases import normalise
from latentstream_ros.query.seeing.vocabulary import FUNCTION_WORDS

TO_END_A_WORD = 6
"""The tokens by which a reply may pass its limit, so as not to stop in mid-word."""
_LOOP = re.compile(r"\b([^\W\d].{0,79}?)(?:\W+\1\b){2}", re.DOTALL | re.IGNORECASE)
_QUOTATION = re.compile(r"""["“]([^"”]*)(?:["”]|$)|(?<= )'(\w[^']*)(?:'|$)""")
_UNREAD = "(unreadable)"


def telling_words(text: str) -> set[str]:
    """Without the words of mere grammar, and without the s of a plural."""
    return {word.removesuffix("s") for word in set(normalise(text).split()) - FUNCTION_WORDS}


def agree(first: str, second: str, question: str) -> bool:
    """Whether two replies share anything that they did not take from the question."""
    ours, theirs = (telling_words(each) - telling_words(question) for each in (first, second))
    return bool(ours & theirs) or ours == theirs


def says_the_same(text: str, earlier: str) -> bool:
    """Whether most of its telling words have been said already."""
    words = telling_words(text)
    return len(words & telling_words(earlier)) > 0.75 * len(words)


def continues_word(text: str, piece: str) -> bool:
    return bool(re.search(r"[\w'-]$", text) and re.match(r"[\w'-]", piece))


class Speech:
    """Passes a reply on piece by piece, as it stands."""

    def __init__(self, lead: str, show: Callable[[str], None]) -> None:
        self.spoken = ""
        self._lead, self._show, self._shown = lead, show, ""

    @property
    def is_looping(self) -> bool:
        return False

    def add(self, piece: str) -> None:
        self.spoken = (self.spoken + piece).lstrip()
        self._reveal(self.spoken)

    def finish(self) -> str:
        """The reply after its lead; empty if it says nothing, and then it may start afresh."""
        return self.spoken and self._lead + self.spoken.rstrip()

    def _reveal(self, text: str) -> None:
        if not text or self._shown.startswith(whole := self._lead + text):
            return
        # What a reply that came to nothing has shown cannot be taken back.
        fresh = whole[len(self._shown) :] if whole.startswith(self._shown) else f"\n{whole}"
        self._shown = whole
        self._show(fresh)


class CheckedSpeech(Speech):
    """Holds back what may yet prove to be babble, or a quotation of words that are not there."""

    def __init__(
        self, lead: str, show: Callable[[str], None], is_written: Callable[[str], bool]
    ) -> None:
        super().__init__(lead, show)
        self._is_written = is_written

    @property
    def is_looping(self) -> bool:
        return bool(_LOOP.search(self.spoken))

    def add(self, piece: str) -> None:
        opening = not self.spoken
        self.spoken = (self.spoken + piece).lstrip()
        if not self.is_looping and (opening or telling_words(self.spoken)):
            self._reveal(re.split("[\"“]| '", self.spoken)[0])

    def finish(self) -> str:
        loop = _LOOP.search(self.spoken)
        text = self.spoken[: loop.end(1)] if loop else self.spoken
        self.spoken = ""
        if not telling_words(text):
            return ""
        text = _QUOTATION.sub(self._if_written, text).rstrip()
        self._reveal(text)
        return self._lead + text

    def _if_written(self, quotation: re.Match[str]) -> str:
        words = quotation[1] or quotation[2]
        return quotation[0] if not words or self._is_written(words) else _UNREAD
