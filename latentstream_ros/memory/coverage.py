"""How much of a window of time the memory can speak for."""

from dataclasses import dataclass

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.memory import spans
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.spans import EARLIEST, LATEST, Spans, Times
from latentstream_ros.messages import Coverage

_NEAR = 3 * SECOND // 2


@dataclass(frozen=True)
class Window:
    """Some time, through one camera or, if that is empty, through any."""

    camera: str = ""
    since: int = EARLIEST
    until: int = LATEST

    @property
    def is_bounded(self) -> bool:
        return (self.since, self.until) != (EARLIEST, LATEST)

    def narrowed(self, since: int | None, until: int | None) -> "Window":
        return Window(
            self.camera,
            self.since if since is None else max(since, self.since),
            self.until if until is None else min(until, self.until),
        )

    def clip(self, times: Times) -> Times:
        return times[(self.since <= times) & (times <= self.until)]


def count_waiting(snapshot: Snapshot, window: Window) -> int:
    """The frames of the window that cannot be searched yet."""
    return sum(len(window.clip(times)) for times in snapshot.waiting(window.camera).values())


def count_unglimpsed(snapshot: Snapshot, window: Window) -> int:
    """Those of them that are more than a moment away from any frame that can."""
    count = 0
    for camera, times in snapshot.waiting(window.camera).items():
        if len(waiting := window.clip(times)):
            apart = spans.distances(waiting, snapshot.history.times_of(camera))
            count += int((apart > _NEAR).sum())
    return count


def coverage_of(snapshot: Snapshot, window: Window) -> Coverage:
    """Counted from the oldest frame, up to now. A moment is indexed if it is so for any camera."""
    record, nothing = snapshot.history.record, spans.as_spans()
    boot = record.boots[-1]
    tracks: dict[str, tuple[Spans, Spans, Spans]] = {}
    for camera, times in snapshot.waiting("").items():
        waiting = spans.starting_at(times, boot.period - 1)
        tracks[camera] = (
            _still_running(record.watched.get(camera, nothing), snapshot.now, boot.slack),
            spans.joined(waiting, gap=boot.period // 2),
            record.dark.get(camera, nothing),
        )
    edges = np.concatenate([nothing, *(each for track in tracks.values() for each in track)])
    since = max(window.since, int(edges.min(initial=snapshot.now)))
    until = min(window.until, snapshot.now)
    if since > until:
        return Coverage(unrecorded=1.0)

    # Between two edges nothing changes, so each such piece is judged by its first moment.
    cuts = np.union1d((edges + np.array([0, 1])).clip(since, until + 1), [since, until + 1])
    starts, shares = cuts[:-1], np.diff(cuts) / (until + 1 - since)
    indexed, waits, dark = np.zeros((3, len(starts)), bool)
    for camera in (name for name in tracks if window.camera in ("", name)):
        own_watched, own_waits, own_dark = (spans.contain(each, starts) for each in tracks[camera])
        indexed |= own_watched & ~own_waits & ~own_dark
        waits |= own_waits
        dark |= own_dark
    pieces = (indexed, waits & ~indexed, dark & ~waits & ~indexed, ~(indexed | waits | dark))
    indexed_share, waiting_share, dark_share, rest = (float(shares[each].sum()) for each in pieces)
    return Coverage(indexed_share, waiting_share, dark_share, rest, count_waiting(snapshot, window))


def _still_running(watched: Spans, now: int, slack: int) -> Spans:
    """A camera whose next frame is not yet overdue is watching up to now."""
    return spans.joined(watched, spans.as_spans([now, now]), gap=slack) if len(watched) else watched
