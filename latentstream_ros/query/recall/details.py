"""Questions that the VLM answers from frames: about now, or a detail of the past."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit, log_softmax

from latentstream_ros.language.phrases import without_action
from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.claims import require_glimpsed
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.recall.replies import not_seen, out_of_view, yes_or_no
from latentstream_ros.query.recall.search import ABSENT, Search
from latentstream_ros.query.relevance import AS_GOOD, LOOKALIKE, face_of, log_odds_of, peaks
from latentstream_ros.query.sight import current_frames

_SECOND_OPINION = 0.5
"""The weight of SigLIP's view of the choices, beside the VLM's."""
_RUNNER_UP = 2.0


def answer_from(
    inquiry: Inquiry, reading: Reading, frames: Sequence[Frame], question: str = "", about: str = ""
) -> Finding:
    """The VLM's answer. Among choices, SigLIP has a say: it knows more things and languages."""
    question = question or reading.affirmed.question or inquiry.request.question
    view = inquiry.look(sorted(frames, key=lambda frame: frame.time))
    if reading.polar:
        return yes_or_no(inquiry, reading, inquiry.agree(view, question), frames)
    if not (choices := inquiry.request.choices):
        # Addressed directly, a model tends to explain that it is an AI and cannot see.
        framed = f"Question about the image: {question}\nAnswer in one short sentence."
        return inquiry.decode(view, framed, frames)
    history = inquiry.history
    vectors = history[np.isin(history.ids, [frame.id for frame in frames])].vectors()
    likeness = match_choices(inquiry, vectors, about)
    return inquiry.pick(inquiry.weigh(view, question, choices) + _SECOND_OPINION * likeness, frames)


def match_choices(inquiry: Inquiry, vectors: torch.Tensor, about: str = "") -> Floats:
    """SigLIP's log-probability of each choice, by the picture that suits it best."""
    texts = [f"{about}, {choice}" if about else choice for choice in inquiry.request.choices]
    cosines = (vectors @ inquiry.queries(texts).T).amax(0).numpy()
    return np.asarray(log_softmax(inquiry.encoder.log_odds(cosines)))


def now(inquiry: Inquiry, reading: Reading) -> Finding:
    """From the newest frame, undiluted. A subject that is plainly not there is not made up."""
    frames = current_frames(inquiry)
    subject = reading.subjects.whole
    if subject:
        search = Search(inquiry, subject)
        frames.sort(key=search.prior_of, reverse=True)
        absent = search.plainly_absent(frames)
        if absent and reading.polar:
            # Of "Is the woman wearing jeans?", only the woman has to be there.
            first = without_action(reading.subjects.phrases()[0])
            if first == subject or Search(inquiry, first).plainly_absent(frames):
                raise out_of_view(first)
            absent = False
        if absent and not inquiry.request.scope and search.best.log_odds > _RUNNER_UP:
            inquiry.scope = "past"
            return answer_from(inquiry, reading, [search.at_end("last").frame], about=subject)
        if absent and not inquiry.request.choices:
            raise not_seen(subject, "in view")
        showing = [frame for frame in frames if search.prior_of(frame) > 0]
        frames = showing or (search.worth_checking(frames) if reading.polar else frames)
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
        if search.priors.max() < 0:
            require_glimpsed(inquiry)
        frames = _frames_for_choices(inquiry, search)
        finding = answer_from(inquiry, reading, frames, about=subject)
        # A choice about something never seen is a guess, and its probability has to say so.
        trust = float(expit(search.priors.max() - ABSENT)) if subject else 1.0
        probability = trust * finding.probability + (1 - trust) / len(choices)
        return dataclasses.replace(finding, probability=probability)
    sighting = search.at_end(reading.end) if reading.end else search.best
    if subject and sighting.log_odds < ABSENT / 2 and (reading.polar or not choices):
        # A long description can miss though the things in it were seen.
        parts = reading.subjects.phrases()
        if len(parts) == 1 or (sighting := Search(inquiry, parts[-1]).best).log_odds < 0:
            raise not_seen(subject)
    if reading.polar and reading.affirmed.any_time:
        return _at_any_sighting(inquiry, reading, search)
    return answer_from(inquiry, reading, [sighting.frame], about=subject)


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


def _frames_for_choices(inquiry: Inquiry, search: Search) -> list[Frame]:
    """The frames that best show the subject together with any of the choices."""
    history = inquiry.history
    queries = inquiry.queries([f"{search.thing}, {c}" for c in inquiry.request.choices])
    joint = log_odds_of(inquiry.encoder, np.max([history.cosines(query) for query in queries], 0))
    scores = (search.priors + joint) / 2
    best = peaks(history, scores, min(2, inquiry.config.query.frames), AS_GOOD)
    chosen = [
        face_of(history, scores, at) for at in best if scores[at] > scores[best[0]] - _RUNNER_UP
    ]
    return inquiry.frames(history[chosen])
