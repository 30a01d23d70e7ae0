"""Questions about writing: those that ask what it says, and those that look for given words."""

import difflib
import re

from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.phrases import FUNCTION_WORDS

_WRITING = r"(?:text|words?|writing|letters|lettering|inscription|heading|headline|title|numbers?)"
_ASKS_WHAT_IT_SAYS = re.compile(
    r"\b(?:what|whats|which)\b.*(?<!you )(?<!\bi )\b(?:says?|said|written|printed|spelled|spelt)\b"
    r"|\bwhat (?:does|did|do) .* read\b|^(?:(?:please|can you|could you) )*read\b"
    rf"|\b(?:what|whats|which|tell me)(?: is| was| are| were)?(?: the)?(?: \w+)? "
    rf"{_WRITING}\b(?! of)"
    r"|\b(?:what|whats|which)(?: is| was)?(?: the)? (?:name|brand|price)(?: is| was)? on\b"
    r"|\bwas (?:steht|stand) (?:auf|an)\b|\b(?:geschrieben|écrit|escrito|scritto|написано)\b"
    r"|\bqu[eé] (?:dice|decía|pone|diz|dit)\b|写着|写了|写的|書いて|書かれ|쓰여|적혀"
)
_THE_WRITING = re.compile(
    rf"^(?:(?:an?|the|any|that|this) )?"
    rf"(?:(?:\w+ )?{_WRITING}(?: on | of | in |$)|(?:signs?|labels?|it)$)"
)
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


def asks_what_it_says(question: str) -> bool:
    return bool(_ASKS_WHAT_IT_SAYS.search(normalise(question)))


def bearer_of(subject: str) -> str:
    """Of "the heading on the poster", the poster. Empty for "the sign", which any writing is."""
    return _THE_WRITING.sub("", normalise(subject))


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


def words_claimed(question: str) -> str:
    """Of "Does the sign say stop?", "stop"."""
    claim = re.match(r"(?:does|did|do) (?!you )[\w ]+? (?:say|read) (.+)", normalise(question))
    return claim[1] if claim and not claim[1].startswith(("anything", "something")) else ""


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
