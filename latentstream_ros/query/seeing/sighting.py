"""What a search finds."""

from dataclasses import dataclass

from latentstream_ros.memory.store import Frame


@dataclass(frozen=True)
class Sighting:
    """An unbroken stretch in which a thing was in view. `frame` shows it well."""

    frame: Frame
    first: Frame
    last: Frame
    log_odds: float

    def overlaps(self, other: "Sighting") -> bool:
        return self.first.time <= other.last.time and other.first.time <= self.last.time
