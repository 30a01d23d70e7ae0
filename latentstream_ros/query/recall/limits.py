"""Keeps from the models what they would answer wrongly, and with confidence."""

import re
from dataclasses import replace

from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.reading import Reading
from latentstream_ros.language.unseeable import beyond_sight
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall.looking import search_as_asked
from latentstream_ros.query.recall.replies import inseparable

_OF_PRESENCE = ("present", "seen")
_OF_SIGHTINGS = ("when", "lasting", "often", "where", "listing")
_ANYTHING = re.compile(r"(?:(?:any|some|no) ?thing|(?:any )?(?:things?|objects?))?")


def require_visible(inquiry: Inquiry, reading: Reading, question: str) -> None:
    """Choices other than yes and no ask for the best guess, and get it."""
    if (reading.polar or not inquiry.request.choices) and (what := beyond_sight(question)):
        raise UnansweredError(Status.UNSURE, f"a camera cannot show {what}")


def require_separable(inquiry: Inquiry, reading: Reading) -> None:
    """A thing can be left out only of a search for some named kind of thing."""
    subjects, kind = reading.subjects, reading.kind
    if kind in _OF_PRESENCE and (
        subjects.before.endswith(" only") or subjects.whole.startswith("only ")
    ):
        raise UnansweredError(Status.UNSURE, "the models cannot tell that there is nothing else")
    guessing = inquiry.request.choices and not reading.polar
    if not reading.excluded or guessing or kind == "summary":
        return
    named = not (_ANYTHING.fullmatch(subjects.whole) or reading.amount or reading.affirmed.lacking)
    if kind in ("now", "past"):
        # "What is on the desk besides the lamp?" goes to the VLM as it stands.
        separable = not reading.polar or (named and not reading.affirmed.question)
    elif kind in _OF_SIGHTINGS:
        separable = named and search_as_asked(inquiry, reading).best.log_odds > 0
    else:
        separable = named and kind in _OF_PRESENCE and reading.polar
    if not separable:
        raise inseparable(reading.excluded)


def without_excluded_choices(inquiry: Inquiry, reading: Reading) -> Reading:
    """Takes "a dog" out of the request for "Which animal did you see besides the dog?"."""
    choices, heads = inquiry.request.choices, [_bare(other) for other in reading.excluded]
    kept = [at for at, choice in enumerate(choices) if _bare(choice) not in heads]
    if reading.polar or not kept or len(kept) == len(choices):
        return reading
    inquiry.request = replace(inquiry.request, choices=tuple(choices[at] for at in kept))
    return replace(reading, replies=tuple(reading.replies[at] for at in kept))


def _bare(phrase: str) -> str:
    return re.sub("^(?:an?|the|my|any) |s$", "", normalise(phrase))
