"""The last step: the plan's operator, the guard on its coverage, and the answer's wording."""

from collections.abc import Callable

from latentstream_ros.plan import Plan
from latentstream_ros.query.coverage import require_complete, require_glimpsed, require_watched
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall.operators import (
    change,
    counting,
    details,
    overview,
    places,
    presence,
    timing,
)
from latentstream_ros.query.recall.rendering import render
from latentstream_ros.query.recall.results import Needs, Result
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.colour import require_colour

OPERATORS: dict[str, Callable[[Plan, Senses], Result]] = {
    "exists": presence.exists,
    "verify": details.verify,
    "describe": details.describe,
    "read": details.read,
    "locate": places.locate,
    "distance": places.distance,
    "direction": places.direction,
    "name": places.name,
    "when": timing.when,
    "duration": timing.duration,
    "order": timing.order,
    "neighbour": timing.neighbour,
    "count": counting.count,
    "summarise": overview.summarise,
    "compare": change.compare,
    "revisit": change.revisit,
}


def recall(inquiry: Inquiry) -> Finding:
    plan = inquiry.plan
    assert plan
    senses = Senses(inquiry)
    result = OPERATORS[plan.op](plan, senses)
    _guard(inquiry, result.needs)
    require_colour(inquiry, result.frames)
    return render(result, plan, inquiry, senses.choices)


def _guard(inquiry: Inquiry, needs: Needs) -> None:
    if needs.everything:
        require_complete(inquiry)
    if needs.glimpsed and inquiry.scope != "now":
        require_glimpsed(inquiry, *needs.glimpsed)
    if needs.watched:
        require_watched(inquiry)
