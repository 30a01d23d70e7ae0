"""Questions about when, how long, how often, where and in what order.

Times come from the evidence alone.
"""

import math

import numpy as np
from scipy.special import expit

from latentstream_ros.clock import SECOND
from latentstream_ros.language.corpus import normalise
from latentstream_ros.language.reading import Reading
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_complete, require_glimpsed, require_watched
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.details import answer_from, past
from latentstream_ros.query.recall.looking import (
    at_end,
    occasions,
    require_seen,
    search_as_asked,
    trusted,
)
from latentstream_ros.query.recall.replies import (
    ago,
    fit_to_age,
    fit_to_count,
    length,
    yes_or_no,
)
from latentstream_ros.query.seeing.search import ABSENT, Search, Sighting

_MOST_COUNTED = 100


def when(inquiry: Inquiry, reading: Reading) -> Finding:
    end = reading.end or "last"
    sighting = _locate(inquiry, reading, end)
    frame = sighting.last if end == "last" else sighting.first
    choices = inquiry.request.choices
    if not choices:
        return trusted(
            inquiry,
            Finding(f"{ago(inquiry, frame).capitalize()}.", [frame], -1, 1),
            sighting.log_odds,
        )
    if sighting.log_odds < 0 and "no" in reading.replies:
        return yes_or_no(inquiry, reading, sighting.log_odds, [frame])
    odds = fit_to_age(choices, reading.replies, (inquiry.snapshot.now - frame.time) / SECOND)
    if odds is None:
        return answer_from(inquiry, reading, [sighting.frame])
    return trusted(inquiry, inquiry.pick(odds, [frame]), sighting.log_odds)


def how_long(inquiry: Inquiry, reading: Reading) -> Finding:
    """For how long the thing stayed in view, the last time or the first."""
    sighting = _locate(inquiry, reading, reading.end or "last")
    require_glimpsed(inquiry)
    frames = [sighting.last, sighting.first]
    seconds = (frames[0].time - frames[1].time) / SECOND + 1 / inquiry.config.camera.sample_rate
    if not (choices := inquiry.request.choices):
        return trusted(
            inquiry, Finding(f"About {length(seconds)}.", frames, -1, 1), sighting.log_odds
        )
    odds = fit_to_age(choices, reading.replies, seconds)
    if odds is None:
        return answer_from(inquiry, reading, [sighting.frame])
    return trusted(inquiry, inquiry.pick(odds, frames), sighting.log_odds)


def how_often(inquiry: Inquiry, reading: Reading) -> Finding:
    """How many separate times the thing came into view."""
    search = search_as_asked(inquiry, reading)
    found = occasions(search, _MOST_COUNTED)
    amount = reading.amount
    if not found:
        require_complete(inquiry)
    elif not (amount and amount.most == math.inf and amount.allows(len(found))):
        # Only "at least so often" stays true whatever was missed.
        require_glimpsed(inquiry)
        require_watched(inquiry)
    shown = found[: inquiry.config.query.frames] or [search.best]
    frames = [each.frame for each in shown]
    text = (
        f"{'At least ' * (len(found) == _MOST_COUNTED)}{len(found)} time{'s' * (len(found) != 1)}"
    )
    sureness = min(abs(each.log_odds) for each in shown)
    if amount:
        sign = 1 if amount.allows(len(found)) else -1
        return yes_or_no(inquiry, reading, sign * sureness, frames, text.lower())
    if choices := inquiry.request.choices:
        odds = fit_to_count(choices, reading.replies, len(found))
        return answer_from(inquiry, reading, frames) if odds is None else inquiry.pick(odds, frames)
    probability = float(expit(sureness))
    return Finding(f"{text}.", frames, -1, probability, rival=1 - probability)


def where(inquiry: Inquiry, reading: Reading) -> Finding:
    sighting = _locate(inquiry, reading, reading.end or "last")
    subject = reading.subjects.whole or "it"
    question = f"Where is {subject}?"
    if not inquiry.request.choices:
        question += " Describe the place and its surroundings in one sentence."
    return trusted(
        inquiry,
        answer_from(inquiry, reading, [sighting.frame], question, subject),
        sighting.log_odds,
    )


