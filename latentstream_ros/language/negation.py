"""Turns a question about absence into the one about presence that it denies.

Both models read straight past a "not" or an "empty". This is grammar rather than a fitted
reader's guess, because one wrong guess turns a right answer into its opposite.
"""

import re
from dataclasses import dataclass, replace

from latentstream_ros.language.phrases import lowered

_ROOM = (
    r"(?:\w*room|area|place|space|scene|zone|site|building|house|home|flat|apartment|kitchen|office"
    r"|corridor|hall(?:way)?|passage(?:way)?|lobby|foyer|entrance|reception|stairwell|lift|elevator"
    r"|warehouse|workshop|workspace|factory|garage|basement|attic|lab(?:oratory)?|studio|gallery"
    r"|library|lounge|canteen|cafeteria|cafe|restaurant|shop|store|aisle|ward|clinic|gym|theat(?:re|er)"
    r"|auditorium|station|platform|yard|courtyard|garden|playground|square|plaza|campus)"
)
_PLACE = re.compile(rf"(?:the|this|that|my|our|your) (?:[\w'-]+ ){{0,2}}?{_ROOM}")
_HEREABOUTS = re.compile(r"(?:this|your) .*|\w+ (?:room|area|place|space|scene|zone|site|building)")
_NOT_A_ROOM = r"(?<!parking space)(?<!parking place)(?<!parking area)(?<!charging station)"
_BETWEEN = (
    r"(?: (?:is|was|has|been|looks|seems|stay|stayed|remain|remained|still|now|currently|ever"
    r"|never|not|no longer|always|last|first|completely|totally|really))*"
)
_ALWAYS = re.compile(
    r" (?:always|continuously|constantly|throughout|all along|all the time"
    r"|(?:for )?the (?:whole|entire) time)\b"
)
_EVER = re.compile(
    r"\b(?:ever|never|a (?:time|moment) when|at (?:any|some) (?:point|time|moment))\b"
)
_ASKS_WHEN = re.compile(r"(?:for )?(?:when|what time|how (?:long|often|many times))\b")

_CLAUSE = re.compile(r"(?:(?:but|and|so) )?(?=\S)((?:[^,.;:!?]|[,.:](?=\w))+)(\?)?")
_OPENING = re.compile(
    r"(?:is|are|was|were|has|have|do(?! not)|does|did|can|could|when|what|which|who|where|how"
    r"|for how|check|confirm|verify|make sure|tell me) \S+ \S"
)
_TAG = re.compile(
    r"right|correct|true|ok(?:ay)?|yes(?: or no)?|no|please|robot|\w+(?:n't)? (?:you|it)"
)
_INDIRECT = re.compile(
    r"(?:(?:can|could) you )?(?:is it (?:true|correct|the case)|are you sure|check|confirm|verify"
    r"|make sure|tell me)(?: (?:that|if|whether))? "
)
_DESCRIPTION = re.compile(
    r" (?:with|without|(?<!is )(?<!was )that|which|who|whose|where|and|but|or|says?|saying|said"
    r"|if|unless|because|while|(?<!time )(?<!moment )when"
    r"|reads?|reading|marked|label+ed)\b| ['\"\u201c\u2018]| ?(?<![,.;:!?])[,.;:!?]+(?: |$)"
)
"""Whatever follows this describes a thing, or is an aside, so a negative there denies nothing."""

_EMPTY = r"(?:empty|vacant|unoccupied|deserted)\b(?! of)"

