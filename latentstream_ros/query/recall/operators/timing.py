"""When, for how long, and in what order. Times come from the evidence alone."""

from latentstream_ros.clock import SECOND
from latentstream_ros.language.phrases import normalise
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.premises import Meant, meant, require_seen, search_for
from latentstream_ros.query.recall.results import (
    OVERVIEW,
    Age,
    Description,
    Length,
    Needs,
    Ranking,
    Result,
    Verdict,
    unsure,
)
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.search import ABSENT


def when(plan: Plan, senses: Senses) -> Result:
    found = _sighting(plan, senses)
    sighting = found.sighting
    frame = sighting.first if plan.which in ("first", "second") else sighting.last
    if sighting.log_odds < 0 and any(choice.meaning == "no" for choice in senses.choices):
        return Verdict(frames=[frame], log_odds=sighting.log_odds, needs=Needs(everything=True))
    seconds = (senses.now - frame.time) / SECOND
    return Age(seconds, frames=[frame], log_odds=sighting.log_odds, needs=found.needs)


def duration(plan: Plan, senses: Senses) -> Length:
    """For how long the thing stayed in view, the last time or the first."""
    sighting = _sighting(plan, senses).sighting
    seconds = (sighting.last.time - sighting.first.time) / SECOND + senses.period
    frames = [sighting.last, sighting.first]
    return Length(seconds, frames=frames, log_odds=sighting.log_odds, needs=OVERVIEW)


def order(plan: Plan, senses: Senses) -> Result:
    """Looks each thing up alone, and compares their times."""
    things, end = _things_to_order(plan, senses), "last" if plan.which == "last" else "first"
    if len(things) < 2:
        raise unsure("an order needs two things, in the question or as its choices")
    found = {thing: meant(senses.look_for(thing), end).sighting for thing in things}
    if not senses.choices:
        for thing, sighting in found.items():
            require_seen(senses, thing, sighting)
    frames = {thing: each.last if end == "last" else each.first for thing, each in found.items()}
    # Among many choices, one that was never seen is out of the running.
    running = [thing for thing in things if found[thing].log_odds >= ABSENT]
    ranked = sorted(
        running if len(running) > 1 else things,
        key=lambda thing: frames[thing].time,
        reverse=end == "last",
    )
    if frames[ranked[0]].time == frames[ranked[1]].time:
        raise unsure("both were seen at the same moment")
    evidence, odds = [frames[each] for each in ranked], min(found[x].log_odds for x in ranked[:2])
    if not plan.polar:
        return Ranking(ranked, frames=evidence, log_odds=odds, needs=OVERVIEW)
    # As with any choices, one who offers them has good reason to think that both were there.
    odds = max(odds - ABSENT if senses.choices else odds, senses.least_odds / 2 + 0.01)
    return Verdict(
        frames=evidence, log_odds=odds if ranked[0] == things[0] else -odds, needs=OVERVIEW
    )


def neighbour(plan: Plan, senses: Senses) -> Description:
    """What came just before, or just after, a thing."""
    sighting = senses.look_for(plan.things[-1]).best
    require_seen(senses, plan.things[-1], sighting)
    frame = senses.scene_beside(sighting, before=plan.which == "first")
    return Description("What is in this image?", frames=[frame], needs=OVERVIEW)


def _sighting(plan: Plan, senses: Senses) -> Meant:
    found = meant(search_for(plan, senses), plan.which or "last")
    if plan.lacking and found.sighting.log_odds < 0 and not senses.choices:
        raise UnansweredError(Status.NOT_SEEN, f"{found.thing!r} was in view throughout")
    require_seen(senses, found.thing, found.sighting)
    return found


def _things_to_order(plan: Plan, senses: Senses) -> list[str]:
    """The choices, unless they only say how the question's own things were ordered."""
    texts, meanings = [c.text for c in senses.choices], {c.meaning for c in senses.choices}
    nouns = {normalise(thing).rpartition(" ")[2] for thing in plan.things}
    sequences = len(nouns) > 1 and all(noun in normalise(text) for noun in nouns for text in texts)
    relations = plan.polar or {"before", "after"} <= meanings
    return list(dict.fromkeys(plan.things if relations or sequences or not texts else texts))
