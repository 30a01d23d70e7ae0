"""The frames themselves, in SQLite. Everything else refers to them by their row id."""

import dataclasses
import io
import json
import sqlite3
import threading
from dataclasses import dataclass

from PIL import Image

from latentstream_ros.camera.keyframe import Keyframe, Pose

_SCHEMA = """
CREATE TABLE frames (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    camera TEXT NOT NULL,
    run TEXT NOT NULL,
    seq INTEGER NOT NULL,
    stamp INTEGER NOT NULL,
    time INTEGER NOT NULL,
    epoch INTEGER NOT NULL,
    pose TEXT,
    jpeg BLOB NOT NULL,
    UNIQUE (camera, run, seq)
);
"""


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
    """Safe to use from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.executescript(_SCHEMA)

    def add(self, keyframe: Keyframe, time: int, epoch: int) -> int | None:
        """The new frame's id, or None if it is here already."""
        pose = keyframe.pose and json.dumps(dataclasses.astuple(keyframe.pose))
        with self._lock, self._db:
            cursor = self._db.execute(
                "INSERT OR IGNORE INTO frames VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*keyframe.id, keyframe.stamp, time, epoch, pose, keyframe.jpeg),
            )
        return cursor.lastrowid if cursor.rowcount else None

    def get(self, frame_id: int) -> Frame:
        with self._lock:
            camera, stamp, time, pose, jpeg = self._db.execute(
                "SELECT camera, stamp, time, pose, jpeg FROM frames WHERE id = ?", (frame_id,)
            ).fetchone()
        if pose:
            frame, map_id, position, orientation = json.loads(pose)
            pose = Pose(frame, map_id, tuple(position), tuple(orientation))
        return Frame(frame_id, camera, stamp, time, pose, jpeg)

    def remove(self, frame_id: int) -> None:
        with self._lock, self._db:
            self._db.execute("DELETE FROM frames WHERE id = ?", (frame_id,))
