"""The frames themselves, in SQLite. Everything else refers to them by their id."""

import io
import json
import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from latentstream_ros.camera.keyframe import FrameId, Keyframe, Pose
from latentstream_ros.camera.viewpoint import Gaze, Viewpoint
from latentstream_ros.memory import schema
from latentstream_ros.memory.disk import Disk
from latentstream_ros.memory.notes import Notes
from latentstream_ros.memory.saved_poses import pose_from_json, pose_to_json
from latentstream_ros.memory.schema import AMONG, CHUNK, ERASING, FRAME_TABLES, deletions, insertion
from latentstream_ros.memory.sweeper import Sweeper
from latentstream_ros.messages import Box, Spot

_log = logging.getLogger(__name__)

_KNOWN = "SELECT 1 FROM frames WHERE (camera, run, seq) = (?, ?, ?)"
_FORGOTTEN_RUNS = "forgotten runs"
_MOST_FORGOTTEN_RUNS = 1024


class FrameGoneError(Exception):
    """The frame was thinned out or forgotten after the snapshot that names it was taken."""


@dataclass(frozen=True)
class Frame:
    """A remembered frame. `stamp` is what the camera wrote.

    From `Memory.frame`, `time` is memory time. From the store, it is the time of the frame's boot.
    """

    id: int
    camera: str
    stamp: int
    time: int
    pose: Pose | None
    jpeg: bytes
    box: Box | None = None
    """Where a search found its thing in this frame."""
    viewpoint: Viewpoint | None = None
    """In the frame and map of `pose`. None without intrinsics, or without tf for the camera."""
    spot: Spot | None = None
    """Where in the map that search placed its thing."""

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg), formats=("JPEG",)).convert("RGB")


