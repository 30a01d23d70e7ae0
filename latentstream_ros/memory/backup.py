"""A copy of a saved memory as it stood at one moment, made while its writer carries on."""

import contextlib
import sqlite3
from pathlib import Path

from latentstream_ros.errors import InputError
from latentstream_ros.memory import schema

_PAGES_A_STEP = 4096


def back_up(folder: Path, out: Path) -> int:
    """Returns how many frames the copy has. If it fails, it leaves no part of a copy."""
    with contextlib.closing(schema.open_for_reading(folder)) as source:
        if (out / schema.FILE_NAME).exists():
            raise InputError(f"{out} holds a memory already; name a new folder")
        # Within one transaction the source stands still, however many steps the copy takes.
        source.execute("BEGIN")
        schema.check(source, folder)
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with schema.drafting(out / schema.FILE_NAME) as copy:
                # The callback lets Ctrl-C in.
                source.backup(copy, pages=_PAGES_A_STEP, progress=lambda *_: None)
                _finish_erasing(copy)
                return int(copy.execute("SELECT count(*) FROM frames").fetchone()[0])
        except sqlite3.OperationalError as error:
            raise InputError(f"the copy in {out} could not be written: {error}") from error


def _finish_erasing(copy: sqlite3.Connection) -> None:
    """A `forget` that was under way has left pictures without frames."""
    if copy.execute("SELECT 1 FROM notes WHERE key = ?", [schema.ERASING]).fetchall():
        orphans = [row[0] for row in copy.execute(schema.ORPHANS)]
        copy.execute("PRAGMA secure_delete = ON")
        schema.commit(copy, [*schema.missing_tables(copy), *schema.deletions(orphans)])
