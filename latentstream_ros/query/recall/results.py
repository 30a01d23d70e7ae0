"""What an operator concludes, before it is put into words or into one of the choices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.seeing.changes import Change


@dataclass(frozen=True)
class Needs:
    """What must have been watched and indexed for a result to stand."""

    everything: bool = False
    """It rests on having found nothing: a no, a never or an always."""
    watched: bool = False
    """Most of a named window was watched."""
    glimpsed: tuple[int | None, int | None] | None = None
    """No stretch between these times is still waiting for its first, coarse pass."""


OVERVIEW = Needs(glimpsed=(None, None))


@dataclass(frozen=True, kw_only=True)
class Result:
    frames: Sequence[Frame]
    """The evidence, the most telling first."""
    log_odds: float = math.inf
    """Of the sighting that it rests on. For a `Verdict`, of a yes to the positive question."""
    needs: Needs = field(default_factory=Needs)
    goal: Pose | None = None


@dataclass(frozen=True)
class Verdict(Result):
    detail: str = ""
    """What follows the yes or no in free text."""


@dataclass(frozen=True)
class Age(Result):
    seconds: float


@dataclass(frozen=True)
class Length(Result):
    seconds: float


@dataclass(frozen=True)
class Number(Result):
    count: int
    text: str


@dataclass(frozen=True)
class Ranking(Result):
    things: Sequence[str]
    """In the order asked for, so that the first is the answer."""


@dataclass(frozen=True)
class Statement(Result):
    text: str


@dataclass(frozen=True)
class Writing(Result):
    words: str


@dataclass(frozen=True)
class Description(Result):
    """The VLM is to answer this from the frames."""

    question: str
    about: str = ""
    note: str = ""
    """What is known besides, to follow the VLM's words."""
    of_scene: bool = False
    """Whether it is about the thing's surroundings, of which a close-up shows too little."""


@dataclass(frozen=True)
class Captions(Result):
    """The VLM is to answer this of each frame alone."""

    question: str


@dataclass(frozen=True)
class Changes(Result):
    """Between the second frame and the first. Its log-odds are of there being any."""

    changes: Sequence[Change]


def not_seen(thing: str, where: str = "in memory") -> UnansweredError:
    return UnansweredError(Status.NOT_SEEN, f"nothing {where} matches {thing!r}")


def out_of_view(thing: str) -> UnansweredError:
    return unsure(f"nothing in view matches {thing!r}")


def inseparable(others: Sequence[str]) -> UnansweredError:
    return unsure(f"nothing could be told apart from {' and '.join(map(repr, others))}")


def unsure(reason: str) -> UnansweredError:
    return UnansweredError(Status.UNSURE, reason)
