"""The frames themselves, in SQLite. Everything else refers to them by their id."""

import dataclasses
import io
import json
import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from latentstream_ros.camera.keyframe import Keyframe, Pose
from latentstream_ros.memory import schema

_log = logging.getLogger(__name__)

_CHUNK = 16


class FrameGoneError(Exception):
    """The frame was thinned out or forgotten after the snapshot that names it was taken."""


@dataclass(frozen=True)
class Frame:
    """A remembered frame. `time` is memory time; `stamp` is what the camera wrote."""

    id: int
    camera: str
    stamp: int
    time: int
    pose: Pose | None
    jpeg: bytes

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg), formats=("JPEG",)).convert("RGB")


class FrameStore:
    """Safe to use from any thread. A frame is on disk by the time that `add` returns.

    Without a folder, and while the disk takes no more, frames go to a database in RAM.
    """

    def __init__(self, folder: Path | None = None, *, read_only: bool = False) -> None:
        self.disk_fault = ""
        self._lock = threading.RLock()
        self._ram = schema.open_in_ram()
        self._databases = [self._ram]
        self._writable = [self._ram]
        self._folder_lock = schema.lock_folder(folder) if folder and not read_only else None
        if folder:
            try:
                disk = (schema.open_for_reading if read_only else schema.open_for_writing)(folder)
            except BaseException:
                self.close()
                raise
            self._databases.insert(0, disk)
            self._writable = self._writable if read_only else self._databases
        self._last_id: int = max(self._values("SELECT ifnull(max(id), 0) FROM frames"))
        self._forgotten: list[tuple[int, int]] = self._rows("SELECT since, until FROM forgotten")
        if self._folder_lock and (
            left := [i for span in self._forgotten for i in self.ids_between(*span)]
        ):
            self.erase(left)

    def close(self) -> None:
        with self._lock:
            for database in self._databases:
                database.close()
            if self._folder_lock:
                self._folder_lock.close()

    def add(self, keyframe: Keyframe, time: int, epoch: int) -> Frame | None:
        """None if the frame is here already, or is from a time that was forgotten."""
        pose = keyframe.pose and json.dumps(dataclasses.astuple(keyframe.pose))
        with self._lock:
            known = "SELECT 1 FROM frames WHERE (camera, run, seq) = (?, ?, ?)"
            if self._rows(known, *keyframe.id) or any(a <= time <= b for a, b in self._forgotten):
                return None
            self._last_id = frame_id = self._last_id + 1
            row = (frame_id, *keyframe.id, keyframe.stamp, time, epoch, pose)
            self._write(
                ("INSERT INTO frames VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row),
                ("INSERT INTO pictures VALUES (?, ?)", (frame_id, keyframe.jpeg)),
            )
        return Frame(
            frame_id, keyframe.id.camera, keyframe.stamp, time, keyframe.pose, keyframe.jpeg
        )

    def get(self, frame_id: int) -> Frame:
        query = "SELECT camera, stamp, time, pose, jpeg FROM frames JOIN pictures USING (id)"
        for camera, stamp, time, pose, jpeg in self._rows(f"{query} WHERE id = ?", frame_id):
            return Frame(frame_id, camera, stamp, time, _pose(pose), jpeg)
        raise FrameGoneError(frame_id)

    def has(self, frame_id: int) -> bool:
        return bool(self._rows("SELECT 1 FROM frames WHERE id = ?", frame_id))

    def put_embedding(self, frame_id: int, encoder: str, event: int, vector: bytes) -> None:
        """Beside its frame. It is only a cache, so a full disk may lose it."""
        statement = "INSERT OR REPLACE INTO embeddings SELECT id, ?, ?, ? FROM frames WHERE id = ?"
        with self._lock:
            for database in self._writable:
                self._try(database, (statement, (encoder, event, vector, frame_id)))

    def catalogue(
        self, encoder: str
    ) -> Iterator[tuple[int, str, int, Pose | None, int | None, bytes]]:
        """Each saved frame's id, camera, time and pose, and that encoder's event and vector."""
        with self._lock:
            for frame_id, camera, time, pose, event, vector in self._databases[0].execute(
                "SELECT frames.id, camera, time, pose, event, vector FROM frames "
                "LEFT JOIN embeddings ON embeddings.id = frames.id AND encoder = ? ORDER BY 1",
                (encoder,),
            ):
                yield (frame_id, camera, time, _pose(pose), event, vector)

    def newest_time(self) -> int | None:
        ends = self._values("SELECT max(time) FROM frames UNION SELECT max(until) FROM forgotten")
        return max((end for end in ends if end is not None), default=None)

    def ids_between(self, since: int, until: int) -> list[int]:
        return self._values("SELECT id FROM frames WHERE time BETWEEN ? AND ?", since, until)

    def ids_in_ram(self) -> list[int]:
        with self._lock:
            return [row[0] for row in self._ram.execute("SELECT id FROM frames")]

    def used_bytes(self) -> tuple[int, int]:
        """In RAM, and on disk."""
        query = "SELECT (page_count - freelist_count) * page_size FROM "
        *disk, ram = self._values(
            query + "pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return ram, sum(disk)

    def remove(self, frame_ids: Sequence[int]) -> None:
        """Overwrites them, in small steps, so that the log stays small and others get a turn."""
        for start in range(0, len(frame_ids), _CHUNK):
            chunk = json.dumps(frame_ids[start : start + _CHUNK])
            with self._lock:
                for database in self._writable:
                    self._try(
                        database,
                        (
                            "DELETE FROM frames WHERE id IN (SELECT value FROM json_each(?))",
                            (chunk,),
                        ),
                    )

    def mark_forgotten(self, since: int, until: int) -> None:
        """From now on, and after a restart, no frame of that time is taken or kept."""
        with self._lock:
            self._forgotten.append((since, until))
            self._write(("INSERT INTO forgotten VALUES (?, ?)", (since, until)))

    def erase(self, frame_ids: Sequence[int]) -> None:
        """`remove`, leaving no trace in the log or the free pages either."""
        self.remove(frame_ids)
        if any(map(self.has, frame_ids)):
            raise OSError(f"the frames could not be erased from the disk: {self.disk_fault}")
        self.shrink()

    def shrink(self) -> None:
        """Returns free pages to the system, and empties the log."""
        for database in self._writable:
            while True:
                with self._lock:
                    database.executescript("PRAGMA incremental_vacuum(256)")
                    if not database.execute("PRAGMA freelist_count").fetchone()[0]:
                        break
            with self._lock:
                if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise OSError("another program is reading the memory, so its log is not erased")

    def note(self, key: str) -> Any:
        """The value last saved under `key`, or None."""
        values = self._values("SELECT value FROM notes WHERE key = ?", key)
        return json.loads(values[-1]) if values else None

    def set_note(self, key: str, value: object) -> None:
        with self._lock:
            self._try(self._ram, ("DELETE FROM notes WHERE key = ?", (key,)))
            self._write(("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, json.dumps(value))))

    def _write(self, *statements: tuple[str, Sequence[object]]) -> None:
        first = self._writable[0]
        if not self._try(first, *statements):
            self._try(self._ram, *statements)
        elif self.disk_fault:
            _log.info("the memory is being saved again")
            self.disk_fault = ""

    def _try(self, database: sqlite3.Connection, *statements: tuple[str, Sequence[object]]) -> bool:
        try:
            with database:
                for statement in statements:
                    database.execute(*statement)
        except sqlite3.DatabaseError as error:
            if database is self._ram:
                raise
            if not self.disk_fault:
                _log.error("the memory cannot be saved (%s); new frames are kept in RAM", error)
            self.disk_fault = str(error)
            return False
        return True

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        with self._lock:
            return [
                row for database in self._databases for row in database.execute(query, arguments)
            ]

    def _values(self, query: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self._rows(query, *arguments)]


def _pose(saved: str | None) -> Pose | None:
    if not saved:
        return None
    frame_id, map_id, position, orientation = json.loads(saved)
    return Pose(frame_id, map_id, tuple(position), tuple(orientation))
