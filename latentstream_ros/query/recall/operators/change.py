"""Then against now, in the place in view."""

from latentstream_ros.clock import SECOND
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.operators.premises import meant
from latentstream_ros.query.recall.phrasing import ago
from latentstream_ros.query.recall.results import (
    Age,
    Changes,
    Needs,
    Result,
    Statement,
    Verdict,
    unsure,
)
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.changes import Comparison
from latentstream_ros.query.seeing.search import ABSENT

_PIXEL_ODDS = 4.0
"""The weight of the pixels' verdict. A small VLM cannot overrule it; a sure, large one can."""


def revisit(plan: Plan, senses: Senses) -> Result:
    """Whether, or when, the robot was here before its present stay."""
    in_view = senses.in_view()
    visit = max(map(senses.earlier_visit, in_view), key=lambda each: each.log_odds)
    if visit.frame is None:
        if not plan.polar:
            raise UnansweredError(Status.NOT_SEEN, "no earlier visit to this place is in memory")
        return Verdict(frames=in_view, log_odds=visit.log_odds, needs=Needs(everything=True))
    frames, time = [visit.frame], visit.frame.time
    if plan.polar:
        return Verdict(ago(senses.now, time), frames=frames, log_odds=visit.log_odds)
    return Age((senses.now - time) / SECOND, frames=frames, log_odds=visit.log_odds)


def compare(plan: Plan, senses: Senses) -> Result:
    thing, in_view = plan.things[0] if plan.things else "", senses.in_view()
    now = senses.look_for(thing, in_view).best.frame if thing and in_view[1:] else in_view[0]
    asks_if_gone = bool(thing) and plan.polar and plan.change == "gone"
    if asks_if_gone and (verdict := _gone(thing, now, senses)):
        return verdict
    found = _first_difference(plan, senses, now, thing)
    frames, asked = [now, found.then], [c for c in found.changes if c.kind == plan.change]
    if asks_if_gone and not asked and senses.look_for(thing, in_view).best.log_odds < ABSENT:
        raise unsure(f"{thing!r} is not in view, and was not seen here")
    if found.unclear and not (found.changes or senses.forced):
        raise unsure("the earlier view is from another spot, and what differs may be only parallax")
    if found.changes and not plan.polar:
        return Changes(asked or found.changes, frames=frames)
    # Whatever was added or taken away has moved too.
    counted = asked if plan.change in ("added", "gone") else found.changes
    question = "Has anything changed between the first image and the second?"
    odds = senses.believe(frames, question) + (_PIXEL_ODDS if counted else -_PIXEL_ODDS)
    if plan.polar or (odds < 0 and any(choice.meaning == "no" for choice in senses.choices)):
        return Verdict(frames=frames, log_odds=odds, needs=Needs(everything=odds < 0))
    if odds > 0 or senses.choices:
        return Changes((), frames=frames)
    return Statement("nothing has changed", frames=frames, log_odds=-odds, needs=Needs(True))


def _gone(thing: str, now: Frame, senses: Senses) -> Verdict | None:
    """Settled if it is in view, or was last seen in this place.

    It may have come and gone since the views that a comparison would take.
    """
    present = senses.look_for(thing, [now]).best
    if present.log_odds > 0:
        return Verdict(frames=[present.frame], log_odds=-present.log_odds)
    found = meant(senses.look_for(thing), "last")
    last, odds = found.sighting.last, min(-present.log_odds, found.sighting.log_odds)
    if odds > 0 and senses.is_same_place(last, now):
        return Verdict(frames=[now, last], log_odds=odds, needs=found.needs)
    return None


def _first_difference(plan: Plan, senses: Senses, now: Frame, thing: str) -> Comparison:
    """The first earlier view that differs from `now` or, if none does, the last one tried."""
    tried = None
    for tried in senses.comparisons(now, plan.baseline, thing):
        if tried.changes:
            break
    if tried is None:
        raise unsure("no earlier view of this place is in memory")
    return tried
