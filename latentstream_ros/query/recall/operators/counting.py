"""How many distinct things there are, and on how many occasions a thing was seen."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
from scipy.special import logit

from latentstream_ros.memory.index import Floats
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.premises import meant, require_seen, search_for
from latentstream_ros.query.recall.phrasing import counted
from latentstream_ros.query.recall.results import (
    OVERVIEW,
    Description,
    Needs,
    Number,
    Result,
    Verdict,
    inseparable,
    unsure,
)
from latentstream_ros.query.recall.senses import MOST_IN_A_FRAME, Senses
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.spots import one_for_each_object

MOST_COUNTED = 100
_SURE_COUNT = math.log(0.7)
"""In clutter, a small VLM says "two" to anything, but with less than this probability."""


def count(plan: Plan, senses: Senses) -> Result:
    if plan.occasions:
        return _occasions(plan, senses)
    thing, *holders = plan.things
    if plan.excluded and not senses.choices:
        raise inseparable(plan.excluded)
    search = senses.look_for(holders[-1] if holders else thing)
    found = meant(search, plan.which)
    sighting, frames = found.sighting, [found.sighting.frame]
    if plan.has_range and sighting.log_odds <= 0:
        odds = -sighting.log_odds if plan.allows(0) else sighting.log_odds
        return Verdict(frames=frames, log_odds=odds, needs=Needs(everything=True))
    require_seen(senses, search.thing, sighting)
    if senses.choices and not plan.has_range:
        question = plan.text or f"How many {thing} are there?"
        return Description(question, thing, frames=frames, log_odds=sighting.log_odds)
    in_frame = senses.count_in(sighting.frame, thing, *holders[-1:])
    if plan.has_range:
        odds = float(np.clip(odds_of_range(plan, in_frame), -sighting.log_odds, sighting.log_odds))
        return Verdict(frames=frames, log_odds=odds, needs=Needs(odds <= 0 or plan.at_most >= 0))
    number, sure = int(in_frame.argmax()) + 1, in_frame.max() > _SURE_COUNT
    if sighting.frame.spot and not (senses.about_now or holders or plan.which):
        return _objects(search, number if sure else 1)
    if not sure:
        raise unsure(f"the model cannot tell how many there are; {number} is its best guess")
    odds = min(sighting.log_odds, float(logit(np.exp(in_frame.max()))))
    return Number(number, str(number), frames=frames, log_odds=odds, needs=found.needs)


def _objects(search: Search, in_one_frame: int) -> Number:
    """By their spots. Things that stand close together have one spot, which the VLM may notice."""
    sightings = itertools.islice(search.sightings("best"), MOST_COUNTED)
    objects = list(one_for_each_object(each for each in sightings if each.frame.spot))
    objects = objects or [search.best]
    if in_one_frame > len(objects):
        raise unsure(f"there are {len(objects)} by position, but the model counts {in_one_frame}")
    frames, odds = [each.frame for each in objects], min(each.log_odds for each in objects)
    return Number(len(objects), str(len(objects)), frames=frames, log_odds=odds, needs=OVERVIEW)


def odds_of_range(plan: Plan, in_frame: Floats) -> float:
    """The log-odds that a count of at least one, as `Senses.count_in` gives it, is in the range."""
    if max(plan.at_least - 1, plan.at_most) >= MOST_IN_A_FRAME:
        raise unsure(f"the model cannot count past {MOST_IN_A_FRAME}")
    allowed = np.array([plan.allows(number + 1) for number in range(len(in_frame))])
    # The model leaves a little on every number, which must not add up against the likeliest.
    inside, outside = (in_frame[each].max(initial=-math.inf) for each in (allowed, ~allowed))
    return float(inside - outside)


def _occasions(plan: Plan, senses: Senses) -> Result:
    search = search_for(plan, senses)
    found = _apart_in_time(
        itertools.islice(search.sightings("newest", doubtful=True), 2 * MOST_COUNTED)
    )
    number, shown = min(len(found), MOST_COUNTED), found[: senses.most_frames] or [search.best]
    if not found:
        needs = Needs(everything=True)
    elif plan.has_range and plan.at_most < 0 and plan.allows(number):
        needs = Needs()  # Only "at least so often" stays true whatever was missed.
    else:
        needs = Needs(watched=True, glimpsed=(None, None))
    frames, sureness = [each.frame for each in shown], min(abs(each.log_odds) for each in shown)
    if sureness < senses.least_odds and not senses.forced:
        raise unsure(f"it is a toss-up whether {search.thing!r} was seen each time")
    text = f"{'at least ' if number == MOST_COUNTED else ''}{counted(number, 'time')}"
    if plan.has_range:
        odds = sureness if plan.allows(number) else -sureness
        return Verdict(text, frames=frames, log_odds=odds, needs=needs)
    return Number(number, text, frames=frames, log_odds=sureness, needs=needs)


def _apart_in_time(newest_first: Iterable[Sighting]) -> list[Sighting]:
    """Cameras that saw it together count once."""
    found: list[Sighting] = []
    for each in newest_first:
        if not found or each.last.time < found[-1].first.time:
            found.append(each)
    return found
