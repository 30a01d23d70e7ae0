"""Things that are known by their writing, and whether some writing holds given words."""

import difflib
import re

from latentstream_ros.language.phrases import bare, normalise
from latentstream_ros.query.seeing.vocabulary import FUNCTION_WORDS

_QUOTED = re.compile(r"""(?:(\ban? )|(?<!\w))["'“\u2018«„]([^"“”«»]+?)["'”“\u2019»](?!\w)( \w)?""")
_THEN = (
    r"(?=$| (?:(?:on|in|at|near|by) (?:an?|the|it|view|sight|front|your|this)|written|printed"
    r"|(?:anywhere|yet|today|recently|earlier|before|right now|now|visible)$)\b)"
)
_INTRODUCED = re.compile(
    r"\b(?:the (?:words?|text|letters?|number)|(?<!you )(?:says|saying|said|reads)|labell?ed)"
    rf" (?!(?:on|in|at|of|with|that|is|was|by|near)\b)(.+?){_THEN}"
)
_CODE = re.compile(rf"(?:^|\b([^\W\d]+) )(\w*\d\w*(?: \d+)?){_THEN}")
_BEFORE_A_NUMBER = FUNCTION_WORDS | {"before", "after", "around", "until", "past", "within", "over"}


def is_any_writing(thing: str) -> bool:
    """Any writing at all is "the sign" or "the text", so there is no use in looking for those."""
    return bare(thing) in ("sign", "label", "text", "word", "writing", "letter", "number")


def words_sought(text: str) -> str:
    """The writing that a thing is known by: "214" of "room 214". Empty for an ordinary thing."""
    for article, quoted, more in _QUOTED.findall(text):
        # In 'a "ladder"' the marks only stress the word, unlike in 'a "no entry" sign'.
        if normalise(quoted) and (more or not article):
            return normalise(quoted)
    plain = normalise(text)
    if introduced := _INTRODUCED.search(plain):
        return introduced[1]
    return next((code for word, code in _CODE.findall(plain) if word not in _BEFORE_A_NUMBER), "")


def holds(writing: str, words: str) -> bool:
    """Spaces may come and go, as they do in reading, but "214" is not in "2140"."""
    sought = "".join(normalise(words).split())
    before = r"(?<!\d)" if sought[:1].isdigit() else r"(?<![a-z])"
    after = r"(?!\d)" if sought[-1:].isdigit() else r"(?![a-z])"
    pattern = before + " ?".join(map(re.escape, sought)) + after
    return bool(sought and re.search(pattern, normalise(writing)))


def nearly_holds(writing: str, words: str) -> bool:
    """As if a letter or two were misread. A number that is nearly the same is another number."""
    read = normalise(writing)
    return all(
        word.isalpha() and (word in read or difflib.get_close_matches(word, read.split(), 1, 0.8))
        for word in normalise(words).split()
    )
