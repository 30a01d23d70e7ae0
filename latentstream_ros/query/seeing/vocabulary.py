"""Words that the models treat otherwise than a thing's own name: kinds, colours and states."""

import re

from latentstream_ros.language.phrases import normalise

_ARTICLE = r"(?:(?:an?|the|any|some|einen?|ein|une?|una|des|uma?) )?"
_ANYONE = re.compile(
    r"(?:some|any) ?(?:one|body)|(?:irgend)?jemand(?:en)?|quelquun|alguien|qualcuno|alguém"
    rf"|кто (?:то|нибудь)|誰か|有人|{_ARTICLE}(?:people|persons|humans?|human beings?)"
)
_BROAD = re.compile(
    rf"{_ARTICLE}(?:person|m[ae]n|wom[ae]n|animals?|creatures?|pets?|vehicles?|furniture|food"
    r"|plants?|tools?|containers?|appliances?|buildings?"
    r"|personen|menschen|mensch|personnes?|personas?|pessoas?|tiere?|animaux|animale?s?|fahrzeuge?)"
)
_COLOUR = re.compile(
    r"\b(?:colou?r(?:s|ed|ful)?|hue|red|green|blue|yellow|purple|pink|brown|violet|beige|turquoise"
    r"|amber|cyan|magenta|maroon|teal|golden|crimson|navy|blonde?|ginger"
    r"|orange(?!s| juice)|farben?|(?:rot|grün|blau|gelb|braun)(?:e[mnrs]?)?"
    r"|couleurs?|rouges?|verte?s?|bleue?s?|jaunes?|colore?s?|cor|roj[oa]s?|verdes?|azul(?:es)?"
    r"|amarill[oa]s?|ross[oaie]|blu|giall[oaie]|vermelh[oa]s?|amarel[oa]s?"
    r"|цвет|цвета|красн\w+|зел\wн\w+|ж\wлт\w+|синий|синяя|синюю|синие)\b"
    r"|色|赤い|青い|색"
)
_THE_FRUIT = re.compile(
    r"\b(?:an|the|my|any) orange(?=$| (?:in|on|at|by|near|here|now|anywhere)\b)"
)
_STATE = re.compile(
    r"open|closed|ajar|shut|lit|unlit|full|empty|clean|dirty|tidy|messy|wet|dry|blocked|clear"
    r"|occupied|free|awake|sleeping|standing|sitting|broken|intact|folded|unfolded|black|white"
)
_FUNCTION_WORDS = (
    "a an the this that these those it its there is are was were be been has have had of on in at "
    "to by for from with and or as which i you can see seen appears image picture last than since "
    "about only"
)
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def plainly(thing: str) -> str:
    """Neither model makes much of "anyone"; both know "a person"."""
    if _ANYONE.fullmatch(thing.lower()):
        return "a person"
    return re.sub(r"(?i)^(?:some|any) ?(?:one|body) ", "a person ", thing)


def is_broad(thing: str) -> bool:
    """Captions name a dog or a van, so SigLIP scores "an animal" or "a vehicle" low on either."""
    return bool(_BROAD.fullmatch(plainly(thing).lower()))


def is_person(thing: str) -> bool:
    return bool(re.match(r"(?:\w+ )?(?:person|people|m[ae]n|wom[ae]n)\b", plainly(thing).lower()))


def turns_on_colour(text: str) -> bool:
    """Black, white and grey do not count, since a grey picture shows them."""
    return bool(_COLOUR.search(_THE_FRUIT.sub("", normalise(text))))


def is_quality(word: str) -> bool:
    """A colour or a state, which SigLIP tends to overlook if the thing itself is there."""
    return bool(_STATE.fullmatch(word) or _COLOUR.fullmatch(word))


def is_description(phrase: str) -> bool:
    """Rather than a name, a pronoun or "my wife", which say nothing of how someone looks."""
    return bool(
        re.match(r"(?:an?|the|that|those|any) |(?:\w+ )*(?:\w{3,}s|children|men|women)$", phrase)
    )
