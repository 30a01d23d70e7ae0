"""Overwriting the frames that are gone, a few at a time, while recording goes on."""

import itertools
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from latentstream_ros.memory import schema
from latentstream_ros.memory.disk import Disk
from latentstream_ros.memory.schema import CHUNK, ERASING

_PATIENCE = 2.0
"""Seconds to wait for another program to finish reading."""


class Sweeper:
    """It shares the store's lock, and never holds it for more than one step."""

    def __init__(self, disk: Disk, lock: AbstractContextManager[object]) -> None:
        self._disk, self._lock = disk, lock
        self._shrinking = False
        self.pending = set(disk.forgotten_ids)
        """Frames that are gone for every reader, but whose bytes are still on the disk."""

    def require_erasable(self) -> None:
        """Refuses now, while nothing is lost, if the bytes could not be overwritten afterwards."""
        # A reader that began on an empty log shows itself only once the log holds something.
        with self._lock:
            self._disk.empty_log()
            self._commit_or_refuse([], {"last erasure": time.time()})
        if reason := self._empty_log_soon():
            raise OSError(f"nothing was erased: {reason}")

    def erase(self, frame_ids: Sequence[int], notes: Mapping[str, object]) -> None:
        """The one commit after which no crash can bring the frames back. Their pictures follow."""
        self._commit_or_refuse(schema.deletions(frame_ids, ["frames"]), {**notes, ERASING: True})

    def finish_erasing(self) -> None:
        """Stops early if the disk fails or a reader is in the way. Later steps do the rest."""
        while self.pending and self.step():
            time.sleep(0.001)  # Python's locks are not fair, and recording needs this one.
        if not self.pending and not self._empty_log_soon():
            self.step()

    def step(self) -> bool:
        """Overwrites a few frames, empties the log, or shrinks the file. Returns if it did any."""
        with self._lock:
            if self.pending:
                chunk = list(itertools.islice(self.pending, CHUNK))
                if swept := self._disk.write(schema.deletions(chunk)):
                    self.pending.difference_update(chunk)
                return swept
            if self._disk.notes.get(ERASING):
                blocked = self._disk.empty_log()
                self._shrinking = not blocked and self._disk.write([], {ERASING: None})
            elif self._shrinking:
                self._shrinking = self._disk.shrink()
            return self._shrinking

    def _empty_log_soon(self) -> str:
        give_up = time.monotonic() + _PATIENCE
        while True:
            with self._lock:
                reason = self._disk.empty_log()
            if not reason or time.monotonic() > give_up:
                return reason
            time.sleep(0.1)

    def _commit_or_refuse(
        self, statements: list[schema.Statement], notes: Mapping[str, object]
    ) -> None:
        if not self._disk.write(statements, notes):
            raise OSError(f"nothing was erased: {self._disk.fault or 'the memory is read-only'}")
