"""What several operators take for granted: that the thing was seen, and which sighting is meant."""

from dataclasses import dataclass

from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.results import OVERVIEW, Needs, inseparable, not_seen, unsure
from latentstream_ros.query.recall.senses import Senses
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.sighting import Sighting

_MOST_CHECKED = 3
_WEAK_NO = -1.1


@dataclass(frozen=True)
class Meant:
    thing: str
    sighting: Sighting
    needs: Needs


def search_for(plan: Plan, senses: Senses) -> Search:
    """Of several things, any will do: the first that was seen or, failing that, the likeliest."""
    searches = []
    for thing in senses.likeliest(plan.things, _MOST_CHECKED) if plan.things[1:] else plan.things:
        searches.append(senses.look_for(thing, lacking=plan.lacking, apart_from=plan.excluded))
        if searches[-1].best.log_odds > 2 * senses.least_odds + 1:
            break
    search = max(searches, key=lambda each: each.best.log_odds)
    if plan.excluded and search.best.log_odds <= 0 and not senses.choices:
        raise inseparable(plan.excluded)
    return search


def meant(search: Search, which: str) -> Meant:
    """The `first`, `second` or `last` true sighting; otherwise the best, or the nearest miss."""
    if which not in ("first", "second", "last"):
        return Meant(search.thing, search.best, Needs())
    in_turn = search.sightings("newest" if which == "last" else "oldest")
    if (found := next(in_turn, None)) is None:
        return Meant(search.thing, search.best, OVERVIEW)
    if which == "second":
        first = found
        if (found := next((each for each in in_turn if not each.overlaps(first)), None)) is None:
            raise UnansweredError(Status.NOT_SEEN, f"{search.thing!r} was seen only once")
    # A backlog beyond it may hold a later sighting, or an earlier one.
    beyond = (found.last.time, None) if which == "last" else (None, found.first.time)
    return Meant(search.thing, found, Needs(glimpsed=beyond))


def require_seen(senses: Senses, thing: str, sighting: Sighting, *, sets_off: bool = False) -> None:
    """One who takes a thing for granted tips a toss-up, unless the robot may set off on it.

    So nothing is found of which "Have you seen it?" gets a no. Choices other than yes and no ask
    for the best guess, and get it.
    """
    if senses.forced or any(choice.meaning not in ("yes", "no") for choice in senses.choices):
        return
    if without_false_sureness(sighting.log_odds, senses) <= -senses.least_odds:
        raise not_seen(thing, "in view" if senses.about_now else "in memory")
    if sighting.log_odds < (senses.least_odds if sets_off else -senses.least_odds):
        raise unsure(f"it is a toss-up whether {thing!r} was seen")


def without_false_sureness(log_odds: float, senses: Senses) -> float:
    """A weak no from a search of the memory is wrong as often as right, so it is a toss-up."""
    is_weak = _WEAK_NO < log_odds < 0 and not senses.about_now
    return log_odds / 4 if is_weak else log_odds
