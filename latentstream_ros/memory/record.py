"""When each camera was watching, in memory time. Unlike the frames, this is not thinned out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from latentstream_ros.memory.boots import Boot, Placement
from latentstream_ros.memory.spans import Spans, Times, as_spans, joined


@dataclass(frozen=True)
class Record:
    """The boots at one moment, oldest first. It never changes, and is read only on demand."""

    boots: tuple[Boot, ...] = ()
    placements: tuple[Placement, ...] = ()

    @cached_property
    def watched(self) -> Mapping[str, Spans]:
        """A restart that lost no frames is no gap."""
        return self._gathered(lambda boot: boot.watched, self.boots[-1].slack if self.boots else 0)

    @cached_property
    def dark(self) -> Mapping[str, Spans]:
        return self._gathered(lambda boot: boot.dark, 0)

    def resumptions(self, camera: str) -> Times:
        """The times at which that camera's watch began again, after a gap."""
        after_unknown_gaps = [
            boot.start + own.shift
            for boot, own, before in zip(
                self.boots[1:], self.placements[1:], self.placements, strict=False
            )
            if before.guessed
        ]
        starts = self.watched.get(camera, as_spans())[:, 0]
        return np.union1d(starts, np.array(after_unknown_gaps, np.int64))

    def _gathered(
        self, spans_of: Callable[[Boot], Mapping[str, Spans]], gap: int
    ) -> dict[str, Spans]:
        parts: dict[str, list[Spans]] = {}
        for boot, placement in zip(self.boots, self.placements, strict=True):
            for camera, spans in spans_of(boot).items():
                parts.setdefault(camera, []).append(spans + placement.shift)
        return {camera: joined(*spans, gap=gap) for camera, spans in parts.items()}
