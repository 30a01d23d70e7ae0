"""Labelled pictures in COCO's format: which things each one shows."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latentstream_ros.errors import InputError
from latentstream_ros.language.phrases import indefinite
from latentstream_ros.query.seeing.vocabulary import is_broad

LEAST_EXAMPLES = 50
_SMALLEST = 0.004
"""A thing that covers less of its picture counts as neither there nor absent."""


@dataclass(frozen=True)
class Labels:
    pictures: list[Path]
    things: list[str]
    present: NDArray[np.bool_]
    """(pictures, things), as is `absent`."""
    absent: NDArray[np.bool_]


def read_labels(path: Path, folder: Path, most: int) -> Labels:
    """Of at most that many pictures, drawn at random. They are in `folder`."""
    try:
        labels = _parse(json.loads(path.read_bytes()), folder, most)
    except KeyError as error:
        raise InputError(f"{path} is not in COCO's format: it lacks {error}") from error
    except (ValueError, TypeError, ArithmeticError) as error:
        raise InputError(f"{path} is not in COCO's format: {error}") from error
    if missing := [picture for picture in labels.pictures if not picture.is_file()]:
        raise InputError(f"{len(missing)} pictures are missing, such as {missing[0]}")
    counts = int(labels.present.sum()), int(labels.absent.sum())
    if min(counts) < LEAST_EXAMPLES:
        raise InputError(
            f"{path} has {counts[0]} cases of a thing that is in a picture, and {counts[1]} of one "
            f"that is not; a fit needs {LEAST_EXAMPLES} of each"
        )
    return labels


def _parse(coco: Any, folder: Path, most: int) -> Labels:
    images = sorted(coco["images"], key=lambda image: str(image["id"]))
    images = random.Random(0).sample(images, min(most, len(images)))
    rows = {image["id"]: row for row, image in enumerate(images)}
    names = {category["id"]: _names_of(category) for category in coco["categories"]}
    largest: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(images)))
    for box in coco["annotations"]:
        if (row := rows.get(box["image_id"])) is not None:
            *_, width, height = map(float, box["bbox"])
            share = width * height / (float(images[row]["width"]) * float(images[row]["height"]))
            for name in names[box["category_id"]]:
                largest[name][row] = max(largest[name][row], share, 1e-9)
    things = sorted(largest)
    shares = np.reshape([largest[thing] for thing in things], (len(things), len(images))).T
    pictures = [folder / PureWindowsPath(image["file_name"]).as_posix() for image in images]
    return Labels(pictures, things, shares >= _SMALLEST, shares == 0)


def _names_of(category: Any) -> set[str]:
    """A dog is "a dog", and also "an animal" if that is its supercategory."""
    name, kind = (
        " ".join(str(text).replace("_", " ").lower().split())
        for text in (category["name"], category.get("supercategory", ""))
    )
    return {indefinite(f"the {each}") for each in ([name, kind] if is_broad(kind) else [name])}
