"""Measures the running nodes: measure_nodes.py (costs | soak RECORDING [SPEED [MINUTES [MB]]])

`costs` gives what ROS adds to a question, the time of `find`, and the CPU that the idle server
and the camera node use. `soak` loops a recording through the nodes and follows their memory,
for 60 MINUTES of footage. At a SPEED above 1 the same frames and questions come in less time.
MB is `ram_mb`; with a small one, the caches fill early and any later growth is a leak.
"""

import array
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import rclpy
from demo import NODES, footage, keep_to_this_machine, running, wait_for_models
from latentstream_ros.msg import Answer
from sensor_msgs.msg import Image

from latentstream_ros.nodes.client import Client

Process = subprocess.Popen[bytes]
QUESTIONS = ("What do you see?", "Have you seen a dog?", "When did you last see a person?")


@contextmanager
def nodes(*settings: str) -> Iterator[tuple[Client, Process, Process]]:
    keep_to_this_machine()
    with ExitStack() as stack:
        os.environ["ROS_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(running(NODES / "server", *settings))
        camera = stack.enter_context(running(NODES / "camera_node", *settings))
        rclpy.init()
        stack.callback(rclpy.try_shutdown)
        client = stack.enter_context(Client())
        wait_for_models(client, server)
        yield client, server, camera


def stat(process: Process, field: int) -> int:
    return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[field - 3])


def resident_megabytes(process: Process) -> tuple[int, int]:
    """All of it, and the part that no file backs, which the system cannot take back."""
    _, resident, shared, *_ = map(int, Path(f"/proc/{process.pid}/statm").read_text().split())
    page = os.sysconf("SC_PAGESIZE") / 1e6
    return round(resident * page), round((resident - shared) * page)


def percent_of_a_core(process: Process, during: Callable[[], object]) -> float:
    ticks, began = stat(process, 14) + stat(process, 15), time.monotonic()
    during()
    used = (stat(process, 14) + stat(process, 15) - ticks) / os.sysconf("SC_CLK_TCK")
    return 100 * used / (time.monotonic() - began)


def milliseconds(call: Callable[[], float], count: int) -> str:
    """`call` returns the seconds that are not to be counted."""
    times = []
    for _ in range(count):
        began = time.perf_counter()
        times.append(-1000 * (call() - (time.perf_counter() - began)))
    return f"median {statistics.median(times):.1f} ms, most {max(times):.1f} ms"


def costs() -> None:
    with nodes() as (client, server, camera):
        print(f"idle server: {percent_of_a_core(server, lambda: time.sleep(15)):.1f}% of a core")
        publisher = rclpy.create_node("camera").create_publisher(Image, "image", 5)
        messages = [
            Image(width=1280, height=720, encoding="rgb8", step=3840, data=array.array("B", data))
            for data in (picture.resize((1280, 720)).tobytes() for picture in footage()[10:])
        ]

        def film(seconds: int) -> None:
            began = time.monotonic()
            for frame in range(30 * seconds):
                publisher.publish(messages[frame // 30 % len(messages)])
                time.sleep(max(0, began + frame / 30 - time.monotonic()))

        film(3)
        share = percent_of_a_core(camera, lambda: film(15))
        print(f"camera node, 720p at 30 Hz: {share:.1f}% of a core")
        time.sleep(3)
        print(
            "ROS adds to ask:",
            milliseconds(lambda: client.ask("Have you seen a cat?").total_time, 15),
        )
        print("find:", milliseconds(lambda: 0 * len(client.find("a cat")), 15))
        long = client.ask_async("What happened?")
        print("find, during a question:", milliseconds(lambda: 0 * len(client.find("a cat")), 15))
        print(f"that question was {'over' if long.done() else 'still running'} by then")


def soak(recording: str, speed: str = "1", minutes: str = "60", ram_mb: str = "") -> None:
    settings = ["--ros-args", "-p", f"sample_rate:={float(speed)}"]
    settings += ["-p", f"ram_mb:={float(ram_mb)}"] if ram_mb else []
    with (
        nodes(*settings) as (client, *processes),
        running("latentstream", "play", recording, "--loop", "--rate", speed),
    ):
        print("minute, server MB, of it anonymous, camera node MB, of it anonymous, status")
        began = time.monotonic()
        for minute in range(1, int(minutes) + 1):
            time.sleep(max(0, began + 60 * minute / float(speed) - time.monotonic()))
            answer = client.ask(QUESTIONS[minute % len(QUESTIONS)])
            sizes = (size for each in processes for size in resident_megabytes(each))
            print(
                minute,
                *sizes,
                "OK" if answer.status == Answer.OK else answer.message,
                sep=", ",
                flush=True,
            )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["costs"]:
            costs()
        case ["soak", path, *pace] if len(pace) < 4:
            soak(path, *pace)
        case _:
            sys.exit(__doc__)
