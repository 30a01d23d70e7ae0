"""Reads a question with the text tower of the encoder that is loaded anyway."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch

from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.durations import find_bound, find_duration
from latentstream_ros.language.negation import Affirmed, affirm
from latentstream_ros.language.probe import HEADS, load_probe
from latentstream_ros.language.states import with_state_in_subject
from latentstream_ros.language.subjects import Subjects
from latentstream_ros.models.siglip import Siglip

_SURE = 0.75
_OF_TIME = ("when", "lasting", "often")
_NEVER_POLAR = (*_OF_TIME, "where", "beside", "summary")


@dataclass(frozen=True)
class Reading:
    """What a question asks. The labels are those of `HEADS`."""

    kind: str
    about_now: float
    """The probability that it is about the present view."""
    subjects: Subjects
    polar: bool
    """Whether it asks for a yes or a no."""
    end: str
    duration: float | None
    sense: str
    """How `duration` is meant."""
    change: str
    baseline: str
    named: bool
    """Whether it asks about a change to the subject itself, rather than around it."""
    same: bool
    """Whether a yes means that nothing has changed."""
    replies: tuple[str, ...]
    """What each choice means."""
    affirmed: Affirmed = field(default_factory=Affirmed)
    """For a question in the negative: the positive one, which is what the rest describes."""


def _asks_if_there(predicate: str) -> bool:
    """Being there is no state to ask the VLM about: "was the van there" is "did you see it"."""
    found = re.match(
        r"(?:still |ever )?(?:t?here|around|present|visible|in view|in sight)\b", predicate
    )
    rest = predicate[found.end() :].strip() if found else predicate
    return bool(found) and (rest in ("", "earlier", "before") or find_duration(rest) is not None)


class Reader:
    def __init__(self, encoder: Siglip) -> None:
        self._encoder = encoder
        self._probe = load_probe(encoder)
        find_duration("")

    def read(self, question: str, choices: Sequence[str] = ()) -> Reading:
        if affirmed := affirm(question):
            reading = self._read(affirmed.question, choices)
            if not (reading.kind in ("seen", "past", *_OF_TIME) and reading.subjects.whole):
                affirmed = affirmed.at_one_moment()
            # "Which cup is not full?" is no denial of "Which cup is full?".
            if reading.polar or (reading.kind in _OF_TIME and not affirmed.negated):
                return replace(reading, affirmed=affirmed)
        return self._read(with_state_in_subject(question), choices)

    def _read(self, question: str, choices: Sequence[str]) -> Reading:
        heads, subjects = self._label(question)
        best = {head: max(odds, key=odds.__getitem__) for head, odds in heads.items()}
        replies = tuple(self._reply(choice) for choice in choices)
        polar = {"yes", "no"} <= set(replies) if choices else best["form"] == "polar"
        kinds = heads["kind"]
        if choices:
            # Choices settle the form, and so rule out the kinds that cannot take it.
            barred = _NEVER_POLAR if polar else ("seen", "present")
            kinds = {kind: odds for kind, odds in kinds.items() if kind not in barred}
        kind = max(kinds, key=kinds.__getitem__)
        if polar and kind == "past" and _asks_if_there(subjects.after):
            kind = "seen"
        sense = best["sense"] if heads["sense"][best["sense"]] > _SURE else "within"
        if sense == "older" and re.search(r"\bago\b", question):
            sense = "ago"  # In English, a bound would have been stated.
        return Reading(
            kind=kind,
            about_now=(kinds["now"] + kinds.get("present", 0)) / sum(kinds.values()),
            subjects=subjects,
            polar=polar,
            end=best["end"],
            # "The minute hand" is a thing, not a stretch of time.
            duration=None
            if any(map(find_duration, subjects.phrases()))
            else find_duration(question),
            sense=find_bound(question) or sense,
            change=best["change"],
            baseline=best["baseline"],
            named=bool(best["focus"]),
            same=bool(best["sameness"]),
            replies=replies,
        )

    def _reply(self, choice: str) -> str:
        odds = self._label(choice)[0]["reply"]
        return max(odds, key=odds.__getitem__)

    def _label(self, text: str) -> tuple[dict[str, dict[str, float]], Subjects]:
        """The probability of every label, and the subjects."""
        text = normalise(text) or "?"
        ids, offsets = self._encoder.tokenize(text)
        logits, subject = self._probe(self._encoder.word_states(torch.tensor([ids])))
        heads = {
            head: dict(zip(labels, logits[head][0].softmax(0).tolist(), strict=True))
            for head, labels in HEADS.items()
        }
        return heads, Subjects.find(text, offsets, subject[0].tolist())
