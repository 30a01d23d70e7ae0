"""Writing a recording's cameras as a ROS 2 bag."""

from collections.abc import Iterable
from pathlib import Path

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores

from latentstream_ros.errors import InputError
from latentstream_ros.replay.record import typestore
from latentstream_ros.replay.shots import Shot


def write_bag(shots: Iterable[Shot], out: Path) -> int:
    """Writes an MCAP bag into the new folder `out`, and returns how many frames it holds."""
    if out.exists():
        raise InputError(f"{out} exists already; name a new folder")
    connections, count = {}, 0
    with Writer(out, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        for shot in shots:
            kind, data = shot.message()
            if shot.camera not in connections:
                connections[shot.camera] = writer.add_connection(
                    "/" + shot.camera.strip("/"), kind, typestore=typestore(Stores.LATEST)
                )
            writer.write(connections[shot.camera], shot.time, data)
            count += 1
    return count
