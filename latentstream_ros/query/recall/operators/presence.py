"""Whether a thing is, or was, in view."""

from dataclasses import replace

from latentstream_ros.memory.store import Frame
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.counting import odds_of_range
from latentstream_ros.query.recall.operators.premises import without_false_sureness
from latentstream_ros.query.recall.phrasing import ago
from latentstream_ros.query.recall.results import Needs, Verdict, inseparable, unsure
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.vocabulary import is_person

_JUST_ONE = Plan("count", at_least=1, at_most=1)


def exists(plan: Plan, senses: Senses) -> Verdict:
    """A list is looked for one thing at a time. The evidence for a no is the nearest miss."""
    # All are there if the least likely is; all were there throughout if none was ever lacking.
    deciding = min if plan.every != plan.lacking and plan.things[1:] else max
    sightings = [_look_for(thing, plan, senses) for thing in plan.things]
    sighting = deciding(sightings, key=lambda each: each.log_odds)
    found = sighting.log_odds > 0
    if found and plan.lacking and not plan.every:
        _require_all_lacking(plan, senses, sighting.frame)
    return Verdict(
        _detail(plan, senses, sighting.frame, found),
        frames=[sighting.frame],
        log_odds=sighting.log_odds,
        needs=Needs(everything=not found),
    )


def _require_all_lacking(plan: Plan, senses: Senses, frame: Frame) -> None:
    """A yard without people at one time, and without vehicles at another, was never empty."""
    searches = (senses.look_for(thing, [frame]) for thing in plan.things)
    if plan.things[1:] and any(search.best.log_odds > 0 for search in searches):
        raise unsure("each was out of view at some time, but perhaps not all at once")


def _detail(plan: Plan, senses: Senses, frame: Frame, found: bool) -> str:
    """A bare yes or no to "Is there no dog?" could be taken either way."""
    if senses.about_now:
        return f"{'one' if found != plan.lacking else 'none'} is in view" if plan.negated else ""
    if not found:
        return "none was seen" if plan.negated and not plan.lacking else ""
    when = ago(senses.now, frame.time)
    return f"{'none' if plan.lacking else 'one'} was in view {when}" if plan.negated else when


def _look_for(thing: str, plan: Plan, senses: Senses) -> Sighting:
    if plan.excluded:
        return _other_than(thing, plan, senses)
    sighting = senses.look_for(thing, lacking=plan.lacking).best
    if plan.without and sighting.log_odds > 0:
        return _without(thing, plan.without, sighting, senses)
    return replace(sighting, log_odds=without_false_sureness(sighting.log_odds, senses))


def _other_than(thing: str, plan: Plan, senses: Senses) -> Sighting:
    """Yes if it shows without them. No if it never shows, or only as one of them, alone."""
    if plan.lacking:
        raise inseparable(plan.excluded)
    if (apart := senses.look_for(thing, apart_from=plan.excluded).best).log_odds > 0:
        return apart
    if (sighting := senses.look_for(thing).best).log_odds <= 0:
        return sighting
    # In "anyone apart from the dog", the one person in view is not the one left out.
    if is_person(thing):
        raise inseparable(plan.excluded)
    known = max(senses.look_for(other, [sighting.frame]).best.log_odds for other in plan.excluded)
    if (alone := min(known, _is_alone(thing, sighting, senses))) <= 0:
        raise inseparable(plan.excluded)
    return replace(sighting, log_odds=-alone)


def _without(thing: str, lacked: str, sighting: Sighting, senses: Senses) -> Sighting:
    """The models find "a man with a hat", but take "a man without a hat" for the same."""
    having = f"{thing} with {lacked}"
    if (has := senses.look_for(having, [sighting.frame]).best.log_odds) <= 0:
        return replace(sighting, log_odds=min(sighting.log_odds, -has))
    if senses.about_now and _is_alone(thing, sighting, senses) > 0:
        return replace(sighting, log_odds=-has)
    raise unsure(f"{having!r} was seen, and any others cannot be told apart")


def _is_alone(thing: str, sighting: Sighting, senses: Senses) -> float:
    return odds_of_range(_JUST_ONE, senses.count_in(sighting.frame, thing))
