"""The grammar of a phrase that names a thing, such as "my red mug on the desk"."""

import re
import unicodedata

_DETERMINER = r"(?:an?|the|my|our|your|his|her|their|this|that|these|those|any|some)"
_DESCRIBED = r" (?:with|without|on|in|of|by|at|near|under|that|which|who)\b"
_PARTICULAR = re.compile(
    rf"(?!an? |some ){_DETERMINER} (?P<thing>(?P<head>.+?)(?:{_DESCRIBED}.*)?)", re.IGNORECASE
)
_SETTING = re.compile(
    r" (?:(?:that|which|who) (?:is|was|are|were) |(?:lying|sitting|standing|hanging) )?"
    r"(?:with|on top of|on|in front of|in|by|at|near|under|above|behind|beside|next to|between"
    r"|inside|over) (?=(?:the|my|our|your|this|that) )"
)


def normalise(text: str) -> str:
    """Lower case, with punctuation turned into spaces, as SigLIP saw its captions."""
    text = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", text).lower())
    kept = (" " if unicodedata.category(char)[0] in "PS" else char for char in text)
    return " ".join("".join(kept).split())


def split_determiner(phrase: str) -> tuple[str, str]:
    """Of "my red mug", "my " and "red mug"."""
    found = re.match(rf"{_DETERMINER} (?=\S)", phrase, re.IGNORECASE)
    return (found[0], phrase[found.end() :]) if found else ("", phrase)


def bare(phrase: str) -> str:
    """What "The Dogs" and "a dog" have in common."""
    return split_determiner(normalise(phrase))[1].removesuffix("s")


def without_dangling_end(phrase: str) -> str:
    """Of "a cup in", which is cut from "a cup in view", the cup."""
    return re.sub(r" (?:in|of|to|at|by|from|with|near|between)$", "", phrase)


def qualified(thing: str, quality: str) -> str:
    """Of "the gate" and "open", "the open gate". A longer quality comes after."""
    determiner, rest = split_determiner(thing)
    return f"{thing} {quality}" if " " in quality else f"{determiner}{quality} {rest}"


def indefinite(thing: str) -> str:
    """A VLM that sees a mug cannot tell whose it is, and says no to "my mug"."""
    if not (found := _PARTICULAR.fullmatch(thing)):
        return thing
    if re.search(r"(?:[^su]s|people|children|\b(?:wo)?men)$", found["head"], re.IGNORECASE):
        return found["thing"]
    return f"{'an' if found['thing'][0].lower() in 'aeiou' else 'a'} {found['thing']}"


def head_of(phrase: str) -> str:
    """Of "a laptop on the table", the laptop. "A man in a hat" has no setting to leave out."""
    return _SETTING.split(phrase, maxsplit=1)[0]


def setting_of(phrase: str) -> str:
    """Of "a laptop on the table", the table. Empty if there is none."""
    return "".join(_SETTING.split(phrase, maxsplit=1)[1:])
