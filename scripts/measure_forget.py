"""Times `forget` on the running nodes: measure_forget.py FOLDER [FRAMES]

It fills a new memory in FOLDER with 50 kB frames and made-up embeddings, and forgets all but the
newest tenth of them while a camera records at five frames a second.
"""

import contextlib
import itertools
import sys
import threading
import time
from pathlib import Path

import numpy as np
import rclpy
from latentstream_ros.msg import KeyframeAck
from measure_nodes import nodes
from measure_overload import cat
from sensor_msgs.msg import CompressedImage

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.memory.boots import Boot
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.models.hardware import encoder_name
from latentstream_ros.nodes.conversions import to_time


def fill(folder: Path, start: int, count: int) -> None:
    rng, picture = np.random.default_rng(0), bytes(cat().data)
    with contextlib.closing(FrameStore(folder)) as store:
        store.set_notes(Boot(1, 1, start, 0, SECOND).as_note())
        for seq in range(count):
            jpeg = picture + rng.bytes(50_000 - len(picture))
            frame = store.add(
                Keyframe(FrameId("old", "", seq), 0, 0, jpeg), start + seq * SECOND, 0
            )
            assert frame
            vector = (rng.standard_normal(768) / 768**0.5).astype(np.float16)
            store.put_embedding(frame.id, encoder_name(Config().models), 1, vector.tobytes())


def megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir()) // 10**6


def main(folder: Path, forgotten: int) -> None:
    count = forgotten * 10 // 9
    start = time.time_ns() - count * SECOND
    fill(folder, start, count)
    settings = ("--ros-args", "-p", f"memory_dir:={folder}", "-p", "sample_rate:=5.0")
    with nodes(*settings) as (client, *_):
        node, picture, acks = rclpy.create_node("camera"), cat(), list[float]()
        publisher = node.create_publisher(CompressedImage, "image", 5)
        node.create_timer(0.2, lambda: publisher.publish(picture))
        node.create_subscription(
            KeyframeAck, "latentstream/keyframe_acks", lambda _: acks.append(time.monotonic()), 100
        )
        done = threading.Event()

        def spin() -> None:
            while not done.is_set():
                rclpy.spin_once(node, timeout_sec=0.1)

        (thread := threading.Thread(target=spin)).start()
        time.sleep(10)
        size, began = megabytes(folder), time.monotonic()
        erased = client.forget(until=to_time(start + (forgotten - 1) * SECOND + SECOND // 2))
        print(f"forgot {erased} frames in {time.monotonic() - began:.1f} s")
        while megabytes(folder) > size / 8 and time.monotonic() < began + 300:
            time.sleep(1)
        print(f"{size} MB shrank to {megabytes(folder)} in {time.monotonic() - began:.0f} s")
        done.set()
        thread.join()
        pauses = [later - earlier for earlier, later in itertools.pairwise(acks) if later > began]
        print(f"{len(pauses)} frames were saved meanwhile, at most {max(pauses):.2f} s apart")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or Path(sys.argv[1]).exists():
        sys.exit(f"{__doc__}\nFOLDER must not exist yet.")
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 19_000)