_STATES = (
    (
        rf"(?P<place>{_PLACE.pattern}){_NOT_A_ROOM}(?P<between>{_BETWEEN}) {_EMPTY}",
        r"anyone\g<between> there",
        True,
    ),
    (
        rf"\b(?:the|this) (?:road|street|lane|driveway|crossing|car park|parking lot)"
        rf"(?P<between>{_BETWEEN}) (?:{_EMPTY}|clear\b(?! of))",
        r"there\g<between> a vehicle or a person",
        True,
    ),
    (rf"^does (?P<place>{_PLACE.pattern}) (?:look|seem) {_EMPTY}", "is anyone there", True),
    (rf"^(?:{_ROOM}|is it) {_EMPTY}(?:(?<!it empty)$| (?:in )?here)", "is anyone there", True),
    (
        rf"(?P<place>{_PLACE.pattern}){_NOT_A_ROOM}(?P<between>{_BETWEEN}) occupied\b(?! by)",
        r"anyone\g<between> there",
        False,
    ),
    (
        rf"\b(?:you|we)(?P<between>{_BETWEEN}) (?:alone|on (?:your|our) own|by (?:your|our)sel\w+)",
        r"people\g<between> there",
        True,
    ),
    (
        r"^(?:is|has|have|did) every(?:one|body) (?:left|leave|gone(?: home)?|go home)"
        rf"(?: (?P<place>{_PLACE.pattern}))?(?: yet| already| now)?$",
        "is anyone there",
        True,
    ),
    (
        rf"(?P<place>\b(?:the|this|that|my|our|your)(?: [\w'-]+){{1,3}}?)(?P<between>{_BETWEEN})"
        r" (?:clear|free|empty|devoid) (?:of|from)(?: any| all)?\b(?! charge)",
        r"there\g<between> any",
        True,
    ),
    (
        r"\b(?:out of (?:your |the )?(?:sight|view|picture|frame)|absent|nowhere to be seen)\b",
        "in view",
        True,
    ),
    (r"^have you lost sight of\b", "can you see", True),
    (r"\b(?:did you(?: ever)? lose|have you ever lost) sight of\b", "did you ever see", True),
)
"""A pattern, what it is rewritten as, and whether that says the opposite."""

_OPPOSITES = {
    "no longer": "still",
    "no one": "anyone",
    "no-one": "anyone",
    "nobody": "anyone",
    "nothing": "anything",
    "none": "any",
    "neither": "",
    "never": "ever",
    "not a single": "a",
    "not": "",
    "no": "any",
    "zero": "any",
}
_NEGATIVE = re.compile(
    rf"(?<![-/])\b({'|'.join(_OPPOSITES)})(?= [a-z])(?! only| just)(?! (?:\w+ ){{1,2}}signs?\b)"
)
_TAKES_A_NO = re.compile(
    r"(?:^|\b(?:there|there's|is|are|was|were|has|have|had|did|do|does|been|ever|still|see|seen"
    r"|saw|notice|noticed|spot|spotted|find|found|met|meet|pass|passed) )$"
)
"""Anywhere else it is part of a name, as in "the red no smoking light"."""
_SOME = re.compile(
    r"\b(?:an?|any\w*|some\w*|there)\b.{0,100} \w+ $|\b(?:any|some)(?:one|body|thing) $"
)
"""Before a "not", as in "a man not smiling", this makes it part of a description."""
_CONTRACTED = re.compile(r"\b(is|are|was|were|has|have|do|does|did|could|ca(?=n'))n'?t\b")
_DEPARTED = re.compile(
    r"^(?:(?:is|are) (?P<a>(?:the|my|our|your|that) .+?) (?:gone|missing)"
    r"|(?:has|have) (?P<b>(?:the|my|our|your|that) .+?)(?<! turned)(?<! moved)(?<! gone)"
    r" (?:gone(?: away| missing)?|left|disappeared|vanished)"
    r"|did (?P<c>(?:the|my|our|your|that) .+?) (?:leave|go away|disappear|vanish))"
    rf"(?: {_PLACE.pattern})?(?: yet| already| now)?$"
)
_EITHER = re.compile(rf"\b(?:{_EMPTY}|occupied|absent|alone) or (?!not\b)")
_DENIED_STATE = re.compile(
    r"\b(?:not|no longer) (?!(?:been )?(?:t?here|around|visible|present|in view|in sight))"
)
_EMPTY_ROOM = re.compile(
    r"ist (?:der raum|das zimmer) leer|está vacía la (?:sala|habitación)"
    r"|(?:est-ce que )?la (?:sala|habitación|salle|pièce|stanza) (?:está|est|est-elle|è)"
    r" (?:vacía|vide|vuota)|a sala está vazia|комната пуста(?:я)?"
    r"|房间是?空[的着]吗|部屋は(?:空|無人)ですか|방이 비어 있나요"
    r"|ist (?:niemand|keiner) (?:da|hier)|no hay nadie(?: aquí)?|non c'è nessuno|não há ninguém"
    r"|(?:il n'y a|n'y a-t-il) personne|(?:здесь )?никого нет|没有人吗|誰もいませんか|아무도 없나요"
)


