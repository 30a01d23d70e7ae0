"""Keeps the record of boots up to date, and saved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np

from latentstream_ros.camera.keyframe import Keyframe
from latentstream_ros.clock import SECOND, YEAR_2000, Timeline
from latentstream_ros.memory import spans
from latentstream_ros.memory.boots import NOTE_PREFIX, Boot, Placement, lay_out
from latentstream_ros.memory.record import Record
from latentstream_ros.memory.spans import EARLIEST, LATEST, Times
from latentstream_ros.memory.store import FrameStore

_MOST_SPANS = 1024
_MOST_SENDERS = 64
_DRIFT = SECOND // 4
_EMPTY_BOOTS_KEPT = 16
"""A boot without frames still says what it forgot, in case those frames are sent again."""


def saved_boots(store: FrameStore) -> list[tuple[Boot, int | None]]:
    """Oldest first, each with the time of its last frame, if it has any."""
    boots = sorted(map(Boot.from_note, store.notes(NOTE_PREFIX)), key=lambda boot: boot.number)
    return [
        (boot, store.newest_time(boot.first_id, end_id))
        for boot, end_id in zip(boots, _end_ids(boots), strict=True)
    ]


class Logbook:
    """Making one begins a boot. The caller lets in one thread at a time."""

    def __init__(self, store: FrameStore, timeline: Timeline, period: int) -> None:
        self.record = Record()
        self._store = store
        saved = saved_boots(store)
        self._ends = {boot.number: max(end, boot.start) for boot, end in saved if end is not None}
        empty = [boot for boot, end in saved if end is None][:-_EMPTY_BOOTS_KEPT]
        store.set_notes({key: None for boot in empty for key in boot.as_note()})
        earlier = [boot for boot, _ in saved if boot not in empty]
        number, least_id = (earlier[-1].number + 1, earlier[-1].first_id) if earlier else (1, 1)
        current = Boot(number, store.skip_to(least_id), timeline.now(), timeline.offset, period)
        self._unsaved = {len(earlier)}
        self._lay_out((*earlier, current))
        self.save()

    @property
    def clock_is_behind(self) -> bool:
        """Whether it reads less than it did at the newest saved frame."""
        *earlier, current = self.record.boots
        filled = [boot for boot in earlier if boot.number in self._ends]
        return any(
            self._ends[boot.number] - boot.offset > current.start - current.offset + SECOND
            for boot in filled[-1:]
        )

    def set_clock(self, offset: int) -> Callable[[Any], Times] | None:
        """Takes a jump of the clock for a correction, unless it has lost the date.

        If earlier frames move, returns the function that says how far, from their ids.
        """
        *earlier, current = self.record.boots
        corrected = replace(current, offset=offset)
        if current.has_date and not corrected.has_date:
            return None
        shifts_before = self._shifts
        self._unsaved.add(len(earlier))
        self._lay_out((*earlier, corrected))
        moves = self._shifts - shifts_before
        return (lambda ids: moves[self._boot_of(ids)]) if moves.any() else None

    def shifts(self, frame_ids: Any) -> Times:
        """What to add to those frames' saved times to get memory time."""
        return self._shifts[self._boot_of(frame_ids)]

    def date_of(self, time: int) -> datetime | None:
        """The local date and time, by the latest clock that told any."""
        boots = self.record.boots
        dated = (at for at, boot in enumerate(boots) if boot.has_date and boot.number in self._ends)
        at = -1 if boots[-1].has_date else max(dated, default=-1)
        reading = time - int(self._shifts[at]) - boots[at].offset
        return datetime.fromtimestamp(reading / SECOND) if reading > YEAR_2000 else None

    def mark_watched(self, camera: str, frame_ids: Any, times: Any) -> None:
        """Takes frames that were indexed, with their memory times."""
        owners = self._boot_of(frame_ids)
        for at in set(owners.tolist()):
            own_times = np.asarray(times)[owners == at] - self._shifts[at]
            self._extend(at, "watched", camera, own_times, self.record.boots[at].slack)

    def mark_dark(self, camera: str, time: int) -> None:
        boots = self.record.boots
        self._extend(len(boots) - 1, "dark", camera, [time], boots[-1].period // 2)

    def hear(self, keyframe: Keyframe, time: int) -> None:
        """Notes how the sender's timeline stands to this boot's, from a frame placed at `time`."""
        *earlier, current = self.record.boots
        run, offset = keyframe.id.run, time - keyframe.captured
        if abs(offset - current.senders.get(run, EARLIEST)) > _DRIFT:
            senders = dict([*current.senders.items(), (run, offset)][-_MOST_SENDERS:])
            self.record = replace(self.record, boots=(*earlier, replace(current, senders=senders)))
            self._unsaved.add(len(earlier))
            self.save()

    def is_forgotten(self, keyframe: Keyframe, time: int) -> bool:
        """Whether a frame that comes late, and is placed at `time`, is from a forgotten time."""
        current = self.record.boots[-1]
        for boot, shift in zip(self.record.boots[::-1], self._shifts[::-1], strict=True):
            # The sender's own timeline is a surer link to an earlier boot than the clock is.
            offset = None if boot is current else boot.senders.get(keyframe.id.run)
            own_time = time - shift if offset is None else keyframe.captured + offset
            if spans.contain(boot.forgotten, own_time):
                return True
            if own_time >= boot.start and (boot is current or offset is not None):
                break  # It was taken after any boot before this one had ended.
        return False

    def forget(
        self, since: int, until: int, notes_without: Callable[[list[int]], Mapping[str, object]]
    ) -> list[int]:
        """Erases that time from the store and the record together. Returns the frames' ids.

        `notes_without` gives, from those ids, the other notes that change in the same commit.
        """
        boots, ids = [], []
        for boot, placement, end_id in zip(
            self.record.boots, self.record.placements, _end_ids(self.record.boots), strict=True
        ):
            first, last = (
                max(EARLIEST, min(end - placement.shift, LATEST)) for end in (since, until)
            )
            ids += self._store.ids_between(first, last, boot.first_id, end_id)
            watched, dark = (
                {camera: spans.without(each, first, last) for camera, each in kind.items()}
                for kind in (boot.watched, boot.dark)
            )
            boots.append(replace(boot, watched=watched, dark=dark))
        forgotten = spans.joined(boots[-1].forgotten, spans.as_spans([since, until]))
        boots[-1] = replace(boots[-1], forgotten=forgotten)
        notes = {key: value for boot in boots for key, value in boot.as_note().items()}
        erased = self._store.erase(ids, {**notes, **notes_without(ids)})
        self.record = replace(self.record, boots=tuple(boots))
        return erased

    def save(self) -> None:
        boots, self._unsaved = [self.record.boots[at] for at in self._unsaved], set()
        self._store.set_notes(
            {key: value for boot in boots for key, value in boot.as_note().items()}
        )

    def _boot_of(self, frame_ids: Any) -> Any:
        return np.maximum(np.searchsorted(self._first_ids, frame_ids, side="right") - 1, 0)

    def _extend(self, at: int, kind: str, camera: str, times: Any, gap: int) -> None:
        boots = list(self.record.boots)
        known = getattr(boots[at], kind)
        added = spans.starting_at(times, boots[at].period)
        longer = spans.joined(known.get(camera, spans.as_spans()), added, gap=gap)
        changes: dict[str, Any] = {kind: {**known, camera: spans.longest(longer, _MOST_SPANS)}}
        boots[at] = replace(boots[at], **changes)
        self.record = replace(self.record, boots=tuple(boots))
        self._unsaved.add(at)

    def _lay_out(self, boots: tuple[Boot, ...]) -> None:
        filled = [(boot, self._ends[boot.number]) for boot in boots if boot.number in self._ends]
        placed = dict(zip((boot for boot, _ in filled), lay_out(filled, boots[-1]), strict=True))
        # A boot without frames is in nobody's way, so it stands where its clock said.
        placements = tuple(
            placed.get(boot, Placement(boots[-1].offset - boot.offset)) for boot in boots
        )
        self.record = Record(boots, placements)
        self._first_ids = np.array([boot.first_id for boot in boots])
        self._shifts: Times = np.array([placement.shift for placement in placements])


def _end_ids(boots: Sequence[Boot]) -> list[int]:
    """For each boot, the first id that is not its own."""
    return [*(boot.first_id for boot in boots[1:]), LATEST][: len(boots)]
