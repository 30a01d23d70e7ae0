"""Then against now, in the place in view."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from PIL.Image import Image

from latentstream_ros.language.reading import Reading
from latentstream_ros.memory.hsm import Tier
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.inquiry import Finding, Inquiry, View
from latentstream_ros.query.recall.details import match_choices
from latentstream_ros.query.recall.differences import differing_patches
from latentstream_ros.query.recall.looking import at_end, best_in
from latentstream_ros.query.recall.place import Place
from latentstream_ros.query.recall.replies import yes_or_no
from latentstream_ros.query.seeing.search import ABSENT, Search
from latentstream_ros.query.sight import current_frames

_PIXEL_ODDS = 4.0
"""The weight of the pixels' verdict. A small VLM cannot overrule it; a sure, large one can."""


@dataclass(frozen=True)
class Change:
    kind: str
    """`added`, `gone` or `moved`."""
    picture: Image
    vector: torch.Tensor
    direction: str = ""


def change(inquiry: Inquiry, reading: Reading) -> Finding:
    scope, frames = inquiry.scope, current_frames(inquiry)
    inquiry.scope = scope
    subject, choices = reading.subjects.whole, inquiry.request.choices
    if subject and len(frames) > 1:
        frames.sort(key=Search(inquiry, subject).prior_of, reverse=True)
    going = bool(subject) and reading.named and reading.polar and reading.change == "gone"
    if going and (finding := _gone(inquiry, reading, frames[0])):
        return finding
    then, changes = _compare(inquiry, reading, frames[0])
    evidence = [frames[0], then]
    if reading.named and subject:
        target = inquiry.target(subject)
        cosines = [(target.queries @ each.vector).numpy() for each in changes]
        changes = [
            each
            for each, cosine in zip(changes, cosines, strict=True)
            if target.log_odds(inquiry.calibration, "picture", {"picture": cosine}) > 0
        ]
    asked = [each for each in changes if each.kind == reading.change]
    if going and not asked and best_in(inquiry, subject, frames).log_odds < ABSENT:
        raise UnansweredError(Status.UNSURE, f"{subject!r} is not in view, and was not seen here")
    if reading.polar:
        # Whatever was added or taken away has moved too.
        odds = _log_odds(
            inquiry, evidence, asked if reading.change in ("added", "gone") else changes
        )
        return yes_or_no(inquiry, reading, -odds if reading.same else odds, evidence)
    if changes:
        return (_choose if choices else _name)(inquiry, reading, asked or changes, evidence)
    odds = _log_odds(inquiry, evidence, changes)
    if odds > 0 or (choices and "no" not in reading.replies):
        return inquiry.decode(inquiry.look(evidence[::-1]), inquiry.request.question, evidence)
    finding = yes_or_no(inquiry, reading, odds, evidence)
    return finding if choices else replace(finding, text="Nothing has changed.")


def _gone(inquiry: Inquiry, reading: Reading, now: Frame) -> Finding | None:
    """Has the subject gone? Settled if it is in view, or was last seen in this place.

    It may have come and gone since the views that a comparison would take.
    """
    present = best_in(inquiry, reading.subjects.whole, [now])
    if (odds := present.log_odds) > 0:
        return yes_or_no(inquiry, reading, -odds, [present.frame])
    sighting = at_end(inquiry, Search(inquiry, reading.subjects.whole), "last")
    if sighting.log_odds > 0 and Place(inquiry, now).shows(sighting.last):
        return yes_or_no(inquiry, reading, min(-odds, sighting.log_odds), [now, sighting.last])
    return None


def _compare(inquiry: Inquiry, reading: Reading, now: Frame) -> tuple[Frame, list[Change]]:
    """The first earlier view that differs from `now` or, if none does, the last one tried."""
    tried = None
    for tried in _comparisons(inquiry, reading, now):
        if tried[1]:
            break
    if tried is None:
        raise UnansweredError(Status.UNSURE, "no earlier view of this place is in memory")
    return tried


