"""The saved memory's file, on a disk that may fill up, turn read-only, and recover."""

import contextlib
import errno
import fcntl
import logging
import os
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from latentstream_ros.errors import InputError
from latentstream_ros.memory import schema
from latentstream_ros.memory.migration import from_format_1
from latentstream_ros.memory.notes import Notes

_log = logging.getLogger(__name__)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_NEARLY_NOTHING = 4 * 2**20
_FAULTS = (sqlite3.DatabaseError, OSError, InputError)


class Disk:
    """A write that fails sets `fault`, and can be tried again. The caller does the locking."""

    def __init__(self, folder: Path, *, read_only: bool) -> None:
        self.fault = ""
        self.database: sqlite3.Connection | None = None
        """None only while there is no room to make the file."""
        self.notes = Notes()
        self.forgotten_ids: list[int] = []
        """Frames whose erasure was cut short before this opening."""
        self._writable = not read_only
        self._migration: list[schema.Statement] = []
        self._folder, self._path = folder, folder / schema.FILE_NAME
        self._folder_lock: IO[bytes] | None = None
        self._file: os.stat_result | None = None
        """The file that is open for writing, if any is."""
        try:
            if not read_only:
                self._lock_if_possible()
            if read_only or self._path.exists():
                self.database = schema.open_for_reading(folder)
                schema.check(self.database, folder)
                self._read(self.database)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._writable = False
        if self.database:
            self.database.close()
        if self._folder_lock:
            self._folder_lock.close()

    def write(
        self, statements: Sequence[schema.Statement], notes: Mapping[str, object] | None = None
    ) -> bool:
        """Returns whether it is all on the disk. If not, none of it is, and no note has changed.

        Whatever the disk has missed goes along, so that no frame is saved without its boot.
        """
        if not self._writable:
            return False
        missed = [*self._migration, *self.notes.statements(notes or {})]
        try:
            schema.commit(self._writer(), [*missed, *statements])
        except _FAULTS as error:
            self._fail(error)
            return False
        self._migration = []
        self.notes.mark_saved(notes or {})
        return True

    def empty_log(self) -> str:
        """Moves the log into the file, and cuts it to nothing. Returns why it could not."""
        try:
            busy = self._writer().execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except _FAULTS as error:
            return self._explain(error)
        return "another program is reading the memory" if busy else ""

    def shrink(self) -> bool:
        """Gives a few free pages back to the system. Returns whether to call again."""
        with contextlib.suppress(*_FAULTS):
            database = self._writer()
            database.executescript("PRAGMA incremental_vacuum(256)")
            if database.execute("PRAGMA freelist_count").fetchone()[0]:
                return True
        self.empty_log()
        return False

    def _read(self, database: sqlite3.Connection) -> None:
        self.notes = Notes(database.execute("SELECT key, value FROM notes"))
        if schema.version_of(database) == 1:
            migration = from_format_1(database)
            self.notes.update(migration.notes)
            self.forgotten_ids, self._migration = migration.forgotten_ids, migration.statements
        elif self.notes.get(schema.ERASING):
            self.forgotten_ids = [row[0] for row in database.execute(schema.ORPHANS)]
        self._migration += schema.missing_tables(database)

    def _writer(self) -> sqlite3.Connection:
        if not self._writable:
            raise OSError("the memory is not open for writing")
        if self._file is None:
            self._lock()
            # Closing any handle on a file drops all of the process's locks on it.
            if self.database:
                self.database.close()
                self.database = None
            try:
                self.database = schema.open_for_writing(self._folder)
            finally:
                if self.database is None and self._path.exists():
                    self.database = schema.open_for_reading(self._folder)
            self._file = self._path.stat()
        if not (self._path.exists() and os.path.samestat(self._file, self._path.stat())):
            raise OSError(f"{self._path} was deleted or replaced; restart the server")
        assert self.database
        return self.database

    def _lock_if_possible(self) -> None:
        try:
            self._lock()
        except OSError as error:
            can_be_read = error.errno == errno.EROFS and self._path.exists()
            if not (can_be_read or error.errno in _NO_ROOM):
                raise

    def _lock(self) -> None:
        """Makes this process the folder's one writer, until it closes the memory or dies."""
        if self._folder_lock:
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.fdopen(os.open(self._folder / "lock", os.O_CREAT | os.O_RDWR, 0o600), "rb")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            raise InputError(f"the memory in {self._folder} is in use by another writer") from None
        self._folder_lock = lock

    def _fail(self, error: Exception) -> None:
        reason = self._explain(error)
        if not self.fault:
            _log.error("the memory in %s cannot be saved: %s", self._folder, reason)
        self.fault = reason

    def _explain(self, error: Exception) -> str:
        """SQLite often says no more than "disk I/O error"."""
        if isinstance(error, sqlite3.DatabaseError) and self._folder.exists():
            disk = os.statvfs(self._folder)
            if disk.f_flag & os.ST_RDONLY:
                return "the file system is read-only"
            if disk.f_bavail * disk.f_frsize < _NEARLY_NOTHING:
                return "the disk is full"
        return getattr(error, "strerror", None) or str(error)
