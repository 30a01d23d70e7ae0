"""Putting labelled pictures to the models, as a search would."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps

from latentstream_ros.calibrating.coco import Labels
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.models import regions as region
from latentstream_ros.models.protocols import LatentModel, Model, Part
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.conversation import weigh_choices
from latentstream_ros.query.seeing.check import Check, vote_of
from latentstream_ros.query.seeing.target import Target
from latentstream_ros.query.seeing.vocabulary import is_broad

Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Shows the progress through a named step."""

_CHOICES = 4
_MOST_CHOICE_QUESTIONS = 120


@dataclass(frozen=True)
class Measurements:
    evidence: dict[str, Floats]
    """(pictures, things) for each name in `STAGES`; NaN where it was not measured."""
    by_choice: Floats
    """(questions, choices, 2): the VLM's log-probability and SigLIP's cosine. Choice 0 is right."""
    unrelated: float
    """The median cosine between two of the pictures."""


class Measurer:
    def __init__(self, labels: Labels, encoder: Siglip, vlm: Model, track: Track) -> None:
        self._labels, self._encoder, self._vlm, self._track = labels, encoder, vlm, track
        self._rng = np.random.default_rng(0)
        self._queries = torch.cat([encoder.query_for([thing]) for thing in labels.things])
        self._part_of = lru_cache(1)(self._encode)
        self._frames: list[Frame] = []
        self._choices: list[Floats] = []
        shape = labels.present.shape
        names = ("picture", "region", "close_picture", "close_region", "vote", "close_vote")
        self.evidence = {name: np.full(shape, np.nan) for name in names}
        self.evidence["broad"] = np.broadcast_to(np.array([*map(is_broad, labels.things)]), shape)

    def index(self, camera: CameraConfig) -> None:
        embedded = []
        for row, path in enumerate(self._track(self._labels.pictures, "Indexing")):
            self._frames.append(Frame(row, "", 0, 0, None, _as_keyframe(path, camera)))
            vector, regions = self._encoder.embed_with_regions(self._frames[row].picture())
            embedded.append((vector, regions))
        self._vectors = torch.stack([vector for vector, _ in embedded])
        self._regions = np.stack([regions for _, regions in embedded])
        self.evidence["picture"] = whole = (self._vectors @ self._queries.T).numpy()
        for column, query in enumerate(self._queries.numpy()):
            cosines = region.cosines(self._regions, query, whole[:, column])
            self.evidence["region"][:, column] = cosines.max(1)

    def check(self, close_up: Any, by_vlm: Any) -> None:
        """Each is a mask (pictures, things) of the cases to take that far."""
        choosing = self._rng.permutation(np.flatnonzero(by_vlm.any(1)))[:_MOST_CHOICE_QUESTIONS]
        for frame in self._track(self._frames, "Checking"):
            for column in np.flatnonzero(close_up[frame.id] | by_vlm[frame.id]):
                thing = self._labels.things[column]
                target = Target(thing, (thing,), self._queries[[column]])
                check = Check(target, frame, self._vectors[frame.id], self._regions[frame.id])
                check.advance(self._encoder, self._vote)
                while by_vlm[frame.id, column] and check.next_stage:
                    check.advance(self._encoder, self._vote)
                for name, value in check.evidence.items():
                    self.evidence[name][frame.id, column] = np.squeeze(value)
            if frame.id in choosing:
                self._choose(frame)

    def result(self) -> Measurements:
        cosines = (self._vectors @ self._vectors.T).numpy()
        unrelated = float(np.median(cosines[np.triu_indices(len(cosines), 1)]))
        return Measurements(self.evidence, np.reshape(self._choices, (-1, _CHOICES, 2)), unrelated)

    def _choose(self, frame: Frame) -> None:
        labels = self._labels
        present, absent = (np.flatnonzero(x[frame.id]) for x in (labels.present, labels.absent))
        if not len(present) or len(absent) < _CHOICES - 1:
            return
        columns = np.append(
            self._rng.choice(present), self._rng.choice(absent, _CHOICES - 1, False)
        )
        order, part = self._rng.permutation(_CHOICES), self._part_of(frame)
        by_vlm = weigh_choices(
            lambda text: self._vlm.prompt([part, text]),
            "Which of these is in the image?",
            [labels.things[column] for column in columns[order]],
        )
        by_siglip = self.evidence["picture"][frame.id, columns]
        self._choices.append(np.stack([by_vlm[np.argsort(order)], by_siglip], 1))

    def _vote(self, shown: Frame | Image.Image, question: str) -> float:
        part = self._part_of(shown) if isinstance(shown, Frame) else shown
        return vote_of(lambda text: self._vlm.prompt([part, text]), question)

    def _encode(self, frame: Frame) -> Part:
        picture = frame.picture()
        return self._vlm.encode(picture) if isinstance(self._vlm, LatentModel) else picture


def _as_keyframe(path: Path, camera: CameraConfig) -> bytes:
    try:
        picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as a picture: {error}") from error
    picture.thumbnail((camera.max_side, camera.max_side))
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=camera.jpeg_quality)
    return jpeg.getvalue()
