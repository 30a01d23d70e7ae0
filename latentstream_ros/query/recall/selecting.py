"""The second step: which frames the plan is about, and WRWS's choice to stay or to retrieve."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from latentstream_ros.clock import SECOND
from latentstream_ros.memory import spans
from latentstream_ros.memory.index import History
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.plan import Plan
from latentstream_ros.query import wrws
from latentstream_ros.query.freshness import current_frames
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.plan_summary import in_brief
from latentstream_ros.query.recall.results import not_seen, out_of_view
from latentstream_ros.query.seeing.colour import in_colour
from latentstream_ros.query.seeing.names import frames_at, name_for
from latentstream_ros.query.seeing.search import ABSENT, CLEAR_AT_A_GLANCE, Search
from latentstream_ros.query.seeing.stretches import LOOKALIKE
from latentstream_ros.query.seeing.writing import is_any_writing

_MAY_BE_ABOUT_NOW = ("exists", "verify", "describe", "read", "count")
_STILL_IN_THE_ROOM = 3 * SECOND


def select(inquiry: Inquiry) -> Inquiry:
    plan = inquiry.plan
    assert plan
    _require_understood(inquiry, plan)
    inquiry = in_colour(inquiry)
    if plan.op == "name" or _stays(inquiry, plan):
        inquiry = replace(inquiry, scope="now", history=_in_view(inquiry))
    else:
        inquiry = replace(inquiry, scope=inquiry.scope or "past")
    return _at_place(inquiry, plan.place) if plan.place and plan.op != "name" else inquiry


def _require_understood(inquiry: Inquiry, plan: Plan) -> None:
    if plan.op == "unsupported":
        raise UnansweredError(Status.UNSURE, "that is no question that a camera can answer")
    if inquiry.doubt:
        raise UnansweredError(Status.UNSURE, f"{inquiry.doubt}; it was read as: {in_brief(plan)}")


def _stays(inquiry: Inquiry, plan: Plan) -> bool:
    """Where the wording leaves it open, the present view wins if it plainly shows the thing."""
    if inquiry.scope or inquiry.request.scope:
        return inquiry.scope == "now"
    if plan.op not in _MAY_BE_ABOUT_NOW or plan.occasions or plan.lacking:
        return False
    if plan.scope or not plan.things or (plan.op == "read" and is_any_writing(plan.things[0])):
        return plan.scope != "past"
    try:
        here = Search(inquiry, plan.things[0], _in_view(inquiry)).best.log_odds
    except UnansweredError:
        return False  # A blind robot still remembers.
    if here >= CLEAR_AT_A_GLANCE or (inquiry.request.choices and here > ABSENT):
        return True
    past = Search(inquiry, plan.things[0])
    if here < inquiry.least_odds:
        return bool(inquiry.request.choices) and past.best.log_odds < inquiry.least_odds
    if past.best.last.id in _in_view(inquiry).ids:
        return True  # The best sighting is still going on.
    # With two candidates, an alpha of a half or more would always choose the newer.
    relevance = softmax([past.best.log_odds + past.bar, here])
    return bool(wrws.fuse(relevance, past.uncertainty / 2).argmax())


def _in_view(inquiry: Inquiry) -> History:
    newest = inquiry.history[
        np.isin(inquiry.history.ids, [frame.id for frame in current_frames(inquiry)])
    ]
    if not len(newest):
        raise UnansweredError(Status.UNSURE, "no camera that could tell has a fresh frame")
    return newest


def _at_place(inquiry: Inquiry, place: str) -> Inquiry:
    """Nobody in the garden does not make the kitchen empty."""
    history = inquiry.history
    if name := name_for(inquiry, place):
        there = frames_at(inquiry, name)
    elif (search := Search(inquiry, place)).best.log_odds < ABSENT:
        there = history[:0]
    elif inquiry.scope == "now":
        there = history
    else:
        # A close look at a worktop shows no kitchen, but the frames round it do.
        showing = history.times[search.priors > search.priors.max() - LOOKALIKE]
        there = history[spans.distances(history.times, showing) <= _STILL_IN_THE_ROOM]
    if not len(there):
        raise out_of_view(place) if inquiry.scope == "now" else not_seen(place)
    return replace(inquiry, history=there)
