"""The grammar of an English phrase that names a thing."""

import re

_DETERMINER = r"(?:an?|the|my|our|your|his|her|their|this|that|these|those|any|some)"
_DESCRIBED = r" (?:with|without|on|in|of|by|at|near|under|that|which|who)\b"
_PARTICULAR = re.compile(
    rf"(?!an? |some ){_DETERMINER} (?P<thing>(?P<head>.+?)(?:{_DESCRIBED}.*)?)", re.IGNORECASE
)
_SETTING = re.compile(
    r" (?:(?:that|which|who) (?:is|was|are|were) |(?:lying|sitting|standing|hanging) )?"
    r"(?:with|on|in|by|at|near|under|above|behind|beside|next to|between|inside|over)"
    r" (?:the|my|our|your|this|that) "
)
_FUNCTION_WORDS = (
    "a an the this that these those it its there is are was were be been has have had of on in at "
    "to by for from with and or as which i you can see seen appears image picture last than since "
    "about only"
)
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_ACTION = re.compile(r"^(\w+ .+?) \w+ing (?:an?|the|any|some|on|in|at|to|with|\w+s)\b.*")
_LACK = re.compile(r"(.+?)(?: (?:who|that) is)? (without|with no|not) (.+)")
_JOINED = re.compile(rf" (or|and) (?={_DETERMINER} |(?:some|any)(?:one|body)|\w+(?: or | and |$))")


def lowered(text: str) -> str:
    """With single spaces and plain apostrophes too, but its punctuation kept."""
    return " ".join(text.lower().replace("\u2019", "'").split())


def indefinite(thing: str) -> str:
    """A VLM that sees a mug cannot tell whose it is, and says no to "my mug"."""
    if not (found := _PARTICULAR.fullmatch(thing)):
        return thing
    plural = re.search(r"(?:[^su]s|people|children|\b(?:wo)?men)$", found["head"], re.IGNORECASE)
    article = "" if plural else "an " if found["thing"][0].lower() in "aeiou" else "a "
    return article + found["thing"]


def is_description(phrase: str) -> bool:
    """Rather than a name, a pronoun or "my wife", which say nothing of how someone looks."""
    return bool(
        re.match(r"(?:an?|the|that|those|any) |(?:\w+ )*(?:\w{3,}s|children|men|women)$", phrase)
    )


def head_of(phrase: str) -> str:
    """Of "a laptop on the table", the laptop. "A man in a hat" has no setting to leave out."""
    return _SETTING.split(phrase, maxsplit=1)[0]


def without_action(phrase: str) -> str:
    """Of "the man holding a knife", the man."""
    return _ACTION.sub(r"\1", phrase)


def split_lack(phrase: str) -> tuple[str, str] | None:
    """Of "a man without a hat": a man, and a man with a hat."""
    if not (found := _LACK.fullmatch(phrase)):
        return None
    thing, word, rest = found.groups()
    return thing, f"{thing} {'' if word == 'not' else 'with '}{rest}"


def members(phrase: str) -> tuple[list[str], bool]:
    """The things in "a cat or a dog", and whether it takes all of them.

    "A black and white cat" is one thing, and so is "a man with a hat and a beard".
    """
    things, joins = _JOINED.split(phrase)[::2], set(_JOINED.findall(phrase))
    if len(joins) != 1 or re.search(_DESCRIBED, things[0]):
        return [phrase], False
    # The commas of a longer list are gone, but its articles still show the breaks.
    listed = re.split(r" (?=an? |the )", things[0])
    if all(len(thing.split()) == 2 for thing in listed):
        things[:1] = listed
    return things, joins == {"and"}
