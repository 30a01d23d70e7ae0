"""Reads a question with the text tower of the encoder that is loaded anyway."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from latentstream_ros.language import grammar
from latentstream_ros.language.amounts import find_amount
from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.durations import find_duration
from latentstream_ros.language.exclusions import Exclusion, find_exclusion
from latentstream_ros.language.negation import affirm
from latentstream_ros.language.probe import HEADS, load_probe
from latentstream_ros.language.reading import Reading
from latentstream_ros.language.remarks import without_remarks
from latentstream_ros.language.states import with_state_in_subject
from latentstream_ros.language.subjects import Subjects
from latentstream_ros.models.siglip import Siglip

_SURE = 0.75
_OF_TIME = ("when", "lasting", "often")
_NEVER_POLAR = (*_OF_TIME, "where", "beside", "summary")


class Reader:
    def __init__(self, encoder: Siglip) -> None:
        self._encoder = encoder
        self._probe = load_probe(encoder)
        find_duration("")

    def gist(self, question: str) -> str:
        """What there is to `read` of a question that comes with remarks."""
        return without_remarks(question, lambda text: self.read(text).subjects.phrases())

    def read(self, question: str, choices: Sequence[str] = ()) -> Reading:
        exclusion = find_exclusion(question) or Exclusion((), question)
        reading = replace(self._read_counting(exclusion.rest, choices), excluded=exclusion.things)
        return grammar.as_listing(reading, exclusion.rest)

    def _read_counting(self, question: str, choices: Sequence[str]) -> Reading:
        if amount := find_amount(question):
            reading = self._read_positively(amount.rest, choices)
            if reading.polar and reading.kind in ("present", "seen") and reading.subjects.whole:
                return replace(reading, amount=amount)
        return self._read_positively(question, choices)

    def _read_positively(self, question: str, choices: Sequence[str]) -> Reading:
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
        # Choices settle the form, and so rule out the kinds that cannot take it.
        barred = () if not choices else _NEVER_POLAR if polar else ("seen", "present")
        left = grammar.possible(heads["kind"].keys() - barred, subjects.text)
        kinds = {kind: odds for kind, odds in heads["kind"].items() if kind in left}
        reading = Reading(
            kind=max(kinds, key=kinds.__getitem__),
            about_now=(kinds.get("now", 0) + kinds.get("present", 0)) / sum(kinds.values()),
            subjects=subjects,
            polar=polar,
            end=best["end"],
            # "The minute hand" is a thing, not a stretch of time.
            duration=None
            if any(map(find_duration, subjects.phrases()))
            else find_duration(question),
            sense=best["sense"] if heads["sense"][best["sense"]] > _SURE else "within",
            change=best["change"],
            baseline=best["baseline"],
            named=bool(best["focus"]),
            same=bool(best["sameness"]),
            replies=replies,
        )
        return grammar.corrected(reading)

    def _reply(self, choice: str) -> str:
        odds = self._label(choice)[0]["reply"]
        best = max(odds, key=odds.__getitem__)
        # A yes and a no among the choices settle the question's form, so a guess must not count.
        return "other" if best in ("yes", "no") and odds[best] < 0.5 else best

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
