"""Puts a result into the form that was asked for: free text, or one of the choices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from latentstream_ros.errors import InputError
from latentstream_ros.language.phrases import normalise
from latentstream_ros.memory.index import Floats
from latentstream_ros.plan import Plan
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall import results, telling
from latentstream_ros.query.recall.phrasing import Choice, ago, fit_to_count, fit_to_seconds, length
from latentstream_ros.query.recall.results import Result, unsure
from latentstream_ros.query.seeing.search import ABSENT
from latentstream_ros.query.seeing.words import READ
from latentstream_ros.query.seeing.writing import holds

_RULED_OUT = -20.0


def render(result: Result, plan: Plan, inquiry: Inquiry, choices: Sequence[Choice]) -> Finding:
    if isinstance(result, results.Verdict):
        return _yes_or_no(result, plan, choices)
    if choices:
        odds = _weigh(result, plan, inquiry, choices)
        finding = Finding.likeliest([each.text for each in choices], odds, result.frames)
        finding = replace(finding, choice=choices[finding.choice].index)
    else:
        text = _in_words(result, inquiry)
        finding = Finding(text, result.frames, probability=inquiry.vlm.fluency)
    # An answer is no surer than the sighting behind it. But one who offers choices about a thing
    # has good reason to think that it was there.
    trust = float(expit(result.log_odds - ABSENT if choices else result.log_odds))
    return replace(finding.doubted(trust, len(choices)), goal=result.goal)


def _yes_or_no(verdict: results.Verdict, plan: Plan, choices: Sequence[Choice]) -> Finding:
    word = "yes" if (verdict.log_odds > 0) != plan.negated else "no"
    probability = float(expit(abs(verdict.log_odds)))
    text = f"{word.capitalize()}, {verdict.detail}." if verdict.detail else f"{word.capitalize()}."
    finding = Finding(text, verdict.frames, probability=probability, rival=1 - probability)
    if not choices:
        return finding
    for choice in choices:
        if choice.meaning == word:
            return replace(finding, text=choice.text, choice=choice.index)
    raise InputError(f"the answer is {word}, and none of the choices means that")


def _in_words(result: Result, inquiry: Inquiry) -> str:
    match result:
        case results.Age():
            return f"{ago(inquiry.snapshot.now, result.frames[0].time).capitalize()}."
        case results.Length():
            return f"About {length(result.seconds)}."
        case results.Number() | results.Statement():
            return f"{result.text[0].upper()}{result.text[1:]}."
        case results.Ranking():
            return f"{result.things[0].capitalize()}."
        case results.Writing():
            return f'It says "{result.words}".'
        case results.Captions():
            return telling.captions(inquiry, result)
        case results.Changes():
            return telling.changes(inquiry, result)
    assert isinstance(result, results.Description)
    return telling.description(inquiry, result)


def _weigh(result: Result, plan: Plan, inquiry: Inquiry, choices: Sequence[Choice]) -> Floats:
    """The log-odds of each choice. Where the result does not settle them, the models do."""
    odds, question, about = None, inquiry.request.question or plan.text, ""
    match result:
        case results.Age() | results.Length():
            odds = fit_to_seconds(choices, result.seconds)
        case results.Number():
            odds = fit_to_count(choices, result.count)
        case results.Ranking():
            odds = _by_ranking(result, plan, choices)
        case results.Writing():
            odds = _by_writing(result.words, choices)
        case results.Changes() if result.changes:
            odds = telling.weigh_changes(inquiry, result, choices)
        case results.Description():
            question, about = result.question, result.about
    if odds is None:
        return telling.weigh(inquiry, result.frames, question, [c.text for c in choices], about)
    return odds


def _by_ranking(ranking: results.Ranking, plan: Plan, choices: Sequence[Choice]) -> Floats:
    """The choices are the things themselves, "before" and "after", or the things in some order."""
    winner, texts = ranking.things[0], [choice.text for choice in choices]
    if winner in texts:
        right = texts.index(winner)
    elif {"before", "after"} <= set(meanings := [choice.meaning for choice in choices]):
        came_first = (winner == plan.things[0]) != (plan.which == "last")
        right = meanings.index("before" if came_first else "after")
    else:
        noun = normalise(winner).split()[-1]
        right = min(range(len(texts)), key=lambda at: normalise(texts[at]).find(noun))
    return np.where(np.arange(len(choices)) == right, 0, _RULED_OUT)


def _by_writing(words: str, choices: Sequence[Choice]) -> Floats:
    """Of "EXIT" and "FIRE EXIT", the longer is meant if both are there."""
    lengths = np.array([len(each.text) if holds(words, each.text) else 0 for each in choices])
    if not lengths.any():
        raise unsure(f'it says "{words}", which is none of the choices')
    return np.where(lengths == lengths.max(), READ, 0)