def _log_odds(inquiry: Inquiry, evidence: list[Frame], changes: list[Change]) -> float:
    """Of a change: by the pixels, and by the VLM, which sees then and now side by side."""
    question = "Has anything changed between the first image and the second?"
    vote = inquiry.agree(inquiry.look(evidence[::-1]), question)
    return vote + (_PIXEL_ODDS if changes else -_PIXEL_ODDS)


def _name(inquiry: Inquiry, _: Reading, changes: list[Change], frames: list[Frame]) -> Finding:
    lines: list[str] = []
    for each in changes[:2]:
        lead = (" " if lines else "") + f"{each.kind.capitalize()}{each.direction}: "
        question = "What is the main object in this image? Name it in a few words."
        lines.append(inquiry.say(View([each.picture], [Tier.SHORT]), question, lead, 0.5))
    return Finding("".join(lines), frames, probability=inquiry.fluency)


def _choose(
    inquiry: Inquiry, reading: Reading, changes: list[Change], frames: list[Frame]
) -> Finding:
    choices, meanings, main = inquiry.request.choices, np.array(reading.replies), changes[0]
    odds = match_choices(inquiry, torch.stack([each.vector for each in changes]))
    odds += 0.5 * inquiry.weigh(
        View([main.picture], [Tier.SHORT]), "What is in this image?", choices
    )
    wrong_kind = np.isin(meanings, ("no", "added", "gone", "moved")) & ~np.isin(
        meanings, [c.kind for c in changes]
    )
    odds -= 20 * wrong_kind
    if main.direction:
        sides = inquiry.encoder.embed_texts([f"moved to the {side}" for side in ("left", "right")])
        leftward = (inquiry.encoder.embed_texts(choices) @ (sides[0] - sides[1])).numpy()
        odds += 100 * (meanings == "moved") * leftward * (1 if "left" in main.direction else -1)
    return inquiry.pick(odds, frames)


def _comparisons(
    inquiry: Inquiry, reading: Reading, now: Frame
) -> Iterator[tuple[Frame, list[Change]]]:
    """Each earlier view that the question may mean, in turn, with what has changed since."""
    place = Place(inquiry, now, just=reading.baseline == "just" and reading.duration is None)
    for view in (place.last_visit, place.arrival)[:: 1 if reading.baseline == "visit" else -1]:
        if found := view():
            then, homography = found
            yield then, _changes(inquiry, then.picture(), now.picture(), homography)
            if reading.baseline or inquiry.scope == "window":
                return


def _changes(inquiry: Inquiry, then: Image, now: Image, homography: Floats) -> list[Change]:
    embed, least = inquiry.encoder.embed_picture, inquiry.calibration.likeness
    changes: list[tuple[Change, float]] = []
    patches = differing_patches(then, now, homography)
    for patch in patches:
        before, after = embed(patch.then), embed(patch.now)
        if before @ after > least.same_view:
            # The same thing, shifted. All over the picture, that is parallax rather than change.
            changes += [(Change("moved", patch.now, after), patch.x)] * (len(patches) < 3)
            continue
        strongest = max(patch.stands_out_then, patch.stands_out_now)
        if patch.stands_out_then > 0.8 * strongest:
            changes.append((Change("gone", patch.then, before), patch.x))
        if patch.stands_out_now > 0.8 * strongest:
            changes.append((Change("added", patch.now, after), patch.x))
    for gone, start in [each for each in changes if each[0].kind == "gone"]:
        for at, (added, end) in enumerate(changes):
            same_thing = gone.vector @ added.vector > least.same_scene
            if added.kind == "added" and start != end and same_thing:
                direction = " to the left" if end < start else " to the right"
                changes[at] = (Change("moved", added.picture, added.vector, direction), end)
                changes = [each for each in changes if each[0] is not gone]
                break
    return [each for each, _ in changes]
