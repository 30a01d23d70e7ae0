"""What a question has been read to ask."""

from dataclasses import dataclass, field

from latentstream_ros.language.amounts import Amount
from latentstream_ros.language.negation import Affirmed
from latentstream_ros.language.subjects import Subjects


@dataclass(frozen=True)
class Reading:
    """What a question asks. The labels are those of `probe.HEADS`, and the kind `listing`."""

    kind: str
    about_now: float
    """The probability that it is about the present view."""
    subjects: Subjects
    polar: bool
    """Whether it asks for a yes or a no."""
    end: str
    duration: float | None
    sense: str
    """How `duration` is meant."""
    change: str
    baseline: str
    named: bool
    """Whether it asks about a change to the subject itself, rather than around it."""
    same: bool
    """Whether a yes means that nothing has changed."""
    replies: tuple[str, ...]
    """What each choice means."""
    amount: Amount | None = None
    excluded: tuple[str, ...] = ()
    """Things that do not count as the subject."""
    affirmed: Affirmed = field(default_factory=Affirmed)
    """For a question in the negative: the positive one, which is what the rest describes."""
