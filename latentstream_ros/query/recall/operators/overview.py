"""What happened over a stretch of time, and which things of a kind were seen in it."""

from latentstream_ros.language.phrases import split_determiner
from latentstream_ros.plan import Plan
from latentstream_ros.query.recall.results import (
    OVERVIEW,
    Captions,
    Needs,
    Ranking,
    Result,
    Verdict,
    inseparable,
    not_seen,
)
from latentstream_ros.query.recall.senses import Senses

_CHECKED = 2


def summarise(plan: Plan, senses: Senses) -> Result:
    if senses.choices:
        return _which_was_seen(senses)
    if not plan.things:
        if not (frames := senses.scenes(plan.excluded)):
            raise inseparable(plan.excluded)
        return Captions("Describe the image in a few words.", frames=frames, needs=OVERVIEW)
    if not (frames := senses.unlike_views_of(plan.things[0], plan.excluded)):
        raise inseparable(plan.excluded) if plan.excluded else not_seen(plan.things[0])
    # Asked to name them, a small model makes up more, for the sake of the plural.
    question = f"What kind of {split_determiner(plan.things[0])[1]} can be seen?"
    framed = f"Question about the image: {question}\nAnswer in a few words."
    return Captions(framed, frames=frames, needs=OVERVIEW)


def _which_was_seen(senses: Senses) -> Result:
    """ "Nothing" and its like win when no other choice was seen."""
    things = [choice.text for choice in senses.choices if choice.meaning != "no"]
    may_be_none = len(things) < len(senses.choices)
    things = senses.likeliest(things or [senses.choices[0].text], _CHECKED)
    found = {thing: senses.look_for(thing).best for thing in things}
    things.sort(key=lambda thing: -found[thing].log_odds)
    best = found[things[0]]
    if may_be_none and best.log_odds < 0:
        return Verdict(frames=[best.frame], log_odds=best.log_odds, needs=Needs(everything=True))
    lead = best.log_odds - found[things[-1]].log_odds if things[1:] else best.log_odds
    return Ranking(things, frames=[best.frame], log_odds=lead - 2, needs=OVERVIEW)
