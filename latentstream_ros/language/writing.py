"""Questions about writing: those that ask what it says, and those that look for given words."""

import re

from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.phrases import FUNCTION_WORDS, head_of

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
_NOTHING_BUT_WRITING = re.compile(
    rf"(?:(?:an?|the|any|that|this) )?(?:(?:\w+ )?{_WRITING}|signs?|labels?|it)?"
)
_QUOTED = re.compile(r"""(?:(\ban? )|(?<!\w))["'“\u2018«„]([^"“”«»]+?)["'”“\u2019»](?!\w)( \w)?""")
_INTRODUCED = re.compile(
    r"\b(?:the (?:words?|text|letters?|number)|says|saying|said|reads|labell?ed)"
    r" (?!(?:on|in|at|of|with|that|is|was|by|near)\b)(.+?)"
    r"(?: (?:written|printed)\b.*| on (?:an?|the|it)\b.*)?$"
)
_CODE = re.compile(r"(?:^|(\w+) )((?:[a-z] )?\w*\d\w*(?: \d+)?)$")


def asks_what_it_says(question: str) -> bool:
    return bool(_ASKS_WHAT_IT_SAYS.search(normalise(question)))


def is_only_writing(thing: str) -> bool:
    """Any writing in view is "the text" or "the sign", but not "the whiteboard"."""
    return bool(_NOTHING_BUT_WRITING.fullmatch(normalise(thing)))


def words_sought(thing: str, question: str = "") -> str:
    """The writing that the thing is known by: "214" of "room 214". Empty for an ordinary thing.

    Quotation marks count too. A subject has lost its own, so they are taken from the `question`.
    """
    plain = normalise(thing)
    for article, quoted, more in _QUOTED.findall(f"{thing}\n{question}"):
        # In 'a "ladder"' they only stress the word, unlike in 'a "no entry" sign'.
        if (words := normalise(quoted)) and words in plain and (more or not article):
            return words
    if introduced := _INTRODUCED.search(plain):
        return introduced[1]
    code = _CODE.search(head_of(plain))
    return code[2] if code and code[1] not in FUNCTION_WORDS else ""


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
