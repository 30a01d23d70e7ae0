"""The saved format, and opening a file of it. docs/memory.md describes the tables."""

import contextlib
import fcntl
import os
import sqlite3
from pathlib import Path
from typing import IO

from latentstream_ros.errors import InputError

FILE_NAME = "memory.sqlite3"
VERSION = 1
_APPLICATION = int.from_bytes(b"LtSm", "big")
_CHECKED_WHOLE = 256 * 2**20
"""Above this size the pictures are not checked at opening, which would take too long."""

_TABLES = f"""
PRAGMA auto_vacuum = INCREMENTAL;
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE frames (
    id INTEGER PRIMARY KEY,
    camera TEXT NOT NULL,
    run TEXT NOT NULL,
    seq INTEGER NOT NULL,
    stamp INTEGER NOT NULL,
    time INTEGER NOT NULL,
    epoch INTEGER NOT NULL,
    pose TEXT,
    UNIQUE (camera, run, seq)
);
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    encoder TEXT NOT NULL,
    event INTEGER NOT NULL,
    vector BLOB NOT NULL
);
CREATE TABLE forgotten (since INTEGER NOT NULL, until INTEGER NOT NULL);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
COMMIT;
"""


def open_in_ram() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(_TABLES + "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    return database


def lock_folder(folder: Path) -> IO[bytes]:
    """Makes this process the folder's one writer, until the result is closed or it dies."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.fdopen(os.open(folder / "lock", os.O_CREAT | os.O_RDWR, 0o600), "rb")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise InputError(f"the memory in {folder} is in use by another writer") from None
    return lock


def open_for_reading(folder: Path) -> sqlite3.Connection:
    """Refuses anything but a sound memory in a known format, and writes nothing to it."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"there is no saved memory in {folder}")
    database = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False
    )
    try:
        _check(database, path)
    except BaseException:
        database.close()
        raise
    return database


def open_for_writing(folder: Path) -> sqlite3.Connection:
    """The caller holds the folder's lock."""
    path = folder / FILE_NAME
    if not path.exists():
        # Made under another name, so that a crash cannot leave half a memory.
        draft = path.with_suffix(".new")
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with contextlib.closing(sqlite3.connect(draft)) as fresh:
            fresh.executescript(f"PRAGMA journal_mode = OFF; {_TABLES} PRAGMA journal_mode = WAL;")
        draft.replace(path)
    open_for_reading(folder).close()
    database = sqlite3.connect(path, check_same_thread=False)
    database.executescript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        "PRAGMA wal_autocheckpoint = 250; PRAGMA journal_size_limit = 2000000;"
    )
    return database


def _check(database: sqlite3.Connection, path: Path) -> None:
    try:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(f"{path} is damaged, or is not a latentstream memory")
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
            raise InputError(f"{path} has the newer format {version}; this version reads {VERSION}")
        small = path.stat().st_size < _CHECKED_WHOLE
        for table in ("frames", "embeddings", "forgotten", "notes", *["pictures"] * small):
            if (verdict := database.execute(f"PRAGMA quick_check({table})").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged: {error}") from error
