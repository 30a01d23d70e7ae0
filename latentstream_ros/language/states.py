"""Makes a state part of the thing to look for: "when was the door open" is about an open door."""

import re

_PAIRS = (
    *(("open", "closed"), ("ajar", "closed"), ("shut", "open"), ("on", "off"), ("lit", "unlit")),
    *(("full", "empty"), ("clean", "dirty"), ("tidy", "messy"), ("wet", "dry")),
    *(("blocked", "clear"), ("occupied", "free"), ("asleep", "awake"), ("sleeping", "awake")),
    *(("standing", "sitting"), ("broken", "intact"), ("folded", "unfolded")),
)
_OPPOSITE = {second: first for first, second in reversed(_PAIRS)} | dict(_PAIRS)
_BEFORE_A_NOUN = {"on": "switched on", "off": "switched off", "asleep": "sleeping", "ajar": "open"}
_ASKED = re.compile(
    r"(?P<opening>\b(?:when|what time|how long|how often|how many times)"
    r" (?:was|were|has|have)(?: the (?:last|first) time)? "
    r"(?:the|my|our|your|that)) (?P<thing>[\w' -]{1,100}?)"
    r"(?P<adverbs>(?: (?:was|were|last|first|been|left)){0,4})(?P<denied> not)?"
    r"(?: switched| turned)?"
    rf" (?P<state>{'|'.join(_OPPOSITE)})(?= (?:for|last|in the|today|yesterday|this)\b|\W*$)",
    re.IGNORECASE,
)


def is_state(word: str) -> bool:
    return word in _OPPOSITE


def with_state_in_subject(question: str) -> str:
    return _ASKED.sub(_restated, question, 1)


def _restated(asked: re.Match[str]) -> str:
    state = _OPPOSITE[asked["state"].lower()] if asked["denied"] else asked["state"].lower()
    thing = f"{_BEFORE_A_NOUN.get(state, state)} {asked['thing']}"
    return f"{asked['opening']} {thing}{asked['adverbs'].replace(' left', '')} there"
