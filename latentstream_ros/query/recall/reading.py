"""The first step: the request's plan, or the one that its text is read as, and its window."""

import contextlib
from dataclasses import replace

from latentstream_ros.clock import nanoseconds
from latentstream_ros.errors import InputError
from latentstream_ros.memory.subjects import Subject
from latentstream_ros.plan import EARLIER, Plan
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry

_ABOUT_THAT_SIGHTING = ("describe", "verify", "read")


def read(inquiry: Inquiry) -> Inquiry:
    request, reader = inquiry.request, inquiry.models.reader
    plan, doubt = request.plan, ""
    if plan is None:
        assert reader
        today = inquiry.memory.date_of(inquiry.snapshot.now)
        reading = reader.read(request.question, request.choices, today)
        plan, doubt = reading.plan, reading.doubt
        if request.choices and not inquiry.may_decline:
            plan, doubt = _forced(plan, request.question), ""
    if inquiry.scope or request.scope:
        # The request's own limits override the wording.
        plan = replace(plan, scope=request.scope or "past", since_ago=0, until_ago=0, opening=0)
    inquiry = replace(inquiry, plan=plan, doubt=doubt)
    if plan.things == (EARLIER,):
        inquiry = _following_up(inquiry, plan)
    return _within_window(inquiry, plan)


def keep_for_follow_ups(inquiry: Inquiry, answer_id: str, finding: Finding) -> None:
    assert inquiry.plan
    shown = finding.frames[0].id if finding.frames else None
    inquiry.memory.subjects.keep(answer_id, Subject(inquiry.plan.things, shown))


def _forced(plan: Plan, question: str) -> Plan:
    """For a caller who forces a choice. What no other operator would answer is left to the VLM."""
    with contextlib.suppress(InputError):
        plan.check()
        if plan.op not in ("unsupported", "read") and plan.things != (EARLIER,):
            return plan
    things = () if plan.things == (EARLIER,) else plan.things[:1]
    return Plan("describe", things, scope=plan.scope, text=question)


def _following_up(inquiry: Inquiry, plan: Plan) -> Inquiry:
    """Puts the earlier answer's things, and for a detail its very frame, in the place of "it"."""
    follows = inquiry.request.follows
    if not (subject := inquiry.memory.subjects.of(follows)):
        if not follows and plan.op in _ABOUT_THAT_SIGHTING:
            # "What is it?" on its own is about what is in view.
            return replace(inquiry, plan=replace(plan, things=(), scope=plan.scope or "now"))
        cause = f"no answer {follows!r} is remembered" if follows else "`follows` is not set"
        return replace(inquiry, doubt=f"it refers to an earlier answer, but {cause}")
    things, frame_id = subject
    if not things and plan.op not in _ABOUT_THAT_SIGHTING:
        return replace(inquiry, doubt="the earlier answer was about no one thing")
    plan, shown = replace(plan, things=things), inquiry.history[inquiry.history.ids == frame_id]
    if plan.op in _ABOUT_THAT_SIGHTING and plan.scope != "now" and len(shown):
        return replace(inquiry, plan=replace(plan, scope="past"), history=shown)
    return replace(inquiry, plan=plan)


def _within_window(inquiry: Inquiry, plan: Plan) -> Inquiry:
    now, times = inquiry.snapshot.now, inquiry.history.times
    since = _before(now, plan.since_ago)
    # A change since some time ago still has now as its other end.
    until = None if plan.op == "compare" else _before(now, plan.until_ago)
    if plan.opening and len(times):
        until = _before(int(times[0]), -plan.opening)
    return inquiry if since is None and until is None else inquiry.between(since, until)


def _before(time: int, seconds: float) -> int | None:
    """A century either way is more than any memory, and keeps the time within 64 bits."""
    century = 3.2e9
    return time - nanoseconds(min(max(seconds, -century), century)) if seconds else None
