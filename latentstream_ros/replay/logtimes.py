"""When a bag's pictures were logged, in the order of writing, and what that says of its clock.

Readers sort messages by time, which shuffles two runs together if the clock restarted between
them. The times come from a file's index, so no picture is read.
"""

import contextlib
import itertools
import sqlite3
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mcap.data_stream import ReadDataStream
from mcap.reader import SeekingReader
from mcap.records import MessageIndex
from rosbags import rosbag1

from latentstream_ros.camera.decode import IMAGE_TYPES
from latentstream_ros.clock import SECOND
from latentstream_ros.replay.record import Record

BUNCHING = 4
"""Log times are bunched where they pass this many times more slowly than they should."""

_MCAP_RECORD_PREFIX = 9
"""The bytes of a record's opcode and length."""


def log_times(path: Path) -> dict[str, list[int]]:
    """The times of each image topic. They end early where the index is damaged."""
    read = {".mcap": _from_mcap, ".db3": _from_sqlite, ".bag": _from_ros1}[path.suffix]
    times = defaultdict(list)
    # Damage is reported when the messages themselves are read.
    with contextlib.suppress(Exception):
        for topic, time in read(path):
            times[topic].append(time)
    return times


def restarts(times: Sequence[int]) -> bool:
    """Whether time steps back now and then. If it often does, the writer merely kept no order."""
    backs = sum(step <= -SECOND for step in _steps(times))
    return 0 < 3 * backs < len(times)


def stalls(times: Sequence[int]) -> bool:
    """Whether a pause is followed by a burst, as when a recorder catches up."""
    steps = _steps(times)
    usual = statistics.mean(steps) if steps else 0
    return any(
        pause >= SECOND and BUNCHING * following < usual
        for pause, following in itertools.pairwise(steps)
    )


def end_to_end(records: Iterable[Record]) -> Iterator[Record]:
    """Carries time on wherever a camera's log time steps back."""
    previous: dict[str, int] = {}
    shift = newest = 0
    for record in records:
        if record.type in IMAGE_TYPES:
            if record.time <= previous.get(record.topic, record.time) - SECOND:
                shift = newest + SECOND - record.time
                previous.clear()
            previous[record.topic] = record.time
        newest = max(newest, record.time + shift)
        yield replace(record, time=record.time + shift)


def _steps(times: Sequence[int]) -> list[int]:
    return [later - earlier for earlier, later in itertools.pairwise(times)]


def _from_mcap(path: Path) -> Iterator[tuple[str, int]]:
    with path.open("rb") as stream:
        if not (summary := SeekingReader(stream).get_summary()):
            return
        images = {
            number: channel.topic
            for number, channel in summary.channels.items()
            if channel.schema_id and summary.schemas[channel.schema_id].name in IMAGE_TYPES
        }
        for chunk in sorted(summary.chunk_indexes, key=lambda each: each.chunk_start_offset):
            for number in chunk.message_index_offsets.keys() & images:
                stream.seek(chunk.message_index_offsets[number] + _MCAP_RECORD_PREFIX)
                entries = MessageIndex.read(ReadDataStream(stream)).records
                for time, _ in sorted(entries, key=lambda entry: entry[1]):
                    yield images[number], time


def _from_sqlite(path: Path) -> Iterator[tuple[str, int]]:
    address = f"{path.resolve().as_uri()}?immutable=1"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
        yield from database.execute(
            "SELECT name, timestamp FROM messages CROSS JOIN topics ON topics.id = topic_id "
            f"WHERE type IN ({', '.join('?' * len(IMAGE_TYPES))}) ORDER BY messages.id",
            IMAGE_TYPES,
        )


def _from_ros1(path: Path) -> Iterator[tuple[str, int]]:
    with rosbag1.Reader(path) as reader:
        entries = sorted(
            (entry.chunk_pos, entry.offset, connection.topic, entry.time)
            for connection in reader.connections
            if connection.msgtype in IMAGE_TYPES
            for entry in reader.indexes[connection.id]
        )
    return ((topic, time) for _, _, topic, time in entries)
