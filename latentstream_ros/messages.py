"""Questions and answers, as the core sees them."""

import math
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.errors import InputError
from latentstream_ros.plan import Plan

MAX_QUESTION = 2000
MAX_CHOICES = 26
MAX_CHOICE_TEXT = 4000
MAX_COUNT = 100
ORDERS = ("newest", "oldest", "best")
SCOPES = ("now", "past")


class Status(IntEnum):
    """The same numbers as in `msg/Answer.msg`."""

    UNKNOWN = 0
    OK = 1
    NOT_SEEN = 2
    BEYOND_MEMORY = 3
    UNSURE = 4
    NO_FRAMES = 5
    CAMERA_STALE = 6
    TOO_DARK = 7
    NOT_READY = 8
    BUSY = 9
    TIMED_OUT = 10
    CANCELLED = 11
    INVALID = 12
    FAILED = 13


class UnansweredError(Exception):
    """Ends a question with a status other than OK."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Request:
    """`since` and `until` are memory times; `max_age` and `timeout` are seconds, with 0 unset."""

    question: str = ""
    choices: tuple[str, ...] = ()
    min_probability: float = 0.0
    camera: str = ""
    scope: str = ""
    since: int | None = None
    until: int | None = None
    max_age: float = 0.0
    timeout: float = 0.0
    plan: Plan | None = None
    """Sent in place of the question, which is then only a label."""
    follows: str = ""
    """The id of the earlier answer to which "it" refers."""

    def check(self) -> None:
        if self.plan:
            self.plan.check()
        elif not self.question.strip():
            raise InputError("the question is empty")
        if (length := len(self.question)) > MAX_QUESTION:
            raise InputError(f"the question has {length} characters; the limit is {MAX_QUESTION}")
        if len(self.choices) == 1 or len(self.choices) > MAX_CHOICES:
            raise InputError(f"give no choices, or 2 to {MAX_CHOICES}, not {len(self.choices)}")
        if (length := sum(map(len, self.choices))) > MAX_CHOICE_TEXT:
            raise InputError(
                f"the choices have {length} characters; the limit is {MAX_CHOICE_TEXT}"
            )
        if not all(choice.strip() for choice in self.choices):
            raise InputError("a choice is empty")
        if self.scope not in ("", *SCOPES):
            raise InputError(f"scope must be empty, now or past, not {self.scope!r}")
        if self.scope == "now" and self.until is not None:
            raise InputError("a question about now cannot have an `until`")
        if self.since is not None and self.until is not None and self.since > self.until:
            raise InputError("`since` is later than `until`")
        if not 0 <= self.min_probability <= 1:
            raise InputError(f"min_probability must be from 0 to 1, not {self.min_probability:g}")
        for name in ("max_age", "timeout"):
            if not 0 <= (seconds := getattr(self, name)) < math.inf:
                raise InputError(f"{name} must be 0 or more seconds, not {seconds:g}")


@dataclass(frozen=True)
class FindOptions:
    """What a search takes besides a `Request`'s text, camera and window."""

    order: str = "newest"
    count: int = 5
    near: tuple[float, ...] = (0, 0)
    radius: float = 0
    """Metres from `near`, in the current map; 0 is anywhere."""
    verify: bool = False

    def check(self) -> None:
        if self.order not in ORDERS:
            raise InputError(f"order must be one of {', '.join(ORDERS)}, not {self.order!r}")
        if not 1 <= self.count <= MAX_COUNT:
            raise InputError(f"count must be from 1 to {MAX_COUNT}, not {self.count}")
        if not (self.radius >= 0 and all(map(math.isfinite, (*self.near, self.radius)))):
            raise InputError("near must be a point, and radius 0 or more metres")


class Box(NamedTuple):
    """A part of a picture, in shares of its width and height from the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def round(cls, boxes: Sequence["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def in_pixels(self, size: tuple[int, int]) -> tuple[float, float, float, float]:
        width, height = size
        return self.left * width, self.top * height, self.right * width, self.bottom * height


class Spot(NamedTuple):
    """Where a thing is, in metres, in the map frame of the current map."""

    position: tuple[float, ...]
    uncertainty: float
    radius: float
    """About half of the thing's size."""


@dataclass(frozen=True)
class Evidence:
    """A frame behind an answer. `age` is in seconds, when the question was taken up."""

    camera: str
    stamp: int
    time: int
    age: float
    pose: Pose | None
    jpeg: bytes
    navigable: bool = False
    """Whether the pose is in the map frame of the current map."""
    score: float = 0.0
    box: Box | None = None
    """The thing that was found, which is also drawn in the picture."""
    position: tuple[float, ...] | None = None
    """Where that thing is: x, y and z in the map frame of the current map."""
    uncertainty: float = 0.0
    """About how many metres `position` may be off."""


@dataclass(frozen=True)
class Coverage:
    """What became of a window of time, as in `msg/Coverage.msg`. The four shares add up to one."""

    indexed: float = 0.0
    waiting: float = 0.0
    dark: float = 0.0
    unrecorded: float = 0.0
    waiting_frames: int = 0


@dataclass
class Answer:
    """`choice` is -1, and `text` empty, unless the status is OK. Durations are in seconds."""

    question: str
    status: Status = Status.UNKNOWN
    message: str = ""
    text: str = ""
    choice: int = -1
    probability: float = 0.0
    evidence: list[Evidence] = field(default_factory=list)
    coverage: Coverage = Coverage()
    plan: Plan | None = None
    """What was run; None under a policy that reads no questions, and for `find`."""
    goal: Pose | None = None
    """For `locate`: a pose that the robot held, near the thing and facing it, fit for Nav2."""
    scope: str = ""
    policy: str = ""
    evolved: bool = False
    reward_gain: float = 0.0
    newest_frame_age: float = -1.0
    first_token_time: float = 0.0
    total_time: float = 0.0
    tokens: int = 0
    """How many the model generated."""
    relevance: tuple[Sequence[int], Sequence[float]] = field(default=((), ()), repr=False)
    """The memory times of the frames that were searched, and how well each matches."""
    still_waiting: Callable[[], int] | None = field(default=None, repr=False)
    """If a backlog is all that stood in the way: counts the frames of it that are left."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
