"""English questions that no picture can answer. A VLM answers them all the same, and is sure."""

import re

from latentstream_ros.language.negation import start_of_question
from latentstream_ros.language.phrases import lowered

_OPENING = r"^(?:(?:please )?(?:(?:can|could) you )?tell me,? |do you know )?(?:if |whether )?"
_END = r"(?: (?:right )?now| today| (?:in )?here| please)?\W*$"
_BEYOND_SIGHT = {
    "a sound, a smell or a taste": (
        r"\b(?:you|we)(?:'ve| have| ever| just| still)*"
        r" (?:hear|heard|smell|smell?t|smelled|taste)\b(?! (?:of|about|me)\b)"
        r"|\b(?:it|that|anything|something) (?:smells?|sounds?|tastes?)\b"
        r"|\b(?:any|an?|what|that|the)(?: \w+)? (?:sound|noise|smell|odou?r)s?"
        rf"(?: (?:is|was|did|do|in|from|coming|earlier)\b|{_END})"
        rf"|^(?:is|was) it(?: too| very)? (?:loud|noisy|silent){_END}"
        rf"|^(?:is|was) the [\w ]+ (?:beeping|ringing|barking|buzzing|sounding){_END}"
    ),
    "the future": (
        rf"{_OPENING}(?:(?:when|what|where|who|which|how)(?: \w+)? )?(?:will|won't) "
        r"(?!(?:you|is|was|has)\b)"
        r"|\b(?:is|are) [\w' ]{1,100} going to "
        r"(?:be|come|happen|rain|snow|arrive|return|leave|fall|do)\b"
    ),
    "the time or the date": (
        rf"{_OPENING}(?:what(?:'s| is)? )?(?:the |today's )?(?:current )?"
        rf"(?:time|date|day(?: of the week)?|month|year)(?: is it| it is| is today)?{_END}"
    ),
    "the robot's own state": (
        r"\b(?:what(?:'s| is| are)|how(?:'s| is)|is|tell me) your"
        r" (?:battery|charge|name|speed|velocity|coordinates|ip address|temperature|uptime)\b"
        r"(?! (?:tag|plate|badge|charger|in view|visible))"
        r"|\bhow (?:fast|far|old) (?:are|were|have|did|do) (?:you|we)\b(?! (?:from|see|think))"
        r"|\bhow much (?:battery|charge|power) (?:do you|have you|is left)\b"
        rf"|\bwho (?:are|made|built) you{_END}"
    ),
    "a temperature": (
        rf"\bwhat(?:'s| is) the temperature{_END}|\bhow (?:hot|cold|warm) (?:is|was) it{_END}"
    ),
}


def beyond_sight(question: str) -> str:
    """What the question asks for that a camera cannot give, or empty."""
    text = lowered(question)
    asked = text[start_of_question(text) :]
    return next((what for what, cue in _BEYOND_SIGHT.items() if re.search(cue, asked)), "")
