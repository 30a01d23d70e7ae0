"""Words for broad kinds of thing, which the models treat otherwise than a thing's own name."""

import re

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
