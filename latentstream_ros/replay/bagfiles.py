"""The messages in a bag's storage files, whatever state the bag is in.

Each file is opened on its own. Going through `metadata.yaml`, `rosbags` silently yields nothing
for a topic whose QoS is spelled differently there, and a bag that lost power has no such file.
"""

import contextlib
import itertools
import re
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
import zstandard
from rosbags import rosbag1, rosbag2

from latentstream_ros.camera.decode import IMAGE_TYPES
from latentstream_ros.errors import InputError
from latentstream_ros.replay.filenames import natural_order, storage_of
from latentstream_ros.replay.logtimes import end_to_end, log_times, restarts
from latentstream_ros.replay.record import Record
from latentstream_ros.replay.salvage import read_mcap, read_ros1, read_sqlite

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SALVAGE = {".mcap": read_mcap, ".db3": read_sqlite, ".bag": read_ros1}


class _Indexed:
    """A whole file."""

    cut_short = restarted = False

    def __init__(self, path: Path, name: str) -> None:
        self._path, self.name = path, name
        self._ros1 = path.suffix == ".bag"
        with self._reader() as reader:
            self.types: dict[str, str] = {c.topic: c.msgtype for c in reader.connections}
            self.count: int = reader.message_count
            self.start: int = reader.start_time
            self.end: int = reader.end_time - 1
        self.log_times = log_times(path)

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        with self._reader() as reader:
            if wanted := [each for each in reader.connections if each.topic in topics]:
                for connection, time, data in reader.messages(wanted):
                    yield Record(connection.topic, connection.msgtype, time, data, self._ros1)

    def _reader(self) -> Any:
        return rosbag1.Reader(self._path) if self._ros1 else rosbag2.Reader(self._path)


class _Streamed:
    """A file read in the order of writing.

    It is cut short, or its clock restarts, or it is an MCAP of ROS 1 messages.
    """

    def __init__(self, path: Path, name: str, *, restarted: bool = False) -> None:
        self._path, self.name, self.restarted = path, name, restarted
        self.log_times: dict[str, list[int]] = defaultdict(list)
        self.cut_short = False
        self.types: dict[str, str] = {}
        self.count, self.start, self.end = 0, 2**63, 0
        for record in self._survivors():
            self.types[record.topic] = record.type
            self.count += 1
            if record.type in IMAGE_TYPES:
                self.log_times[record.topic].append(record.time)
            self.start, self.end = min(self.start, record.time), max(self.end, record.time)
        if self.cut_short and not self.count:
            raise InputError("it holds no whole message")

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        return (record for record in self._survivors() if record.topic in topics)

    def _survivors(self) -> Iterator[Record]:
        try:
            records = _SALVAGE[self._path.suffix](self._path)
            yield from end_to_end(records) if self.restarted else records
        except Exception:
            self.cut_short = True


StorageFile = _Indexed | _Streamed


class BagFiles:
    def __init__(self, path: Path) -> None:
        self.notes: list[str] = []
        self._losses: set[str] = set()
        """The notes that tell of missing footage."""
        self.types: dict[str, str] = {}
        self._scratch = tempfile.TemporaryDirectory(prefix="latentstream-")
        path = path.parent if path.name == "metadata.yaml" else path
        found = sorted(filter(storage_of, path.iterdir() if path.is_dir() else [path]))
        if not found:
            raise InputError(f"{path} is no bag: it holds no .mcap, .db3 or .bag file")
        # A recorder that is stopped while it compresses leaves both forms of a file.
        found = [p for p in found if p.suffix != ".zstd" or p.with_suffix("") not in found]
        files = []
        for source in sorted(found, key=natural_order):
            try:
                files.append(_open(self._readable(source), source.name))
            except Exception as error:
                self.mark_partial(f"{source.name} cannot be read: {error}")
        if not files:
            raise InputError("; ".join(self.notes))
        for file in files:
            self.types.update(file.types)
            if file.cut_short:
                self.mark_partial(f"{file.name} is cut short; what survives is read")
            if file.restarted:
                self.notes.append(
                    f"the clock restarts within {file.name}; times carry on from there"
                )
        self.files = [file for file in files if file.count]
        """Those that hold messages, in the order of their names."""
        held = sum(file.count for file in files)
        if held < (declared := _declared_count(path / "metadata.yaml")):
            self.mark_partial(f"the bag declares {declared} messages, but its files hold {held}")
        for before, after in _gaps(sorted(found, key=natural_order)):
            self.mark_partial(f"a part of the bag is missing between {before} and {after}")

    @property
    def partial(self) -> bool:
        return bool(self._losses)

    def read(self, file: StorageFile, topics: Collection[str]) -> Iterator[Record]:
        if file.types.keys().isdisjoint(topics):
            return
        try:
            yield from map(_inflated, file.records(topics))
        except Exception as error:
            self.mark_partial(f"{file.name} could not be read to its end: {error}")

    def first(self, topic: str) -> Record | None:
        return next((each for file in self.files for each in self.read(file, [topic])), None)

    def mark_partial(self, note: str) -> None:
        self._losses.add(note)
        self.note(note)

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def withdraw(self, start: str) -> None:
        """Takes back the notes that begin so."""
        self.notes[:] = [note for note in self.notes if not note.startswith(start)]
        self._losses.intersection_update(self.notes)

    def _readable(self, source: Path) -> Path:
        """The file under the suffix that `rosbags` expects, unpacked and with its log applied."""
        copy = Path(self._scratch.name, source.name + storage_of(source))
        log = source.with_name(source.name + "-wal")
        if source.suffix == ".zstd":
            with zstandard.open(source) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        elif log.exists() and log.stat().st_size:
            shutil.copyfile(source, copy)
            shutil.copyfile(log, copy.with_name(copy.name + "-wal"))
            with (
                contextlib.closing(sqlite3.connect(copy)) as database,
                contextlib.suppress(sqlite3.DatabaseError),
            ):
                database.execute("PRAGMA wal_checkpoint")
        else:
            copy.symlink_to(source.resolve())
        return copy


def _open(path: Path, name: str) -> StorageFile:
    file: StorageFile
    try:
        file = _Indexed(path, name)
    except (rosbag1.ReaderError, rosbag2.ReaderError):
        file = _Streamed(path, name)
    if not any(map(restarts, file.log_times.values())):
        return file
    in_order = _Streamed(path, name, restarted=True)
    in_order.cut_short = file.cut_short or in_order.count < file.count
    return in_order


def _gaps(paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """The neighbours, among the numbered parts of a split bag, that have a number between them."""
    parts = filter(None, (re.fullmatch(r"(.*)_(\d{1,4})\.[a-z].*", path.name) for path in paths))
    for before, after in itertools.pairwise(parts):
        if before[1] == after[1] and int(after[2]) > int(before[2]) + 1:
            yield before[0], after[0]


def _inflated(record: Record) -> Record:
    """Undoes rosbag2's compression of single messages. No CDR message starts like zstd."""
    if record.ros1 or record.data[:4] != _ZSTD_MAGIC:
        return record
    data = zstandard.ZstdDecompressor().decompressobj().decompress(record.data)
    return replace(record, data=data)


def _declared_count(metadata: Path) -> int:
    try:
        return int(
            yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]["message_count"]
        )
    except (OSError, yaml.YAMLError, TypeError, KeyError, ValueError):
        return 0
