"""Putting a bag's messages on one clock, where its log times alone would mislead."""

import heapq
import itertools
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from latentstream_ros.camera.decode import stamp_of
from latentstream_ros.camera.transforms import TF_TYPE, is_odometry
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.bagfiles import BagFiles, StorageFile
from latentstream_ros.replay.logtimes import BUNCHING, stalls
from latentstream_ros.replay.record import Record

_FAR = 60 * SECOND
"""Times further apart than this are taken to come from different clocks."""
_PROBED_BYTES = 2**28
"""Stamps are compared with log times for this much of a bag, unless its recorder stalled."""

_Times = list[tuple[int, int]]
"""The log time and the stamp of each of a camera's pictures."""


@dataclass
class _Part:
    """A storage file, with its cameras and the time of its first picture."""

    file: StorageFile
    cameras: set[str]
    start: int
    shift: int = 0

    @property
    def end(self) -> int:
        return self.file.end + self.shift

    def repeats(self, earlier: "_Part") -> bool:
        """Whether it has pictures of the same camera for times that `earlier` has covered."""
        shared = not self.cameras.isdisjoint(earlier.cameras)
        return shared and (self.start < earlier.end - 2 * SECOND or self.start == earlier.start)


class BagClock:
    """Gives the messages in order of time, and knows when the footage starts and ends."""

    def __init__(self, files: BagFiles, cameras: Sequence[str]) -> None:
        self._files, self._cameras = files, cameras
        self._parts = self._arrange()
        self._stamp_shifts: dict[str, int] = {}
        self.start = min((file.start for file in files.files), default=0)
        self.end = max((part.end for part in self._parts), default=0)
        first = min((part.start + part.shift for part in self._parts if part.cameras), default=0)
        stalled = any(
            stalls(file.log_times.get(camera, ())) for file in files.files for camera in cameras
        )
        probed = self._times() if stalled else self._times(_PROBED_BYTES)
        if any(map(_is_bunched, probed)) and self._adopt_stamps():
            files.notes.append("the log times are bunched, so the pictures' stamps are used")
        elif first - self.start > _FAR:
            self.start = first
            files.notes.append("times count from the first picture, long after the first message")

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        if not self._stamp_shifts:
            return self._logged(topics)
        return heapq.merge(*map(self._stamped, topics), key=lambda record: record.time)

    def _arrange(self) -> list[_Part]:
        """The files in order of time. Where the clock restarted, they are put end to end."""
        named = []
        for file in self._files.files:
            first = next(self._files.read(file, self._cameras), None)
            cameras = file.types.keys() & self._cameras if first else set()
            named.append(_Part(file, cameras, first.time if first else file.start))
        timed = sorted(named, key=lambda part: part.start)
        if not any(later.repeats(earlier) for earlier, later in itertools.pairwise(timed)):
            return timed
        for earlier, later in itertools.pairwise(named):
            if later.repeats(replace(earlier, shift=0)):
                later.shift = earlier.end + SECOND - later.start
                self._files.notes.append(
                    f"the clock restarts in {later.file.name}, which is read as what came next"
                )
            else:
                later.shift = earlier.shift
        return sorted(named, key=lambda part: part.start + part.shift)

    def _logged(self, topics: Collection[str]) -> Iterator[Record]:
        """Only files that cover the same time are open together."""
        groups: list[list[_Part]] = []
        for part in self._parts:
            if not groups or part.start + part.shift >= max(each.end for each in groups[-1]):
                groups.append([])
            groups[-1].append(part)
        for group in groups:
            shifted = (self._shifted(part, topics) for part in group)
            yield from heapq.merge(*shifted, key=lambda record: record.time)

    def _shifted(self, part: _Part, topics: Collection[str]) -> Iterator[Record]:
        for record in self._files.read(part.file, topics):
            yield replace(record, time=record.time + part.shift)

    def _stamped(self, topic: str) -> Iterator[Record]:
        time = self.start
        for record in self._logged([topic]):
            if stamp := _stamp(record):
                time = stamp + self._stamp_shifts.get(topic, 0)
            yield replace(record, time=time)

    def _times(self, most_bytes: float = float("inf")) -> list[_Times]:
        """For each camera, in the order of `cameras`."""
        times: dict[str, _Times] = defaultdict(list)
        for record in self._logged(self._cameras):
            if (stamp := _stamp(record)) is not None:
                times[record.topic].append((record.time, stamp))
            most_bytes -= len(record.data)
            if most_bytes < 0:
                break
        return [times[camera] for camera in self._cameras]

    def _adopt_stamps(self) -> bool:
        stamps = {
            camera: [stamp for _, stamp in times]
            for camera, times in zip(self._cameras, self._times(), strict=True)
            if times
        }
        if unsound := [camera for camera, own in stamps.items() if not _is_sound(own)]:
            self._files.mark_partial(
                f"the log times are bunched, and the stamps of {unsound[0]} cannot replace them; "
                "frames that were logged together count as one"
            )
            return False
        self.start = self.end = min(own[0] for own in stamps.values())
        for camera, own in sorted(stamps.items(), key=lambda item: item[1][0]):
            # A camera with a clock of its own is taken to have started with the others.
            apart = own[0] > self.end + _FAR
            self._stamp_shifts[camera] = self.start - own[0] if apart else 0
            self.end = max(self.end, max(own) + self._stamp_shifts[camera])
        return True


def _stamp(record: Record) -> int | None:
    try:
        message = record.parse()
    except InputError:
        return None
    if record.type != TF_TYPE:
        return stamp_of(message)
    # A localiser dates its correction of the odometry ahead, so that tells no time.
    timely = (each for each in message.transforms if not is_odometry(each.child_frame_id))
    return min(map(stamp_of, timely), default=None)


def _is_bunched(times: _Times) -> bool:
    """Whether pictures that were taken over a second or more were logged all but together."""
    run: list[int] = []
    for (logged, stamp), (next_logged, next_stamp) in itertools.pairwise(times):
        step = next_stamp - stamp
        if step <= BUNCHING * (next_logged - logged):
            run = []
            continue
        run.append(step)
        # One long step proves nothing: a latched picture is old, and a camera's clock may be set.
        if sum(run) - max(run) >= SECOND:
            return True
    return False


def _is_sound(stamps: Sequence[int]) -> bool:
    """Whether the stamps are set, move forwards, and never leap."""
    steps = [later - earlier for earlier, later in itertools.pairwise(stamps)]
    if not steps:
        return stamps[0] > 0
    usual = statistics.median(steps)
    return usual > 0 and min(steps) > -SECOND and max(steps) <= max(_FAR, 100 * usual)
