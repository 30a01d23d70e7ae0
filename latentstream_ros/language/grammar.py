"""What English function words settle. The probe guesses at these too, and now and then is wrong."""

import re
from collections.abc import Iterable
from dataclasses import replace

from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.durations import find_bound, find_duration
from latentstream_ros.language.reading import Reading
from latentstream_ros.language.subjects import Subjects

_ONLY = (
    (r"\bhow (?:often|many times)\b", {"often"}),
    (
        r"\bhow long ha(?:s|ve) (?!it been|.{0,200} (?:gone|away|missing)\b).{0,200} been\b",
        {"lasting"},
    ),
    # "How many ducks did you see?" counts ducks, and not sightings or minutes.
    (
        r"\bhow many (?!sec|min|hours|days|weeks)(?!.{0,200}\b(?:times|occasions|sightings|c[oa]me"
        r"|(?:gone|went|walked|passed) (?:by|past))\b)",
        {"now", "past", "change"},
    ),
    (r"^why\b", {"now", "past"}),
)
_NEVER = (
    (
        r"\b(?:have you (?:ever )?seen|did you (?:ever )?see|you(?:ve| have) seen"
        r"|your (?:past|memor\w+|history|recordings?|logs?))\b",
        {"now", "present"},
    ),
    (
        r"^(?:(?:do|can) you (?:still )?see (?!if|whether)|(?:do|is|are) (?=.* in your view\b))"
        r"(?!.*\b(?:memor|record|footage|log|histor|video|earlier|past|last|ago|before|was|were))",
        {"seen", "past"},
    ),
    (r"^(?!.*\b(?:here|this|familiar)\b)|\b(?:as|same|chang\w+|differ\w*)\b", {"revisit"}),
)
_THERE = re.compile(r"(?:still |ever )?(?:t?here|around|present|visible|in view|in sight)\b")
_ANYONE = re.compile(r"(?:some|any) ?(?:one|body)|(?:any )?people|a person")
_MERELY_THERE = (
    r"t?here|around|about|present|visible|nearby|home|else|again|still|left|gone|go|seen|be"
    r"|c[oa]m(?:e|ing)|(?:pass|approach|arriv|enter|visit|appear|spott|detect|notic|observ)\w*"
    r"|\w+ (?:t?here|by|past|up|through|into view|in|around)(?= in the| during| today| earlier|$)"
    r"|in|on|at|by|near|from|to|of|for|over|during|within|since|before|after|ahead|inside|outside"
    r"|right|now|currently|just|today|earlier|yet|ever|so|recently|lately|already|any\w*|while|when"
    r"|this|or|yes|please|robot|thanks"
)
_DOING = re.compile(
    rf"(?:been |ever |still )*(?!been\b)(?!(?:{_MERELY_THERE})\b)[a-z]+\b"
    r".*?(?= (?:right now|now|at the moment|earlier|today|in the (?:last|past)|yes or no)\b|$)"
)
_LISTING = re.compile(
    r"\b(?:who(?: else)?|(?:which|what|list|name|how many(?= different))"
    r"(?: (?:all|the|of|other|different))*"
    r" (?P<sorts>(?:kinds|sorts|types) of |every )?(?P<things>(?:\w+ ){0,2}?\w+))"
    r"(?P<verb> (?:(?:(?:have|did) (?:you|u)|(?:that )?you(?:ve| have)?)(?: ever)?"
    r" (?:seen?|saw|notic|spot|observ|encounter|c[oa]me across|pass|me?et|find|found)"
    r"|were there|(?:went|came|drove|walked) (?:past|by)|passed|appeared|showed up)\w*)"
)
_SEVERAL = re.compile(r"(?:[^su]s|people|children|\b(?:wo)?men|food|furniture|equipment)$")
_VAGUE = re.compile(
    r"\b(?:things?|objects?|items?|places?|scenes?|events?|ones?|else|th[eo]se|all|did|have)$"
)
_ONE_SIGHTING = re.compile(r"\b(?:first|last|latest|most recent\w*)$")
_END = re.compile(r"\bthe (first|last|latest|most recent)\b|\b(last)$")
_JUST_NOW = re.compile(r"\b(?:just now|moments? ago|(?:did|have) you just)\b")
_A_MOMENT = 30.0


def possible(kinds: Iterable[str], text: str) -> set[str]:
    """Those of the kinds that a question so worded can be."""
    left = set(kinds).difference(*(never for cue, never in _NEVER if re.search(cue, text)))
    return next((left & only for cue, only in _ONLY if re.search(cue, text)), None) or left


def corrected(reading: Reading) -> Reading:
    return _about(_timed(_of_kind(reading)))


def as_listing(reading: Reading, question: str) -> Reading:
    """No one frame holds the answer to "Which animals have you seen?"."""
    text = normalise(question)
    asked = _LISTING.search(text)
    if not asked or reading.replies or _ONE_SIGHTING.search(text):
        return reading
    things, named = asked["things"] or "people", reading.subjects.whole.split()
    several = asked["sorts"] or reading.excluded or _SEVERAL.search(things)
    # Of "kitchen items", the reader takes only "kitchen" for the subject.
    sorted_by = named == things.split()[:-1] != []
    vague = _VAGUE.search(things) and not sorted_by
    if reading.kind not in ("past", "summary") or not several or vague:
        return reading
    if named and not sorted_by:
        # "What colours did you see on the kite?" is about the kite.
        if (things.split()[-1] if asked["things"] else "person") not in named:
            return reading
        things = reading.subjects.whole.replace(asked["verb"], "")
    return replace(reading, kind="listing", polar=False, subjects=Subjects.just(things))


def _of_kind(reading: Reading) -> Reading:
    subjects = reading.subjects
    if reading.polar and reading.kind == "past" and (there := _THERE.match(subjects.after)):
        # Being there is no state to ask the VLM about: "was it there" is "did you see it".
        rest = subjects.after[there.end() :].strip()
        if rest in ("", "earlier", "before") or find_duration(rest) is not None:
            return replace(reading, kind="seen")
    if reading.kind == "seen" and len(subjects.phrases()) == 2 and " since " in subjects.whole:
        return replace(reading, kind="order", end="last")
    return reading


def _about(reading: Reading) -> Reading:
    subjects = reading.subjects
    if reading.kind == "past" and not subjects.whole and subjects.text.startswith("who "):
        return replace(reading, subjects=Subjects.just("a person"))
    # Seeing somebody is no yes to "Is anyone wearing a helmet?".
    anyone = reading.kind in ("present", "seen") and _ANYONE.fullmatch(subjects.whole)
    doing = anyone and _DOING.match(subjects.after)
    if doing and find_duration(doing[0]) is None:
        return replace(reading, subjects=Subjects.just(f"a person {doing[0]}"))
    return reading


def _timed(reading: Reading) -> Reading:
    text = reading.subjects.text
    if reading.duration is not None:
        # A bound on "ago" is always spelt out.
        unbounded = reading.sense == "older" and re.search(r"\bago\b", text)
        return replace(reading, sense=find_bound(text) or ("ago" if unbounded else reading.sense))
    if reading.kind == "seen" and _JUST_NOW.search(text):
        return replace(reading, duration=_A_MOMENT, sense="within")
    if reading.kind == "past" and not reading.end and (end := _END.search(text)):
        return replace(reading, end="first" if end[1] == "first" else "last")
    return reading
