"""From measurements to a calibration: a logistic fit for each stage, and the bar of a search."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax

from latentstream_ros.calibrating.coco import LEAST_EXAMPLES, Labels
from latentstream_ros.calibrating.measuring import Measurements
from latentstream_ros.memory.index import Floats
from latentstream_ros.query.seeing.calibration import PERSON, STAGES, Calibration, Fit, Likeness

_RIDGE = 1.0
_SECOND_OPINION = 0.5
_EITHER_WAY = ("offset", "broad", "views")
_SEARCHES = 1000
_SEARCH_SIZES = (1, 1, 4, 16, 64)
_VOTE_QUANTILE = 0.98
_LIKENESS = Likeness(same_view=0.78, like_view=0.67, same_scene=0.57, same_place=0.35)
"""Each as a share of the way from the cosine of unrelated pictures to that of identical ones."""


def fit_logistic(
    evidence: Mapping[str, Any], names: Sequence[str], truth: Any, weights: Any
) -> Fit:
    """Over the cases that have a weight, and all of the evidence named."""
    columns = np.stack([np.ravel(evidence[name]) for name in names], 1).astype(float)
    usable = np.isfinite(columns).all(1) & (np.ravel(weights) > 0)
    columns, weights = columns[usable], np.ravel(weights)[usable]
    signs = np.where(np.ravel(truth)[usable], 1, -1)
    mean, spread = columns.mean(0), columns.std(0) + 1e-9
    rows = signs[:, None] * np.column_stack([np.ones(len(columns)), (columns - mean) / spread])

    def loss(guess: Floats) -> tuple[float, Floats]:
        margins, ridge = rows @ guess, _RIDGE * np.append(0, guess[1:])
        gradient = ridge - (weights * expit(-margins)) @ rows
        return float(ridge @ guess / 2 - weights @ log_expit(margins)), gradient

    # In a small sample, a useless witness could otherwise come out as one whose yes means no.
    bounds = [(None if name in _EITHER_WAY else 0, None) for name in ("offset", *names)]
    offset, *slopes = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    scaled = np.array(slopes) / spread
    return Fit(float(offset - scaled @ mean), dict(zip(names, scaled.tolist(), strict=True)))


def case_weights(labels: Labels) -> Floats:
    """A thing that is in many pictures, as a person is, must not speak for all the others."""
    counts = labels.present.sum(0).clip(1)
    share = np.minimum(1, np.sqrt(np.mean(counts) / counts))
    return np.asarray((labels.present | labels.absent) * share)


def draw(labels: Labels, evidence: Mapping[str, Floats], count: int) -> tuple[Any, Floats]:
    """About `count` cases for a dearer stage, and the weights that undo the choice.

    Things that are there, and absent ones that the index takes for present, teach the most.
    """
    weights = case_weights(labels)
    likelihood = expit(fit_logistic(evidence, STAGES["regions"], labels.present, weights)(evidence))
    worth = weights * np.where(labels.present, 1 - likelihood, likelihood) ** 0.75
    chance = np.minimum(1, count * worth / worth.sum())
    drawn = np.random.default_rng(0).random(chance.shape) < chance
    return drawn, np.where(drawn, weights / chance.clip(1e-9), 0)


def fit_calibration(
    encoder: str, model: str, labels: Labels, measured: Measurements, drawn: Mapping[str, Floats]
) -> Calibration:
    """`drawn` has the weights of the cases that each stage was measured on."""
    evidence = dict(measured.evidence)
    limit = float(np.nanquantile(np.abs(evidence["vote"]), _VOTE_QUANTILE))
    for name in ("vote", "close_vote"):
        evidence[name] = evidence[name].clip(-limit, limit)
    evened = _as_rare_as_the_rest(labels, evidence["broad"])
    fits = {
        stage: fit_logistic(evidence, names, labels.present, drawn[stage] * evened)
        for stage, names in STAGES.items()
    }
    known = np.full(labels.present.shape, np.nan)
    for fit in fits.values():
        known = np.where(np.isnan(further := fit(evidence)), known, further)
    search = _fit_searches(labels, known)
    fits = {name: fit.scaled(search.weights["best"], search.offset) for name, fit in fits.items()}
    fits["person"] = _fit_person(labels, search({"best": known, "views": 0}))
    fits["yes_or_no"] = _fit_votes(labels, evidence, drawn["vlm"])
    fits["choice"] = _fit_choices(measured.by_choice)
    base = measured.unrelated
    likeness = Likeness(*(base + share * (1 - base) for share in vars(_LIKENESS).values()))
    return Calibration(encoder, model, fits, max(0, -search.weights["views"]), limit, likeness)


def plausibility(labels: Labels) -> Floats:
    """(pictures, things): how often each thing is found with what else the picture shows."""
    shows = (~labels.absent).astype(float)
    together = shows.T @ shows / (1 + shows.sum(0)[:, None])
    return np.asarray(
        (shows @ together / shows.sum(1, keepdims=True).clip(1) + 1e-3) * labels.absent
    )


def _as_rare_as_the_rest(labels: Labels, broad: Any) -> Floats:
    """Weights without which "a person" would get a head start merely for being in many pictures."""
    weights = case_weights(labels)
    rates = [
        (1 + weights[group & labels.present].sum()) / (1 + weights[group & labels.absent].sum())
        for group in (broad, ~broad)
    ]
    return np.where(broad & labels.present, rates[1] / rates[0], 1.0)


def _fit_searches(labels: Labels, log_odds: Floats) -> Fit:
    """Plays searches through several pictures. In half of them, one picture shows the thing.

    In the others one picture is of a scene where it might well be, since that is when people ask.
    """
    rng, weights = np.random.default_rng(0), case_weights(labels)
    chances = {True: weights * labels.present, False: weights * plausibility(labels)}
    searches = []
    for views, (is_there, chance) in itertools.product(_SEARCH_SIZES, chances.items()):
        # A long walk is seldom without the commonest things.
        chance = chance * labels.absent.mean(0).clip(1e-3) ** (views - 1)
        cases = rng.choice(chance.size, _SEARCHES, p=chance.ravel() / chance.sum())
        for row, thing in zip(*np.unravel_index(cases, chance.shape), strict=True):
            without = log_odds[labels.absent[:, thing], thing]
            others = rng.choice(without, views - 1) if len(without) else []
            searches.append((max([log_odds[row, thing], *others]), views, is_there))
    best, views_searched, truth = np.transpose(searches)
    evidence = {"best": best, "views": np.log(views_searched)}
    return fit_logistic(evidence, list(evidence), truth, np.ones(len(truth)))


def _fit_person(labels: Labels, log_odds: Floats) -> Fit:
    is_person = np.array(labels.things) == PERSON
    yes, no = labels.present & is_person, labels.absent & is_person
    if (fewer := min(yes.sum(), no.sum())) < LEAST_EXAMPLES:
        return Fit(0.0, {"odds": 1.0})
    return fit_logistic(
        {"odds": log_odds}, ["odds"], yes, fewer * (yes / yes.sum() + no / no.sum())
    )


def _fit_votes(labels: Labels, evidence: Mapping[str, Floats], drawn: Floats) -> Fit:
    """The VLM alone, where a yes is as likely as a no, and both are plausible."""
    yes, no = drawn * labels.present, drawn * plausibility(labels)
    weights = (yes / yes.sum() + no / no.sum()) * np.count_nonzero(drawn) / 2
    return fit_logistic(evidence, ["vote"], labels.present, weights)


def _fit_choices(by_choice: Floats) -> Fit:
    """Each model is fitted alone.

    Fitted together, SigLIP would take the VLM's weight, since it names things so well. It is not as
    good at the colours and states that most choices are about.
    """
    vlm, siglip = (_sharpness(scores) for scores in np.moveaxis(by_choice, -1, 0))
    return Fit(0.0, {"vlm": vlm, "siglip": _SECOND_OPINION * siglip})


def _sharpness(scores: Floats) -> float:
    """The factor that makes log-odds of scores (questions, choices), of which choice 0 is right."""
    spread = scores.std() + 1e-9

    def loss(guess: Floats) -> float:
        right = log_softmax(scores / spread * guess, axis=1)[:, 0]
        return float(_RIDGE * guess @ guess / 2 - right.sum())

    return float(minimize(loss, np.ones(1), bounds=[(0, None)]).x[0] / spread)
