"""Whether a thing is, or was, in view; and the same asked in the negative."""

from latentstream_ros.language.reader import Reading
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall import details
from latentstream_ros.query.recall.replies import ago, not_seen, out_of_view, yes_or_no
from latentstream_ros.query.recall.search import ABSENT, Search
from latentstream_ros.query.relevance import LOOKALIKE
from latentstream_ros.query.sight import current_frames


def present(inquiry: Inquiry, reading: Reading) -> Finding:
    """Is the thing in view now?"""
    if not (reading.subjects.whole and reading.polar):
        return details.now(inquiry, reading)
    search = Search(inquiry, reading.subjects.whole)
    frame = max(current_frames(inquiry), key=search.check)
    odds = search.check(frame)
    # A bare yes or no to "Is there no dog?" could be taken either way.
    detail = f"{'one' if odds > 0 else 'none'} is in view" * reading.affirmed.negated
    return yes_or_no(inquiry, reading, odds, [frame], detail)


def seen(inquiry: Inquiry, reading: Reading) -> Finding:
    """Was the thing ever in view? The evidence for a no is the nearest miss, if any is near."""
    if not reading.polar:
        return details.past(inquiry, reading)
    sighting, affirmed = Search.asked(inquiry, reading).best, reading.affirmed
    if sighting.log_odds <= 0:
        detail = "none was seen" * (affirmed.negated and not affirmed.lacking)
    else:
        finding = f"{'none' if affirmed.lacking else 'one'} was in view "
        detail = finding * affirmed.negated + ago(inquiry, sighting.frame)
    return yes_or_no(inquiry, reading, sighting.log_odds, [sighting.frame], detail)


def keep_to(inquiry: Inquiry, place: str, *, now: bool) -> None:
    """Nobody in the garden does not make the kitchen empty."""
    search = Search(inquiry, place)
    if now:
        if search.plainly_absent(current_frames(inquiry)):
            raise out_of_view(place)
    elif search.best.log_odds < ABSENT:
        raise not_seen(place)
    else:
        inquiry.history = inquiry.history[search.priors > search.priors.max() - LOOKALIKE]
