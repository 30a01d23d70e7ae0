"""Bringing a memory of format 1 up to date.

The result is first held in RAM, so that a memory that cannot be written to still opens.
"""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.memory import schema, spans
from latentstream_ros.memory.boots import Boot

_FORGOTTEN = "SELECT id FROM frames JOIN forgotten ON time BETWEEN since AND until"
_JITTER = 1.1
_POSSIBLE_PERIODS = (SECOND / 30, 100 * SECOND)


@dataclass(frozen=True)
class Migration:
    notes: dict[str, Any]
    forgotten_ids: list[int]
    """Frames that an interrupted `forget` left behind."""
    statements: list[schema.Statement]
    """To be committed together with the notes."""


def from_format_1(database: sqlite3.Connection) -> Migration:
    """All of its frames become one boot."""
    rows = database.execute("SELECT camera, run, seq, id, time FROM frames ORDER BY 1, 2, 3")
    runs: dict[tuple[str, str], list[Any]] = {}
    for camera, run, *numbers in rows:
        runs.setdefault((camera, run), []).append(numbers)
    tracks = {key: np.array(frames, np.int64) for key, frames in runs.items()}
    steps = np.concatenate([np.empty((0, 3)), *(np.diff(each, axis=0) for each in tracks.values())])
    usual_step = np.median(steps[:, 2] / steps[:, 0]) if len(steps) else SECOND
    period = round(np.clip(usual_step, *_POSSIBLE_PERIODS))

    forgotten = spans.as_spans(database.execute("SELECT since, until FROM forgotten").fetchall())
    forgotten = spans.joined(forgotten.clip(spans.EARLIEST, spans.LATEST))
    watched: dict[str, spans.Spans] = {}
    for (camera, _), track in tracks.items():
        known = watched.get(camera, spans.as_spans())
        watched[camera] = spans.joined(known, _thinned_out(track, period))
    for since, until in forgotten.tolist():
        watched = {camera: spans.without(each, since, until) for camera, each in watched.items()}

    offset = database.execute("SELECT value FROM notes WHERE key = 'clock offset'").fetchone()
    start = min((int(track[:, 2].min()) for track in tracks.values()), default=0)
    boot = Boot(0, 0, start, json.loads(offset[0]) if offset else 0, period, watched, {}, forgotten)
    left = [row[0] for row in database.execute(_FORGOTTEN)]
    return Migration(
        boot.as_note() | {"clock offset": None, schema.ERASING: True if left else None},
        left,
        [
            (f"DELETE FROM frames WHERE id IN ({_FORGOTTEN})", ()),
            ("DROP TABLE forgotten", ()),
            (f"PRAGMA user_version = {schema.VERSION}", ()),
        ],
    )


def _thinned_out(track: Any, period: int) -> spans.Spans:
    """Where thinning made the holes in one run, given as rows of sequence number, id and time.

    Format 1 kept no record of what was watched. But a frame that was thinned out used up both a
    sequence number and an id, a dark or lost one only the number, and a silent camera neither.
    """
    sampled, stored, passed = np.diff(track, axis=0).T
    thinned = (stored >= sampled) & (passed > 0) & (passed <= _JITTER * sampled * period + period)
    return spans.as_spans(np.stack([track[:-1, 2], track[1:, 2]], 1)[thinned])