class FrameStore:
    """Safe to use from any thread.

    Frames go to the disk. Without a folder, and from a failed write until `write_back` has caught
    up, they go to a database in RAM.
    """

    def __init__(self, folder: Path | None = None, *, read_only: bool = False) -> None:
        self._lock = threading.RLock()
        self.read_only = read_only
        self._closed = False
        self._disk = Disk(folder, read_only=read_only) if folder else None
        self._ram = schema.open_in_ram()
        self._notes = self._disk.notes if self._disk else Notes()
        self._sweeper = Sweeper(self._disk, self._lock) if self._disk else None
        self._unswept = self._sweeper.pending if self._sweeper else set()
        last_ids = self._values("SELECT ifnull(max(id), 0) FROM frames")
        self._last_id: int = max([*last_ids, *self._unswept])
        self._write([])

    @property
    def disk_fault(self) -> str:
        """Why something that should be on the disk is not."""
        return self._disk.fault if self._disk else ""

    @property
    def sweeping(self) -> bool:
        """Whether frames that are gone still take up room on the disk."""
        return bool(self._unswept)

    @property
    def erasing(self) -> bool:
        """Whether bytes of forgotten frames may still be on the disk."""
        return bool(self.note(ERASING))

    def close(self) -> None:
        """Saves what it still can."""
        with self._lock:
            while self.write_back():
                pass
            if self._disk:
                self._disk.close()
                self._disk = None
            self._ram.close()
            self._closed = True

    def skip_to(self, frame_id: int) -> int:
        """Gives out no id below that one. Returns the next."""
        with self._lock:
            self._last_id = max(self._last_id, frame_id - 1)
            return self._last_id + 1

    def add(self, keyframe: Keyframe, time: int, epoch: int) -> Frame | None:
        """None if the frame is here already, or was forgotten."""
        viewpoint = keyframe.viewpoint if keyframe.pose else None
        pose = pose_to_json(keyframe.pose, viewpoint)
        camera, run, seq = keyframe.id
        with self._lock:
            if self._rows(_KNOWN, *keyframe.id) or any(
                [camera, run] == source and first <= seq <= last
                for *source, first, last in self.note(_FORGOTTEN_RUNS) or ()
            ):
                return None
            self._last_id = frame_id = self._last_id + 1
            statements = [
                insertion("frames", (frame_id, *keyframe.id, keyframe.stamp, time, epoch, pose)),
                insertion("pictures", (frame_id, keyframe.jpeg)),
            ]
            if viewpoint:
                statements.append(insertion("viewpoints", (frame_id, viewpoint.to_bytes())))
            if self.disk_fault or not self._write(statements):
                schema.commit(self._ram, statements)
        return Frame(
            frame_id, camera, keyframe.stamp, time, keyframe.pose, keyframe.jpeg, None, viewpoint
        )

    def is_unsaved(self, keyframe: FrameId) -> bool:
        """Whether the frame is in RAM only because the disk did not take it."""
        with self._lock:
            return bool(self._disk and self._ram.execute(_KNOWN, keyframe).fetchall())

    def write_back(self) -> list[FrameId]:
        """Tries a failed disk again, with a few of the frames in RAM. Returns those it took."""
        with self._lock:
            if not (self._disk and self._disk.fault):
                return []
            oldest = f"SELECT * FROM frames ORDER BY id LIMIT {CHUNK}"
            frames = self._ram.execute(oldest).fetchall()
            ids = [frame[0] for frame in frames]
            statements = [
                insertion(table, row)
                for table in FRAME_TABLES
                for row in self._ram.execute(
                    f"SELECT * FROM {table} WHERE {AMONG}", [json.dumps(ids)]
                )
            ]
            if not self._write(statements):
                return []
            schema.commit(self._ram, deletions(ids))
            if not (self.ids_in_ram() or self._unswept):
                self._ram.executescript("PRAGMA incremental_vacuum")
                self._disk.fault = ""
                _log.info("the memory is being saved again")
        return [FrameId(*frame[1:4]) for frame in frames]

    def get(self, frame_id: int) -> Frame:
        query = "SELECT camera, stamp, time, pose, jpeg FROM frames JOIN pictures USING (id)"
        with self._lock:
            rows = self._rows(f"{query} WHERE id = ?", frame_id)
            if not rows or frame_id in self._unswept:
                raise FrameGoneError(frame_id)
            saved = self._rows_of("viewpoints", "data", "id = ?", frame_id)
        camera, stamp, time, pose, jpeg = rows[0]
        viewpoint = Viewpoint.from_bytes(saved[0][0]) if saved else None
        return Frame(frame_id, camera, stamp, time, pose_from_json(pose)[0], jpeg, None, viewpoint)

    def time_of(self, frame_id: int) -> int | None:
        """On its boot's timeline. None if the frame is gone."""
        times = self._values("SELECT time FROM frames WHERE id = ?", frame_id)
        return times[0] if times and frame_id not in self._unswept else None

    def has(self, frame_id: int) -> bool:
        return self.time_of(frame_id) is not None

    def put_embedding(
        self, frame_id: int, encoder: str, event: int, vector: bytes, regions: bytes = b""
    ) -> None:
        """Beside its frame. It is only a cache, so a full disk may lose it."""
        beside = "FROM frames WHERE id = ?"
        statements: list[schema.Statement] = [
            (
                f"INSERT OR REPLACE INTO embeddings SELECT id, ?, ?, ? {beside}",
                (encoder, event, vector, frame_id),
            )
        ]
        if regions:
            insert = f"INSERT OR REPLACE INTO regions SELECT id, ?, ? {beside}"
            statements.append((insert, (encoder, regions, frame_id)))
        with self._lock:
            schema.commit(self._ram, statements)
            if not self.disk_fault:
                self._write(statements)

    def regions(self, encoder: str, frame_ids: Sequence[int]) -> dict[int, bytes]:
        """Those of the frames' regions that are saved."""
        wanted = f"encoder = ? AND {AMONG}"
        return dict(self._rows_of("regions", "id, data", wanted, encoder, json.dumps(frame_ids)))

    def ids_with_regions(self, encoder: str) -> list[int]:
        return [row[0] for row in self._rows_of("regions", "id", "encoder = ?", encoder)]

    def catalogue(
        self, encoder: str
    ) -> Iterator[tuple[int, str, int, Pose | None, Gaze | None, int | None, bytes]]:
        """Each frame's id, camera, time, pose and gaze, and that encoder's event and vector."""
        with self._lock:
            for frame_id, camera, time, pose, event, vector in self._databases()[0].execute(
                "SELECT frames.id, camera, time, pose, event, vector FROM frames "
                "LEFT JOIN embeddings ON embeddings.id = frames.id AND encoder = ? ORDER BY 1",
                (encoder,),
            ):
                if frame_id not in self._unswept:
                    yield (frame_id, camera, time, *pose_from_json(pose), event, vector)

    def newest_time(self, first_id: int, end_id: int) -> int | None:
        query = "SELECT max(time) FROM frames WHERE id >= ? AND id < ?"
        ends = self._values(query, first_id, end_id)
        return max((end for end in ends if end is not None), default=None)

    def newest_of_runs(self, prefix: str) -> dict[str, int]:
        """For each camera, the time of its last frame in the runs whose names begin so."""
        query = "SELECT camera, max(time) FROM frames WHERE instr(run, ?) = 1 GROUP BY camera"
        return dict(self._rows(query, prefix))

    def ids_between(self, since: int, until: int, first_id: int, end_id: int) -> list[int]:
        query = "SELECT id FROM frames WHERE time BETWEEN ? AND ? AND id >= ? AND id < ?"
        return self._values(query, since, until, first_id, end_id)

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

    def note(self, key: str) -> Any:
        """The value last set under `key`, or None."""
        return self._notes.get(key)

    def notes(self, prefix: str) -> list[Any]:
        with self._lock:
            return self._notes.starting_with(prefix)

    def set_notes(self, notes: Mapping[str, object]) -> None:
        """None removes a note."""
        with self._lock:
            self._notes.update(notes)
            if notes and not self.disk_fault:
                self._write([])

    def discard(self, frame_ids: Sequence[int]) -> None:
        """They are gone at once, and `sweep` frees their room. Until then a crash undoes this."""
        with self._lock:
            on_disk = set(frame_ids).difference(self.ids_in_ram()) if self._disk else set()
            self._unswept |= on_disk
            schema.commit(self._ram, deletions(frame_ids))

    def require_erasable(self) -> None:
        """Raises if a full disk, or another reader, would keep `erase` from finishing."""
        if self._sweeper:
            self._sweeper.require_erasable()

    def erase(self, frame_ids: Sequence[int], notes: Mapping[str, object]) -> list[int]:
        """Removes the frames for good and sets the notes, in one commit, or raises.

        Returns those that were there. `finish_erasing` overwrites their pictures.
        """
        with self._lock:
            present = [frame_id for frame_id in frame_ids if frame_id not in self._unswept]
            # A frame that is sent again is known by its number, whatever the clocks have done.
            runs = self._rows(
                f"SELECT camera, run, min(seq), max(seq) FROM frames WHERE {AMONG} "
                "GROUP BY 1, 2 ORDER BY max(id)",
                json.dumps(frame_ids),
            )
            runs = [*(self.note(_FORGOTTEN_RUNS) or ()), *runs][-_MOST_FORGOTTEN_RUNS:]
            notes = {**notes, _FORGOTTEN_RUNS: runs}
            if self._sweeper:
                self._sweeper.erase(frame_ids, notes)
            else:
                self._notes.update(notes)
            self.discard(frame_ids)
        return present

    def finish_erasing(self) -> None:
        if self._sweeper:
            self._sweeper.finish_erasing()

    def sweep(self) -> bool:
        """Does one step of freeing the room of frames that are gone. Returns whether it did."""
        return bool(self._sweeper and self._sweeper.step())

    def _write(self, statements: Sequence[schema.Statement]) -> bool:
        return bool(self._disk and self._disk.write(statements))

    def _databases(self) -> list[Any]:
        if self._closed:
            return []  # To a question that is still under way, every frame has gone.
        saved = self._disk and self._disk.database
        return [saved, self._ram] if saved else [self._ram]

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        with self._lock:
            return [
                row for database in self._databases() for row in database.execute(query, arguments)
            ]

    def _rows_of(self, table: str, columns: str, where: str, *arguments: object) -> list[Any]:
        """From a table that a memory of format 1 lacks until it is first written to."""
        query = f"SELECT {columns} FROM {table} WHERE {where}"
        with self._lock:
            current = [each for each in self._databases() if schema.has_table(each, table)]
            return [row for database in current for row in database.execute(query, arguments)]

    def _values(self, query: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self._rows(query, *arguments)]
