"""Each start of the memory keeps its own time, and the clock only says how far apart they are.

Within a boot, time is steady, so its frames are the right distance apart whatever the clock did.
What is saved is never rewritten. When the clock is corrected, the boots are laid out again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from latentstream_ros.clock import SECOND, YEAR_2000
from latentstream_ros.memory.spans import Spans, as_spans

NOTE_PREFIX = "boot "
_SHORTEST_GAP = 5 * SECOND


@dataclass(frozen=True, eq=False)
class Boot:
    """The time from opening the memory to closing it. All of its times are its own."""

    number: int
    first_id: int
    """Its frames are those from this id up to the next boot's."""
    start: int
    offset: int
    """Its time less the clock's, as the clock was last set."""
    period: int
    """The time between two frames of a camera."""
    watched: Mapping[str, Spans] = field(default_factory=dict)
    """For each camera, the time that indexed frames stand for. It outlives thinning."""
    dark: Mapping[str, Spans] = field(default_factory=dict)
    forgotten: Spans = field(default_factory=as_spans)
    senders: Mapping[str, int] = field(default_factory=dict)
    """For each run of a camera that it heard from, its own time less that sender's."""

    @property
    def has_date(self) -> bool:
        return self.start - self.offset > YEAR_2000

    @property
    def slack(self) -> int:
        """How late a frame may be before the camera counts as having been off."""
        return max(_SHORTEST_GAP, 3 * self.period) - self.period

    def as_note(self) -> dict[str, Any]:
        saved = vars(self) | {"forgotten": self.forgotten.tolist()}
        for kind in ("watched", "dark"):
            saved[kind] = {camera: spans.tolist() for camera, spans in saved[kind].items()}
        return {f"{NOTE_PREFIX}{self.number}": saved}

    @classmethod
    def from_note(cls, saved: dict[str, Any]) -> "Boot":
        saved = saved | {"forgotten": as_spans(saved["forgotten"])}
        for kind in ("watched", "dark"):
            saved[kind] = {camera: as_spans(spans) for camera, spans in saved[kind].items()}
        return cls(**saved)


class Placement(NamedTuple):
    shift: int
    """What to add to a boot's own times to get memory time."""
    guessed: bool = False
    """Whether the clocks disagree, so that the time up to the next boot is not known."""


def lay_out(earlier: Sequence[tuple[Boot, int]], current: Boot) -> list[Placement]:
    """Places the earlier boots, each given with its last frame's time, before the current one.

    A boot stands at the date that its clock gave, unless that is in the future or out of order.
    Then it stands right beside its neighbour, until a later clock knows better.
    """
    claims = [current.offset - boot.offset for boot, _ in earlier]
    dated = [boot.has_date for boot, _ in earlier]
    believed = [
        end + claim <= current.start and boot.has_date == (current.has_date or any(dated))
        for (boot, end), claim in zip(earlier, claims, strict=True)
    ]
    # A clock that is behind every one of them has not been set, so they keep their own spacing.
    unset = not any(believed)
    shifts: dict[int, int] = {}
    floor = None
    for at, (boot, end) in enumerate(earlier):
        if dated[at] if unset else believed[at]:
            shifts[at] = claims[at] if floor is None else max(claims[at], floor - boot.start)
            floor = end + shifts[at]
    overshoot = floor - current.start + 1 if unset and floor is not None else 0

    placements, ceiling, next_is_sure = [], current.start, True
    for at, (boot, end) in reversed(list(enumerate(earlier))):
        if at in shifts and end + shifts[at] - overshoot <= ceiling:
            shift = shifts[at] - overshoot
        else:
            shift = ceiling - 1 - end
        is_sure = shift == claims[at]
        placements.append(Placement(shift, guessed=not (is_sure and next_is_sure)))
        ceiling, next_is_sure = boot.start + shift, is_sure
    return placements[::-1]
