"""Reading bag files from front to back, for those whose index is missing or damaged.

Each reader yields the whole messages that it finds, and raises an error where the file breaks off.
"""

import contextlib
import io
import itertools
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mcap.reader import NonSeekingReader
from rosbags.rosbag1.reader import (
    Header,
    RecordType,
    decompressors,
    normalize,
    read_bytes,
    read_uint32,
)

from latentstream_ros.replay.record import Record

_MOST_MISSING_ROWS = 1000


def read_mcap(path: Path) -> Iterator[Record]:
    with path.open("rb") as stream:
        messages = NonSeekingReader(stream).iter_messages(log_time_order=False)
        for schema, channel, message in messages:
            kind = _ros2_name(schema.name) if schema else ""
            ros1 = channel.message_encoding == "ros1"
            yield Record(channel.topic, kind, message.log_time, message.data, ros1)


def read_sqlite(path: Path) -> Iterator[Record]:
    """Asks for each row on its own, so that a missing page costs only the rows on it."""
    address = f"{path.resolve().as_uri()}?immutable=1"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema = ON")
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        query, found = "SELECT topic_id, timestamp, data FROM messages WHERE id = ?", 0
        for number in itertools.count(1):
            if number > found + _MOST_MISSING_ROWS:
                raise EOFError
            try:
                row = database.execute(query, (number,)).fetchone()
            except sqlite3.DatabaseError:
                continue
            if row and row[0] in topics:
                found, (topic, kind) = number, topics[row[0]]
                yield Record(topic, kind, row[1], row[2], ros1=False)


def read_ros1(path: Path) -> Iterator[Record]:
    with path.open("rb") as stream:
        stream.readline(64)
        yield from _ros1_records(stream, path.stat().st_size, {})
    raise EOFError


def _ros1_records(
    stream: BinaryIO, end: int, connections: dict[int, tuple[str, str]]
) -> Iterator[Record]:
    while stream.tell() < end:
        header = Header.read(stream)
        operation = header.get_uint8("op")
        if operation == RecordType.CONNECTION:
            kind = _ros2_name(Header.read(stream).get_string("type"))
            connections[header.get_uint32("conn")] = normalize(header.get_string("topic")), kind
            continue
        size = read_uint32(stream)
        if operation == RecordType.MSGDATA:
            topic, kind = connections[header.get_uint32("conn")]
            yield Record(topic, kind, header.get_time("time"), read_bytes(stream, size), ros1=True)
        elif operation != RecordType.CHUNK:
            stream.seek(size, io.SEEK_CUR)
        # A plain chunk's records simply follow, even where its size was never filled in.
        elif (compression := header.get_string("compression")) != "none":
            chunk = decompressors[compression](read_bytes(stream, size))
            yield from _ros1_records(io.BytesIO(chunk), len(chunk), connections)


def _ros2_name(kind: str) -> str:
    return re.sub("/(msg/)?", "/msg/", kind, count=1)
