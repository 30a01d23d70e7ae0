"""Turns a question into a plan."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import torch
from safetensors import safe_open

from latentstream_ros.errors import InputError
from latentstream_ros.language.periods import find_period
from latentstream_ros.language.planning import Labelled, UnreadError, plan_of, tidied, with_window
from latentstream_ros.language.tagger import FITTED, TEXT_MODEL, Tagger
from latentstream_ros.models.weights import model_folder
from latentstream_ros.plan import OPERATIONS, Plan

_SURE = 0.6
"""The least probability of a label on which the answer turns."""
_PLAINLY = 0.85
"""The least probability of a label that replaces the thing, or keeps the memory out of reach."""
_SAME_NEED = 0.7
"""The least cosine between two wordings of one need."""
_NEVER_POLAR = ("describe", "locate", "distance", "direction", "when", "duration", "neighbour")
_NEVER_AMONG_CHOICES = ("exists", "verify", "distance", "direction", "name", "unsupported")


@dataclass(frozen=True)
class Reading:
    plan: Plan
    doubt: str = ""
    """Why the plan may not be what was asked; empty if the reader is sure."""


class Reader:
    """Any thread may use it."""

    def __init__(self, tagger: Tagger) -> None:
        with safe_open(FITTED, "pt") as file:
            names = file.keys()
            weights = {name: file.get_tensor(name).float() for name in names}
            self._things_for_needs = json.loads(file.metadata()["things"])
        self._needs = weights.pop("needs")
        tagger.fitted.load_state_dict(weights)
        self._tagger = tagger.eval().requires_grad_(False)
        find_period("", datetime.now())  # Builds the tables of names now, and not in a question.
        self.meaning_of = functools.lru_cache(256)(self._meaning_of)

    @classmethod
    def load(cls) -> "Reader":
        with torch.random.fork_rng([]):
            return cls(Tagger(model_folder(TEXT_MODEL)))

    def read(
        self, question: str, choices: Sequence[str] = (), today: datetime | None = None
    ) -> Reading:
        """Without `today`, as in a video, words of the calendar set no window."""
        heads, spans = self._tagger.label(question)
        labels = {head: max(odds, key=odds.__getitem__) for head, odds in heads.items()}
        polar = {"yes", "no"} <= set(map(self.meaning_of, choices))
        if choices:
            # The choices settle the form, and so rule out the operations that cannot take it.
            barred = (*_NEVER_POLAR, "summarise", "name") if polar else _NEVER_AMONG_CHOICES
            allowed = (op for op in OPERATIONS if op not in barred)
            labels["op"] = max(allowed, key=heads["op"].__getitem__)
            labels["yn"] = "yn" if polar else ""
        if labels["subject"] == "need" and heads["subject"]["need"] < _PLAINLY:
            labels["subject"] = ""
        if (
            labels["op"] in ("describe", "read", "count")
            and max(heads["scope"].values()) < _PLAINLY
        ):
            labels["scope"] = "any"
        labelled = tidied(Labelled(question, labels, spans))
        plan = plan_of(labelled)
        if labels["subject"] == "need" and plan.things and plan.op in ("locate", "exists"):
            plan = replace(plan, things=self._things_for(plan.things), text="")
        guessing = bool(choices) and not polar
        if guessing and len(plan.things) < OPERATIONS[plan.op]:
            plan = replace(plan, op="describe", text=question)
        try:
            plan = with_window(plan, labelled, today)
            plan.check()
        except (UnreadError, InputError) as error:
            return Reading(plan, str(error))
        return Reading(plan, "" if guessing else _doubt(plan, heads, labels))

    def _meaning_of(self, choice: str) -> str:
        """One of the labels of the head `choice`."""
        odds = self._tagger.label(choice)[0]["choice"]
        best = max(odds, key=odds.__getitem__)
        return best if odds[best] > _SURE else "other"

    def _things_for(self, needs: tuple[str, ...]) -> tuple[str, ...]:
        """What meets the likest known need. SigLIP can make something of any other as it stands."""
        cosine, at = (self._needs @ self._tagger.embed(needs).T).amax(1).max(0)
        return tuple(self._things_for_needs[at]) if cosine > _SAME_NEED else needs[-1:]


def _doubt(plan: Plan, heads: dict[str, dict[str, float]], labels: dict[str, str]) -> str:
    matters = {"op": "what is asked"}
    if plan.is_yes_or_no:
        matters |= {"not": "whether it is negative", "lacking": "whether it means always"}
    if plan.op == "exists" and not (plan.since_ago or plan.until_ago or plan.opening):
        matters["scope"] = "whether it is about now"
    unclear = (what for head, what in matters.items() if heads[head][labels[head]] < _SURE)
    return next((f"it is not clear {what}" for what in unclear), "")
