"""The names that people have given to places and things."""

import dataclasses
import math
import unicodedata
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.errors import InputError
from latentstream_ros.memory.saved_poses import pose_from_fields
from latentstream_ros.memory.store import FrameStore

MOST_NAMES = 200
LONGEST_NAME = 80
"""In characters."""
_NOTE = "names"


@dataclass(frozen=True)
class Name:
    name: str
    kind: Literal["place", "thing"]
    frame_id: int
    """The frame that it was learnt from."""
    pose: Pose | None = None
    """The robot's, at that frame."""
    position: tuple[float, ...] | None = None
    """Where the thing is, in the frame and map of `pose`."""
    description: str = ""
    """What the thing looks like, in the VLM's words, which is what a search looks for."""


class Names:
    """Safe to use from any thread. They are one note of the store, and are saved as notes are."""

    def __init__(self, store: FrameStore, lock: AbstractContextManager[object]) -> None:
        """`lock` is also held by whatever removes frames, so no name outlives its frame."""
        self._store, self._lock = store, lock

    def all(self) -> tuple[Name, ...]:
        """In the order in which they were given."""
        return tuple(_from_note(*fields) for fields in self._store.note(_NOTE) or ())

    def add(self, name: Name) -> None:
        """It replaces any name that differs only in case or spacing."""
        name = _checked(name)
        with self._lock:
            self._require_writable()
            if not self._store.has(name.frame_id):
                raise InputError(f"the frame to learn {name.name!r} from is not in the memory")
            others = self._other_than(name.name)
            if len(others) >= MOST_NAMES:
                raise InputError(f"a memory holds at most {MOST_NAMES} names; remove one first")
            self._store.set_notes(_as_notes([*others, name]))

    def remove(self, name: str) -> None:
        with self._lock:
            self._require_writable()
            known, others = self.all(), self._other_than(name)
            if len(others) == len(known):
                listing = ", ".join(each.name for each in known)
                there_are = f"the names are: {listing}" if known else "there are no names"
                raise InputError(f"nothing is named {name[:LONGEST_NAME]!r}; {there_are}")
            self._store.set_notes(_as_notes(others))

    def frame_ids(self) -> list[int]:
        """The frames that names were learnt from."""
        return [fields[2] for fields in self._store.note(_NOTE) or ()]

    def notes_without(self, frame_ids: Sequence[int]) -> dict[str, object]:
        """The change to the store's notes that erases the names learnt from those frames."""
        known, gone = self.all(), set(frame_ids)
        kept = [name for name in known if name.frame_id not in gone]
        return _as_notes(kept) if len(kept) < len(known) else {}

    def _other_than(self, name: str) -> list[Name]:
        return [each for each in self.all() if _key(each.name) != _key(name)]

    def _require_writable(self) -> None:
        if self._store.read_only:
            raise InputError("the memory is open for reading only, so its names cannot be changed")


def _checked(name: Name) -> Name:
    text = " ".join(name.name.split())
    if not 0 < len(text) <= LONGEST_NAME:
        raise InputError(f"a name must have from 1 to {LONGEST_NAME} characters, not {len(text)}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise InputError(f"a name cannot hold control characters, as {text!r} does")
    if name.kind not in ("place", "thing"):
        raise InputError(f"a name is for a place or a thing, not for {name.kind!r}")
    position = None if name.position is None else tuple(map(float, name.position))
    if position is not None and not (position and all(map(math.isfinite, position))):
        raise InputError(f"the position of {text!r} must be finite numbers, not {position}")
    # NumPy's numbers, which a search gives, cannot be saved as JSON.
    return Name(text, name.kind, int(name.frame_id), name.pose, position, name.description)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def _as_notes(names: Sequence[Name]) -> dict[str, object]:
    return {_NOTE: [dataclasses.astuple(name) for name in names] or None}


def _from_note(name: str, kind: Any, frame_id: int, pose: Any, position: Any, looks: str) -> Name:
    pose, position = pose and pose_from_fields(pose), position and tuple(position)
    return Name(name, kind, frame_id, pose, position, looks)