@dataclass(frozen=True)
class Affirmed:
    question: str = ""
    negated: bool = False
    """Whether a yes to this means a no to what was asked."""
    lacking: bool = False
    """Whether a time without the subject is to be looked for. "Always" is this, negated."""
    any_time: bool = False
    """Whether it says "ever" or "always", so that no one sighting can settle it."""
    place: str = ""
    """The room that it named, which has to be the one in view."""

    def at_one_moment(self) -> "Affirmed":
        """Of a single frame, finding the subject lacking is not finding it."""
        return replace(self, negated=self.negated != self.lacking, lacking=False)


def affirm(question: str) -> Affirmed | None:
    """None for a question with no negative in it, and no "ever" or "always"."""
    text = lowered(question)
    if _EMPTY_ROOM.fullmatch(text.strip("¿?\uff1f. ")):
        return Affirmed("Is anyone there?", negated=True)
    if _EITHER.search(text):
        return None
    start = start_of_question(text)
    indirect = _INDIRECT.match(text, start)
    start = indirect.end() if indirect else start
    aside = _DESCRIPTION.search(text, start)
    end = aside.start() if aside else len(text)
    clause, place, absent = _restate(text[start:end])
    # "Isn't it there?" expects a yes if it is; "check that it isn't there" does not.
    if indirect:
        clause = _CONTRACTED.sub(lambda verb: f"{verb[1].replace('ca', 'can')} not", clause)
    clause, always = _ALWAYS.subn("", clause, 1)
    ever, word = _EVER.search(clause), _denial(clause)
    denied = word is not None
    if word:
        clause = clause[: word.start()] + _OPPOSITES[word[1]] + clause[word.end() :]
        clause = clause.replace(" nor ", " or ")
        # "Ever no dog" and "always no dog" speak of its absence; "not always" denies the whole.
        if (always and word[1] != "not") or (ever and ever.start() < word.start()):
            absent, denied = not absent, False
    clause = _DEPARTED.sub(r"has \g<a>\g<b>\g<c> been taken away", " ".join(clause.split()))
    if clause == text[start:end] and not ever:
        return None
    opener = re.sub("is it (?:true|correct|the case)(?: that)?", "tell me if", text[:start])
    restated = (opener + clause + text[end:]).capitalize()
    if _ASKS_WHEN.match(clause):
        # "When was the door not open?" is about the door, and not about a time without one.
        if _DENIED_STATE.search(text[start:end]):
            return None
        return Affirmed(restated, lacking=absent != denied, place=place)
    if clause.startswith("since when"):
        return Affirmed(restated, place=place)
    # "Ever empty" looks for a moment without people, and "always occupied" for none such.
    lacking = absent if ever else bool(always) and not absent
    return Affirmed(restated, (absent != denied) != lacking, lacking, bool(ever or always), place)


def start_of_question(text: str) -> int:
    """Past any preamble, which may have a negative of its own."""
    clauses = [each for each in _CLAUSE.finditer(text) if not _TAG.fullmatch(each[1].strip())]
    opened = [each for each in clauses if _OPENING.match(each[1])]
    asked = opened or [each for each in clauses if each[2]] or clauses[-1:]
    return asked[0].start(1) if asked else 0


def opens_question(text: str) -> bool:
    """Whether some clause of it begins as an English question does."""
    return bool(_OPENING.match(text, start_of_question(text)))


def _denial(clause: str) -> re.Match[str] | None:
    """The first negative word, if it denies the clause as a whole."""
    if word := _NEGATIVE.search(clause):
        before = clause[: word.start()]
        if word[1] in ("no", "zero") and not _TAKES_A_NO.search(before):
            return None
        if _DENIED_STATE.match(clause, word.start()) and _SOME.search(before):
            return None
    return word


def _restate(clause: str) -> tuple[str, str, bool]:
    """The clause in terms of presence, the room that it names, and whether it meant absence."""
    for pattern, presence, absent in _STATES:
        if found := re.search(pattern, clause):
            place = found.groupdict().get("place") or ""
            named = _PLACE.fullmatch(place) and not _HEREABOUTS.fullmatch(place)
            return re.sub(pattern, presence, clause, count=1), place if named else "", absent
    return clause, "", False