def order(inquiry: Inquiry, reading: Reading) -> Finding:
    """Looks each thing up alone, and compares their times."""
    choices, named = inquiry.request.choices, reading.subjects.phrases(2)
    sequences = len(named) == 2 and all(_names_both(choice, named) for choice in choices)
    relations = {"before", "after"} <= set(reading.replies)
    things = list(choices) if choices and not (reading.polar or relations or sequences) else named
    if len(things) < 2:
        return beside(inquiry, reading) if named and not reading.polar else past(inquiry, reading)
    end = "last" if reading.end == "last" else "first"
    sightings = [at_end(inquiry, Search(inquiry, thing), end) for thing in things]
    frames = [each.last if end == "last" else each.first for each in sightings]
    doubted = []
    for thing, sighting in zip(things, sightings, strict=True):
        if not choices:
            require_seen(inquiry, thing, sighting)
        if sighting.log_odds < ABSENT:
            doubted.append(thing)
    # Among many choices, one that was never seen is out of the running.
    running = [at for at, thing in enumerate(things) if thing not in doubted]
    running = running if len(running) > 1 else list(range(len(things)))
    running.sort(key=lambda at: frames[at].time, reverse=end == "last")
    winner, second = running[:2]
    if frames[winner].time == frames[second].time:
        raise UnansweredError(Status.UNSURE, "both were seen at the same moment")
    evidence = [frames[at] for at in running]
    first_named_first = (winner == 0) == (end == "first")
    if reading.polar:
        finding = yes_or_no(inquiry, reading, np.inf if winner == 0 else -np.inf, evidence)
    elif not choices:
        finding = Finding(f"{things[winner].capitalize()}.", evidence, -1, 1)
    elif relations:
        choice = reading.replies.index("before" if first_named_first else "after")
        finding = Finding(choices[choice], evidence, choice, 1)
    elif sequences:
        leader = _head(named[winner])
        choice = min(range(len(choices)), key=lambda at: normalise(choices[at]).index(leader))
        finding = Finding(choices[choice], evidence, choice, 1)
    else:
        finding = Finding(choices[winner], evidence, winner, 1)
    return trusted(inquiry, finding, min(sightings[winner].log_odds, sightings[second].log_odds))


def beside(inquiry: Inquiry, reading: Reading) -> Finding:
    """What came just before, or just after, a thing."""
    if not (phrases := reading.subjects.phrases()):
        return past(inquiry, reading)
    sighting = Search(inquiry, phrases[-1]).best
    require_seen(inquiry, phrases[-1], sighting)
    require_glimpsed(inquiry)
    own = inquiry.history.of_camera(sighting.frame.camera)
    anchor = own[own.ids == sighting.frame.id].vectors()[0]
    if reading.end == "first":
        others = own.between(None, sighting.first.time - 1)[::-1]
    else:
        others = own.between(sighting.last.time + 1, None)
    different = others[others.cosines(anchor) < inquiry.calibration.likeness.same_scene]
    if not len(different):
        raise UnansweredError(
            Status.NOT_SEEN, f"nothing else is in memory on that side of {phrases[-1]!r}"
        )
    if different.spells[0] != own.spells[own.ids == sighting.frame.id][0]:
        raise UnansweredError(Status.UNSURE, f"the camera was off on that side of {phrases[-1]!r}")
    asked = phrases[0] if len(phrases) > 1 else ""
    question = f"What {asked} is in this image?" if asked else "What is in this image?"
    return answer_from(inquiry, reading, inquiry.frames(different[:1]), question)


def _locate(inquiry: Inquiry, reading: Reading, end: str) -> Sighting:
    search = search_as_asked(inquiry, reading)
    sighting = at_end(inquiry, search, end)
    if not inquiry.request.choices:
        if reading.affirmed.lacking and sighting.log_odds < 0:
            raise UnansweredError(Status.NOT_SEEN, f"{search.thing!r} was in view throughout")
        require_seen(inquiry, search.thing, sighting)
    return sighting


def _head(phrase: str) -> str:
    return phrase.split()[-1]


def _names_both(choice: str, named: list[str]) -> bool:
    heads = set(map(_head, named))
    return len(heads) == 2 and all(head in normalise(choice) for head in heads)
