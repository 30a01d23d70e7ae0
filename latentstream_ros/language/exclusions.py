"""What an English question leaves out, as in "any animal other than the dog".

To both models, naming the dog there is one more reason to find it.
"""

import re
from dataclasses import dataclass

from latentstream_ros.language.phrases import lowered, members

_CUE = re.compile(
    r"\b(?:other than|apart from|aside from|except(?: for)?|excluding|not counting"
    r"|besides|(?:(?<=thing )|(?<=nyone )|(?<=o one )|(?<=body ))but) "
    r"(?!(?:is|are|was|were|did|do|have|has|can|what|when|where|i)\b)"
)
_LOOSELY = re.compile(r"^$|\b(?:any\w*|some\w+|no\w*|other|another|else|what|which|who|\w+s) ")
"""Without one of these before it, "besides" is likelier a slip for "beside"."""
_NO_EXCEPTION = re.compile(
    r"^(?:is|are|was|were) the (?!.*\b(?:empty|clear|free|deserted|vacant)\b)"
    r"|^[^\"\u201c]*[\"\u201c][^\"\u201d]*$"
)
"""Before the cue: one thing, as in "Is the chair set apart from…", or an open quotation."""
_ENDS = (
    r"$|[.;:!?]|,(?! (?:an?|the|my|and|or) )"
    r"|(?<! who)(?<! that)(?<! which) (?:is|are|was|were|did|do|have|has|can you|what|when|how"
    r"|t?here|around|present|visible|nearby|(?:right )?now|today|earlier|recently|yet|so far|been"
    r"|where|at the moment|during|within|since|c[oa]me|(?:enter|pass|appear|arrive?)(?:e?d)?"
    r"|in (?:view|sight|here|front of you)|(?:\w+ ){2}ago"
    r"|(?:in|over) (?:the|this|your) (?:last|past|first|room|area|view|picture|frame|image))\b"
)
_OPENED = re.compile(r"(?:is|are|was|were|has|have|did|does) (?!there|you)")
"""Here the question's own verb is still to come: "Is anyone but the nurse wearing gloves?"."""
_BARE = re.compile(r"(?:did|does|has|is|was) (?:any|some|no) ?(?:one|body)(?: else)? ")
_VERB = re.compile(r" (?!(?:in|on|at|by|with|of|near|and|or) )\w+(?: (?:an?|the|my|any) |\W*$)")
_ONESELF = ("you", "yourself")


@dataclass(frozen=True)
class Exclusion:
    things: tuple[str, ...]
    rest: str
    """The question without them."""


def find_exclusion(question: str) -> Exclusion | None:
    text = lowered(question)
    if not (cue := _CUE.search(text)):
        return None
    before, after = text[: cue.start()], text[cue.end() :]
    if _NO_EXCEPTION.match(before):
        return None
    if cue[0] == "besides " and not _LOOSELY.search(re.sub("^(?:is|was|has|does) ", "", before)):
        return None
    ends = [_ENDS] if before else [_ENDS, " (?:which|who) "]
    if _OPENED.match(before):
        ends.append(r" \w{2,}(?:ing|ed) (?=\w)")
    end = re.search("|".join(ends), after)
    assert end
    if _BARE.fullmatch(before) and not after[end.start() :].strip("?. "):
        end = _VERB.search(after) or end
    things = members(after[: end.start()].replace(",", ""))[0]
    rest = re.sub(r" (?:other|else)\b", "", before.rstrip(" ,")) + after[end.start() :].lstrip(",")
    kept = tuple(thing for thing in things if thing not in _ONESELF)
    return Exclusion(kept, rest.strip().capitalize()) if things[0] and rest.strip(" ?") else None
