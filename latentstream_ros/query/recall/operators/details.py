"""What the VLM, or OCR, has to tell of a thing once it has been found."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from latentstream_ros.language.phrases import head_of, setting_of
from latentstream_ros.memory.store import Frame
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.premises import (
    Meant,
    meant,
    require_seen,
    without_false_sureness,
)
from latentstream_ros.query.recall.results import (
    OVERVIEW,
    Description,
    Needs,
    Result,
    Verdict,
    Writing,
    out_of_view,
    unsure,
)
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.search import ABSENT
from latentstream_ros.query.seeing.words import NOT_READ
from latentstream_ros.query.seeing.writing import holds, is_any_writing


def describe(plan: Plan, senses: Senses) -> Description:
    if not plan.things:
        frames, needs = _frames_without_subject(plan, senses)
        return Description(plan.text, frames=frames, needs=needs)
    if senses.choices and not (senses.about_now or plan.which):
        return _among_choices(plan, senses)
    found = _subject(plan, senses)
    sighting = found.sighting
    require_seen(senses, found.thing, sighting)
    if senses.about_now:
        frames = [sighting.frame] if sighting.log_odds > 0 else senses.in_view()
        return Description(plan.text, found.thing, frames=frames)
    return Description(
        plan.text,
        found.thing,
        frames=[sighting.frame],
        log_odds=sighting.log_odds,
        needs=found.needs,
    )


def verify(plan: Plan, senses: Senses) -> Verdict:
    if not plan.things:
        frames, needs = _frames_without_subject(plan, senses)
        return Verdict(frames=frames, log_odds=senses.believe(frames, plan.text), needs=needs)
    found = _subject(plan, senses)
    if not senses.about_now:
        require_seen(senses, found.thing, found.sighting)
    elif found.sighting.log_odds < ABSENT and not senses.forced:
        raise out_of_view(found.thing)
    frames = [found.sighting.frame]
    if (plan.lacking or plan.which == "best") and not senses.about_now:
        frames = senses.views_of(found.thing)  # Was it ever so, or ever not so?
    sign = -1 if plan.lacking else 1
    odds = [sign * senses.believe([frame], plan.text) for frame in frames]
    needs = Needs(everything=True) if max(odds) <= 0 else found.needs
    shown, best = frames[odds.index(max(odds))], without_false_sureness(max(odds), senses)
    return Verdict(frames=[shown], log_odds=best, needs=needs)


def read(plan: Plan, senses: Senses) -> Result:
    """Only OCR answers, so no word is made up."""
    for frame in _frames_to_read(plan, senses):
        if not (found := senses.writing_on(frame)):
            continue
        if not (plan.polar and plan.text):
            return Writing(found.words, frames=[found.frame], log_odds=found.log_odds)
        odds = found.log_odds if holds(found.words, plan.text) else NOT_READ
        return Verdict(f'it says "{found.words}"', frames=[found.frame], log_odds=odds)
    raise unsure("no writing could be made out")


def _subject(plan: Plan, senses: Senses) -> Meant:
    """Of several landmarks, the one that is seen best."""
    found = (_with_its_setting(thing, plan, senses) for thing in plan.things)
    return max(found, key=lambda each: each.sighting.log_odds)


def _with_its_setting(thing: str, plan: Plan, senses: Senses) -> Meant:
    """Any frame shows some wall, so "the wall behind the sink" is looked for beside the sink."""
    found = meant(senses.look_for(thing, apart_from=_apart(plan, senses)), plan.which)
    if found.sighting.log_odds >= senses.least_odds or not (setting := setting_of(thing)):
        return found
    landmark = meant(senses.look_for(setting), plan.which)
    if landmark.sighting.log_odds < senses.least_odds:
        return found
    beside = senses.look_for(head_of(thing), [landmark.sighting.frame]).best
    odds = min(beside.log_odds, landmark.sighting.log_odds)
    if odds < senses.least_odds:
        return found
    return Meant(thing, replace(landmark.sighting, log_odds=odds), landmark.needs)


def _apart(plan: Plan, senses: Senses) -> Sequence[str]:
    """In one view, "What is on the desk besides the lamp?" goes to the VLM as it stands."""
    return () if senses.about_now or senses.choices else plan.excluded


def _frames_without_subject(plan: Plan, senses: Senses) -> tuple[list[Frame], Needs]:
    if senses.about_now:
        return senses.in_view(), Needs()
    if plan.which in ("first", "last"):
        return [senses.frame_at(plan.which)], OVERVIEW
    if senses.choices and plan.op == "describe":
        return senses.best_for_choices(plan.text), OVERVIEW
    return [senses.look_for(plan.text).best.frame], OVERVIEW


def _among_choices(plan: Plan, senses: Senses) -> Description:
    thing = " with ".join(plan.things)
    search, frames = senses.look_for(thing), senses.best_for_choices(thing)
    sighting = senses.look_for(thing, frames).best
    odds = max(float(search.priors.max()), sighting.log_odds) - search.bar
    return Description(
        plan.text,
        thing,
        frames=[sighting.frame] if len(frames) == 1 else frames,
        log_odds=odds,
        needs=OVERVIEW if odds < 0 else Needs(),
    )


def _frames_to_read(plan: Plan, senses: Senses) -> list[Frame]:
    """The likeliest first. A frame's box, if it has one, is what bears the writing."""
    if not plan.things or is_any_writing(plan.things[0]):
        return senses.likely_to_bear_writing(plan.which)
    found = _subject(plan, senses)
    require_seen(senses, found.thing, found.sighting)
    if plan.which:
        return [found.sighting.frame]
    others = itertools.islice(senses.look_for(found.thing).sightings("best"), 1, senses.most_frames)
    return [found.sighting.frame, *(each.frame for each in others)]
