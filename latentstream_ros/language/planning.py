"""From a sentence's labels and spans to a plan. Nothing here looks at the wording."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from latentstream_ros.language.durations import find_count, find_duration
from latentstream_ros.language.labels import Span
from latentstream_ros.language.periods import find_period
from latentstream_ros.language.phrases import (
    qualified,
    setting_of,
    split_determiner,
    without_dangling_end,
)
from latentstream_ros.plan import EARLIER, Plan

_UNSAID = {"person": ("a person",), "occupants": ("a person", "a vehicle"), "it": (EARLIER,)}
_RANGES = {"more": (1, None), "least": (0, None), "fewer": (None, -1), "most": (None, 0)}
"""What each adds to its number to make the least and the most. `exactly` adds nothing to either."""
_RECENT = 30.0
_LEAST_SLACK = 2.0

_SIGHTING = ("things", "excluded", "place", "which")
_FIELDS = {
    "exists": ("things", "every", "excluded", "without", "place", "scope", "negated", "lacking"),
    "verify": ("things", "place", "scope", "which", "negated", "lacking", "text"),
    "describe": (*_SIGHTING, "scope", "text"),
    "read": ("things", "place", "scope", "which", "polar", "text"),
    "locate": (*_SIGHTING, "text"),
    "distance": _SIGHTING,
    "direction": _SIGHTING,
    "when": (*_SIGHTING, "lacking"),
    "duration": (*_SIGHTING, "lacking"),
    "count": ("things", "excluded", "place", "scope", "occasions", "lacking"),
    "order": ("things", "which", "polar"),
    "neighbour": ("things", "which"),
    "summarise": ("things", "excluded", "place"),
    "compare": ("things", "polar", "negated", "change", "baseline"),
    "revisit": ("polar", "negated"),
    "name": ("things", "place"),
    "unsupported": (),
}
"""The fields that mean something to each operation. A stray label sets no other."""


class UnreadError(Exception):
    """A time or a number was found in the question, but not understood."""


@dataclass(frozen=True)
class Labelled:
    text: str
    labels: Mapping[str, str]
    spans: Sequence[Span]

    def phrases(self, kind: str) -> tuple[str, ...]:
        """Each once. Only a name keeps its capitals."""
        found = (self.text[span.start : span.end] for span in self.spans if span.kind == kind)
        cased = (each if self.labels["op"] == "name" else each.lower() for each in found)
        return tuple(dict.fromkeys(" ".join(each.split()) for each in cased))

    def without(self, *kinds: str) -> str:
        text = self.text
        for span in reversed([span for span in self.spans if span.kind in kinds]):
            text = f"{text[: span.start].rstrip()} {text[span.end :].lstrip()}"
        return text.replace(" ?", "?").strip(" ,.:;!") or self.text


def tidied(sentence: Labelled) -> Labelled:
    """A lone article is no thing. Nor, in a list of things to look for, is a setting."""
    spans: list[Span] = []
    op = sentence.labels["op"]
    for span in sentence.spans:
        phrase = sentence.text[span.start : span.end]
        if span.kind == "thing" and split_determiner(f"{phrase} one")[1] == "one":
            continue
        if spans and span.kind == spans[-1].kind == "thing" and op != "order":
            gap = sentence.text[spans[-1].end : span.start]
            if gap.isspace() or (op == "exists" and setting_of(gap + phrase) == phrase):
                span = spans.pop()._replace(end=span.end)
        spans.append(span)
    return replace(sentence, spans=spans)


def plan_of(sentence: Labelled) -> Plan:
    labels = sentence.labels
    things = tuple(map(without_dangling_end, sentence.phrases("thing")))
    things = things or _UNSAID.get(labels["subject"], ())
    if labels["op"] not in ("verify", "describe") and (qualities := sentence.phrases("quality")):
        things = tuple(qualified(thing, " ".join(qualities)) for thing in things)
    texts = {
        "read": " ".join(sentence.phrases("words")),
        "locate": "" if labels["lead"] or not things else f"Where is {things[0]}?",
    }
    whole = Plan(
        labels["op"],
        things,
        every=bool(labels["every"]) and len(things) > 1,
        excluded=sentence.phrases("excluded"),
        without=" and ".join(sentence.phrases("without")),
        place=" ".join(sentence.phrases("place")),
        scope="" if labels["scope"] == "any" else labels["scope"],
        which=labels["which"],
        polar=bool(labels["yn"]),
        negated=bool(labels["not"]),
        lacking=bool(labels["lacking"]),
        occasions=bool(labels["times"]),
        change=labels["change"],
        baseline=labels["baseline"],
        text=texts.get(labels["op"], sentence.without("dropped", "time")),
    )
    plan = Plan(whole.op, **{field: getattr(whole, field) for field in _FIELDS[whole.op]})
    if plan.op in ("locate", "distance", "direction") and plan.place and not things:
        return replace(plan, things=(plan.place,), place="")
    return plan


def with_window(plan: Plan, sentence: Labelled, today: datetime | None) -> Plan:
    """Adds what has to be parsed: the window, and the range of a count."""
    if plan.op == "count" and (numbers := sentence.phrases("number")):
        plan = _with_range(plan, numbers[0], sentence.labels["bound"])
    span = unicodedata.normalize("NFKC", " ".join(sentence.phrases("time")))
    if not span or plan.op in ("name", "unsupported"):
        return plan
    sense = sentence.labels["sense"]
    if sense == "recent":
        return replace(plan, since_ago=_RECENT)
    if sense == "calendar":
        return _with_period(plan, span, today) if today else plan
    if not (length := find_duration(span)):
        raise UnreadError(f"the time {span!r} was not understood")
    slack = max(length / 4, _LEAST_SLACK)
    if sense == "ago":
        return replace(plan, since_ago=length + slack, until_ago=max(length - slack, 0))
    field = {"within": "since_ago", "older": "until_ago", "opening": "opening"}[sense]
    return replace(plan, **{field: length})  # type: ignore[arg-type]


def _with_period(plan: Plan, span: str, today: datetime) -> Plan:
    if not (period := find_period(span, today)):
        raise UnreadError(f"the time {span!r} was not understood")
    since, until = (today.timestamp() - end.timestamp() if end else 0.0 for end in period)
    if since < 0:
        raise UnreadError(f"the time {span!r} has not come yet")
    # "Is the door open today?" is about now.
    if plan.scope == "now" and until <= 0:
        return plan
    return replace(plan, since_ago=round(since, 3), until_ago=round(max(until, 0), 3))


def _with_range(plan: Plan, words: str, bound: str) -> Plan:
    if (number := find_count(words)) is None:
        raise UnreadError(f"the number {words!r} was not understood")
    least, most = _RANGES.get(bound, (0, 0))
    return replace(
        plan,
        at_least=0 if least is None else number + least,
        at_most=-1 if most is None else number + most,
    )
