"""Questions that the VLM answers from frames: about now, or a detail of the past."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL.Image import Image

from latentstream_ros.language.phrases import without_action
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.hsm import Tier
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_glimpsed
from latentstream_ros.query.inquiry import Finding, Inquiry, View
from latentstream_ros.query.recall.looking import at_end, best_in, require_seen, trusted
from latentstream_ros.query.recall.replies import not_seen, out_of_view, yes_or_no
from latentstream_ros.query.seeing.boxes import close_up_of, crop
from latentstream_ros.query.seeing.search import ABSENT, Search
from latentstream_ros.query.seeing.stretches import AS_GOOD, LOOKALIKE, face_of, peaks
from latentstream_ros.query.sight import current_frames
from latentstream_ros.query.speech import agree

_RUNNER_UP = 2.0
_SURROUNDINGS = 1.6
_CLOSE_ENOUGH = 0.5
"""A close-up that would show more of the frame than this adds nothing to it."""
_TOSS_UP = 0.1


def answer_from(
    inquiry: Inquiry, reading: Reading, frames: Sequence[Frame], question: str = "", about: str = ""
) -> Finding:
    """The VLM's answer. Of a small thing, it must be the same from the close-up as from the frame.

    Among choices SigLIP has a say too: it knows more things and languages.
    """
    question = question or reading.affirmed.question or inquiry.request.question
    views = [inquiry.look(sorted(frames, key=lambda frame: frame.time))]
    close_up = _close_up(frames)
    if close_up:
        views.insert(0, View([close_up], [Tier.SHORT], frames))
    if reading.polar:
        opinions = [inquiry.agree(view, question) for view in views]
        limit = _TOSS_UP if min(opinions) < 0 < max(opinions) else np.inf
        return yes_or_no(inquiry, reading, float(np.clip(np.mean(opinions), -limit, limit)), frames)
    if not (choices := inquiry.request.choices):
        return _in_words(inquiry, views, question, frames)
    history = inquiry.history
    vectors = history[np.isin(history.ids, [frame.id for frame in frames])].vectors()
    if close_up:
        vectors = torch.vstack([vectors, inquiry.encoder.embed_picture(close_up)])
    by_vlm = np.mean([inquiry.weigh(view, question, choices) for view in views], 0)
    weight = inquiry.calibration.fits["choice"].weights["vlm"]
    return inquiry.pick(weight * by_vlm + match_choices(inquiry, vectors, about), frames)


def match_choices(inquiry: Inquiry, vectors: torch.Tensor, about: str = "") -> Floats:
    """What SigLIP adds to the log-odds of each choice, by the picture that suits it best."""
    texts = [f"{about}, {choice}" if about else choice for choice in inquiry.request.choices]
    cosines = (vectors @ inquiry.encoder.query_for(texts).T).amax(0).numpy()
    return np.asarray(inquiry.calibration.fits["choice"].weights["siglip"] * cosines)


def _close_up(frames: Sequence[Frame]) -> Image | None:
    if len(frames) > 1 or not (box := frames[0].box):
        return None
    picture = frames[0].picture()
    place = close_up_of(box, picture.size, _SURROUNDINGS)
    return crop(picture, place) if place.area < _CLOSE_ENOUGH else None


def _in_words(
    inquiry: Inquiry, views: Sequence[View], question: str, frames: Sequence[Frame]
) -> Finding:
    # Addressed directly, a model tends to explain that it is an AI and cannot see.
    framed = f"Question about the image: {question}\nAnswer in one short sentence."
    finding = inquiry.decode(views[0], framed, frames)
    for view in views[1:]:
        other = inquiry.say(view, framed, aloud=False)
        if not agree(finding.text, other, question):
            both = f"{finding.text!r} from close up, but {other!r} from the whole frame"
            raise UnansweredError(Status.UNSURE, f"the model says {both}")
    return finding


def now(inquiry: Inquiry, reading: Reading) -> Finding:
    """From the newest frame, undiluted. A subject that is plainly not there is not made up."""
    frames = current_frames(inquiry)
    if not (subject := reading.subjects.whole):
        return answer_from(inquiry, reading, frames)
    sighting = best_in(inquiry, subject, frames)
    absent = sighting.log_odds < ABSENT
    if absent and reading.polar:
        # Of "Is the woman wearing jeans?", only the woman has to be there.
        first = without_action(reading.subjects.phrases()[0])
        if (sighting := best_in(inquiry, first, frames)).log_odds < ABSENT:
            raise out_of_view(first)
    elif absent:
        if not inquiry.request.scope and (search := Search(inquiry, subject)).best.log_odds > 0:
            inquiry.scope = "past"
            frames = [at_end(inquiry, search, "last").frame]
            return answer_from(inquiry, reading, frames, about=subject)
        if not inquiry.request.choices:
            raise not_seen(subject, "in view")
    if sighting.log_odds > 0 or reading.polar:
        frames = [sighting.frame]
    return answer_from(inquiry, reading, frames, about=subject)


def past(inquiry: Inquiry, reading: Reading) -> Finding:
    """From the best frames of the right event, however old."""
    subject, history = reading.subjects.whole, inquiry.history
    if not subject and reading.end in ("first", "last") and not reading.affirmed.any_time:
        require_glimpsed(inquiry)
        edge = history[:1] if reading.end == "first" else history[-1:]
        return answer_from(inquiry, reading, inquiry.frames(edge))
    search = Search(inquiry, subject or inquiry.request.question)
    choices = inquiry.request.choices
    if choices and not reading.polar and not reading.end:
        return _among_choices(inquiry, reading, search)
    sighting = at_end(inquiry, search, reading.end) if reading.end else search.best
    if subject and (reading.polar or not choices):
        # A long description can miss though the things in it were seen.
        parts = reading.subjects.phrases()
        if len(parts) > 1 and sighting.log_odds < inquiry.least_odds:
            sighting = Search(inquiry, parts[-1]).best
        require_seen(inquiry, subject, sighting)
    if reading.polar and reading.affirmed.any_time:
        return _at_any_sighting(inquiry, reading, search)
    finding = answer_from(inquiry, reading, [sighting.frame], about=subject)
    return trusted(inquiry, finding, sighting.log_odds) if subject else finding


def _among_choices(inquiry: Inquiry, reading: Reading, search: Search) -> Finding:
    """From the frames that best show the subject together with any of the choices."""
    history, subject = inquiry.history, reading.subjects.whole
    if (log_odds := float(search.priors.max()) - search.bar) < 0:
        require_glimpsed(inquiry)
    queries = inquiry.encoder.query_for([f"{search.thing}, {c}" for c in inquiry.request.choices])
    cosines = np.max([history.cosines(query) for query in queries], 0)
    joint = inquiry.calibration.fits["picture"]({"picture": cosines, "broad": False})
    scores = (search.priors + joint) / 2
    best = peaks(history, scores, min(2, inquiry.config.query.frames), AS_GOOD)
    chosen = [
        face_of(history, scores, at) for at in best if scores[at] > scores[best[0]] - _RUNNER_UP
    ]
    frames = inquiry.frames(history[chosen])
    if not subject:
        return answer_from(inquiry, reading, frames)
    sighting = best_in(inquiry, subject, frames)
    if len(frames) == 1:
        frames = [sighting.frame]
    finding = answer_from(inquiry, reading, frames, about=subject)
    return trusted(inquiry, finding, max(log_odds, sighting.log_odds - search.bar))


def _at_any_sighting(inquiry: Inquiry, reading: Reading, search: Search) -> Finding:
    """Was it ever so, or ever not so? From sightings spread over the whole time."""
    history, priors = inquiry.history, search.priors
    showing = np.flatnonzero(
        priors >= min(priors.max() - AS_GOOD, max(0, priors.max() - LOOKALIKE))
    )
    events = showing[np.sort(np.unique(history.events[showing], return_index=True)[1])]
    count = min(len(events), inquiry.config.query.frames)
    spread = np.linspace(len(events) - 1, 0, count).round().astype(int)
    sign, question = -1 if reading.affirmed.lacking else 1, reading.affirmed.question
    frames = inquiry.frames(history[events[spread]])
    odds = [sign * inquiry.agree(inquiry.look([frame]), question) for frame in frames]
    return yes_or_no(inquiry, reading, max(odds), [frames[int(np.argmax(odds))]])
