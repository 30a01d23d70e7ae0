"""The messages in a bag's storage files, whatever state the bag is in.

Each file is opened on its own. Going through `metadata.yaml`, `rosbags` silently yields nothing
for a topic whose QoS is spelled differently there, and a bag that lost power has no such file.
"""

import contextlib
import functools
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
import zstandard
from mcap.reader import NonSeekingReader
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from latentstream_ros.errors import InputError

_STORAGE = re.compile(r".*\.(bag|(mcap|db3)(\.zstd)?)", re.IGNORECASE)
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

typestore = functools.cache(get_typestore)


@dataclass(frozen=True)
class Record:
    topic: str
    type: str
    time: int
    data: bytes
    ros1: bool

    def parse(self) -> Any:
        """Only standard messages are read, so the bag's own definitions are not needed."""
        try:
            if self.ros1:
                return typestore(Stores.ROS1_NOETIC).deserialize_ros1(self.data, self.type)
            return typestore(Stores.LATEST).deserialize_cdr(self.data, self.type)
        except Exception as error:
            raise InputError(f"{len(self.data)} bytes that are no {self.type}") from error


class BagFiles:
    def __init__(self, path: Path) -> None:
        self.notes: list[str] = []
        self.partial = False
        self.types: dict[str, str] = {}
        self._scratch = tempfile.TemporaryDirectory(prefix="latentstream-")
        path = path.parent if path.name == "metadata.yaml" else path
        found = (
            [p for p in path.iterdir() if _STORAGE.fullmatch(p.name)] if path.is_dir() else [path]
        )
        if not found:
            raise InputError(f"{path} is no bag: it holds no .mcap, .db3 or .bag file")
        files = []
        # A recorder that is stopped while it compresses leaves both forms of a file.
        for source in (p for p in found if p.suffix != ".zstd" or p.with_suffix("") not in found):
            try:
                files.append(_open(self._readable(source)))
            except Exception as error:
                self._damaged(f"{source.name} cannot be read: {error}")
        if not files:
            raise InputError("; ".join(self.notes))
        for file in files:
            self.types.update(file.types)
            if file.cut_short:
                self._damaged(f"{file.path.name} is cut short; what survives is read")
        self._files = sorted((file for file in files if file.count), key=lambda file: file.start)
        self.start = min((file.start for file in self._files), default=0)
        self.duration = max((file.end for file in self._files), default=0) - self.start
        held = sum(file.count for file in files)
        if held < (declared := _declared_count(path / "metadata.yaml")):
            self._damaged(f"the bag declares {declared} messages, but its files hold {held}")

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        for file in self._files:
            try:
                for record in file.records(topics):
                    yield _inflated(record)
            except Exception as error:
                self._damaged(f"{file.path.name} could not be read to its end: {error}")

    def _damaged(self, note: str) -> None:
        self.partial = True
        if note not in self.notes:
            self.notes.append(note)

    def _readable(self, source: Path) -> Path:
        """The file, or a scratch copy where it must be unpacked or its log applied."""
        copy = Path(self._scratch.name, source.name.removesuffix(".zstd"))
        log = source.with_name(source.name + "-wal")
        if source.suffix == ".zstd":
            with zstandard.open(source) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        elif log.exists() and log.stat().st_size:
            for each in (source, log):
                shutil.copyfile(each, copy.with_name(each.name))
            with contextlib.closing(sqlite3.connect(copy)) as database:
                database.execute("PRAGMA wal_checkpoint")
        else:
            return source
        return copy


class _Indexed:
    """A whole file."""

    cut_short = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ros1 = path.suffix.lower() == ".bag"
        with self._reader() as reader:
            self.types: dict[str, str] = {c.topic: c.msgtype for c in reader.connections}
            self.count: int = reader.message_count
            self.start, self.end = reader.start_time, reader.end_time - 1

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        with self._reader() as reader:
            if wanted := [each for each in reader.connections if each.topic in topics]:
                for connection, time, data in reader.messages(wanted):
                    yield Record(connection.topic, connection.msgtype, time, data, self._ros1)

    def _reader(self) -> Any:
        return rosbag1.Reader(self.path) if self._ros1 else rosbag2.Reader(self.path)


class _Streamed:
    """An MCAP file that `rosbags` refuses: one that is cut short, or holds ROS 1 messages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut_short = False
        self.types: dict[str, str] = {}
        self.count, self.start, self.end = 0, 2**63, 0
        for record in self.records(None):
            self.types[record.topic] = record.type
            self.count += 1
            self.start, self.end = min(self.start, record.time), max(self.end, record.time)
        if self.cut_short and not self.count:
            raise InputError("it holds no whole MCAP message")

    def records(self, topics: Collection[str] | None) -> Iterator[Record]:
        with self.path.open("rb") as stream:
            messages = NonSeekingReader(stream).iter_messages(topics, log_time_order=False)
            try:
                for schema, channel, message in messages:
                    kind = re.sub("/(msg/)?", "/msg/", schema.name, count=1) if schema else ""
                    ros1 = channel.message_encoding == "ros1"
                    yield Record(channel.topic, kind, message.log_time, message.data, ros1)
            except Exception:
                self.cut_short = True


def _open(path: Path) -> _Indexed | _Streamed:
    try:
        return _Indexed(path)
    except rosbag2.ReaderError:
        if path.suffix.lower() != ".mcap":
            raise
        return _Streamed(path)


def _inflated(record: Record) -> Record:
    """Undoes rosbag2's compression of single messages. No CDR message starts like zstd."""
    if record.ros1 or record.data[:4] != _ZSTD_MAGIC:
        return record
    data = zstandard.ZstdDecompressor().decompressobj().decompress(record.data)
    return Record(record.topic, record.type, record.time, data, record.ros1)


def _declared_count(metadata: Path) -> int:
    try:
        return int(
            yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]["message_count"]
        )
    except (OSError, yaml.YAMLError, TypeError, KeyError, ValueError):
        return 0
