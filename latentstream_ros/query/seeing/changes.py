"""What is different between the present view and an earlier one of the same place."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from PIL.Image import Image

from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.seeing.differences import Patch, differing_patches, without_parallax
from latentstream_ros.query.seeing.visits import Place


@dataclass(frozen=True)
class Change:
    kind: str
    """`added`, `gone` or `moved`."""
    picture: Image
    vector: torch.Tensor
    direction: str = ""


@dataclass(frozen=True)
class Comparison:
    then: Frame
    changes: list[Change]
    unclear: bool = False
    """Whether something differs that may be only parallax."""


def comparisons(inquiry: Inquiry, now: Frame, baseline: str, thing: str) -> Iterator[Comparison]:
    """Each earlier view that `baseline` may mean, in turn. With a thing, only its changes count."""
    in_window = inquiry.scope == "window"
    place = Place(inquiry, now, just=baseline == "just" and not in_window)
    for view in (place.last_visit, place.arrival)[:: 1 if baseline == "visit" else -1]:
        if found := view():
            then, homography = found
            changes, unclear = _differences(inquiry, then.picture(), now.picture(), homography)
            changes = [each for each in changes if _is_of(inquiry, each, thing)]
            yield Comparison(then, changes, unclear)
            if baseline or in_window:
                return


def _is_of(inquiry: Inquiry, change: Change, thing: str) -> bool:
    if not thing:
        return True
    target = inquiry.target(thing)
    cosines = (target.queries @ change.vector).numpy()
    return bool(target.log_odds(inquiry.calibration, "picture", {"picture": cosines}) > 0)


def _differences(
    inquiry: Inquiry, then: Image, now: Image, homography: Floats
) -> tuple[list[Change], bool]:
    """From another spot, only a part that shows something else altogether has surely changed."""
    if not (bent := without_parallax(then, now, homography)):
        return _changes(inquiry, differing_patches(then, now, homography)), False
    embed, least = inquiry.encoder.embed_picture, inquiry.calibration.likeness
    patches = differing_patches(bent, now, np.eye(3))
    alike = [float(embed(patch.then) @ embed(patch.now)) for patch in patches]
    sure = [
        patch for patch, cosine in zip(patches, alike, strict=True) if cosine < least.same_place
    ]
    return _changes(inquiry, sure), min(alike, default=1) < least.like_view


def _changes(inquiry: Inquiry, patches: list[Patch]) -> list[Change]:
    embed, least = inquiry.encoder.embed_picture, inquiry.calibration.likeness
    changes: list[tuple[Change, float]] = []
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
