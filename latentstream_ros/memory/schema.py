"""The saved format, and opening a file of it. docs/memory.md describes the tables."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from latentstream_ros.errors import InputError

FILE_NAME = "memory.sqlite3"
VERSION = 2
ERASING = "erasing"
"""The note that stands while pictures of forgotten frames may still be in the file."""
ORPHANS = "SELECT id FROM pictures WHERE id NOT IN (SELECT id FROM frames)"
FRAME_TABLES = ("frames", "pictures", "embeddings", "regions", "viewpoints")
_LATER_TABLES = {
    "regions": "id INTEGER PRIMARY KEY, encoder TEXT NOT NULL, data BLOB NOT NULL",
    "viewpoints": "id INTEGER PRIMARY KEY, data BLOB NOT NULL",
}
"""Those that format 1 lacks, with their columns."""
AMONG = "id IN (SELECT value FROM json_each(?))"
CHUNK = 16
"""Frames written or overwritten in one step, so that the log stays small and others get a turn."""

Statement = tuple[str, Sequence[object]]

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
CREATE TABLE pictures (id INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY,
    encoder TEXT NOT NULL,
    event INTEGER NOT NULL,
    vector BLOB NOT NULL
);
CREATE TABLE regions ({_LATER_TABLES["regions"]});
CREATE TABLE viewpoints ({_LATER_TABLES["viewpoints"]});
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
COMMIT;
"""


def commit(database: sqlite3.Connection, statements: Sequence[Statement]) -> None:
    """All of them or none."""
    with database:
        database.execute("BEGIN")
        for statement in statements:
            database.execute(*statement)


def insertion(table: str, row: Sequence[object]) -> Statement:
    return f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row


def deletions(frame_ids: Sequence[int], tables: Sequence[str] = FRAME_TABLES) -> list[Statement]:
    return [(f"DELETE FROM {table} WHERE {AMONG}", [json.dumps(frame_ids)]) for table in tables]


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def has_table(database: sqlite3.Connection, table: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchall())


def missing_tables(database: sqlite3.Connection) -> list[Statement]:
    """What creates the tables that the file lacks."""
    return [
        (f"CREATE TABLE {table} ({columns})", ())
        for table, columns in _LATER_TABLES.items()
        if not has_table(database, table)
    ]


def open_in_ram() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(_TABLES + "PRAGMA secure_delete = ON;")
    return database


def open_for_reading(folder: Path) -> sqlite3.Connection:
    """Writes nothing to the memory, and needs no room on the disk or right to write there."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"there is no saved memory in {folder}")
    # SQLite keeps an index of its log in a third file. Each way needs less of it than the last.
    log = Path(f"{path}-wal")
    last_resort = "vfs=unix-none" if log.exists() and log.stat().st_size else "immutable=1"
    for option in ("", "readonly_shm=1", last_resort):
        set_up = "PRAGMA locking_mode = EXCLUSIVE;" if option == "vfs=unix-none" else ""
        try:
            return _connect(path, f"mode=ro&{option}", set_up)
        except sqlite3.OperationalError as error:
            cause = error
    raise InputError(f"{path} cannot be read: {cause}")


def open_for_writing(folder: Path) -> sqlite3.Connection:
    """The caller holds the folder's lock, and has checked any memory that is there."""
    path = folder / FILE_NAME
    if not path.exists():
        with drafting(path) as fresh:
            fresh.executescript(_TABLES)
    # A wait for another program's lock would hold up the cameras, so it is kept short.
    return _connect(
        path,
        "mode=rw",
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA busy_timeout = 20;"
        "PRAGMA wal_autocheckpoint = 250; PRAGMA journal_size_limit = 2000000;",
    )


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[sqlite3.Connection]:
    """A new database that takes its name only once it is whole, so a crash leaves no half."""
    draft = path.with_suffix(".new")
    _delete(draft)
    draft.touch(0o600)
    try:
        with contextlib.closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            yield database
            database.execute("PRAGMA journal_mode = WAL")
        # The log of a memory that was deleted would be played into this one.
        _delete(path)
        draft.replace(path)
    finally:
        _delete(draft)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def check(database: sqlite3.Connection, folder: Path) -> None:
    """Refuses anything but a sound memory in a known format."""
    path = folder / FILE_NAME
    try:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(f"{path} is damaged, or is not a latentstream memory")
        if (version := version_of(database)) > VERSION:
            raise InputError(f"{path} has the newer format {version}; this version reads {VERSION}")
        tables = ["frames", "embeddings", "notes"]
        if path.stat().st_size < _CHECKED_WHOLE:
            tables.append("pictures")
        for table in tables:
            if (verdict := database.execute(f"PRAGMA quick_check({table})").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged: {error}") from error


def _connect(path: Path, options: str, set_up: str) -> sqlite3.Connection:
    """An `OperationalError` is the disk's fault. Any other error is the file's."""
    database = sqlite3.connect(
        f"{path.resolve().as_uri()}?{options}", uri=True, check_same_thread=False
    )
    try:
        database.executescript(f"{set_up} SELECT 1 FROM sqlite_master;")
    except sqlite3.DatabaseError as error:
        database.close()
        if isinstance(error, sqlite3.OperationalError):
            raise
        raise InputError(f"{path} is damaged: {error}") from error
    return database


def _delete(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
