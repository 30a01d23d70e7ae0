"""Overloads the nodes: measure_overload.py RECORDING [MINUTES [CAMERAS [RATE]]]

By default four cameras play different parts of the recording at five frames a second, for five
minutes, under three watches. The recording must show no cat. Every 45 s one camera shows a cat for
15 s, and every 30 s a question is asked.
"""

import array
import io
import itertools
import sys
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import rclpy
from demo import packaged
from diagnostic_msgs.msg import DiagnosticArray
from latentstream_ros.msg import Event
from measure_nodes import nodes, resident_megabytes
from PIL import Image
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import CompressedImage

from latentstream_ros.config import CameraConfig
from latentstream_ros.messages import Status
from latentstream_ros.nodes.client import Pending
from latentstream_ros.replay.recording import open_recording, sample

WATCHES = ("Is there a cat?", "Is there a person?", "Is there a chair?")
QUESTIONS = ("Is there a sofa in view?", "When did you last see a cat?", "Have you seen a horse?")
CAT_EVERY, CAT_FOR, ASK_EVERY = 45, 15, 30
AGE = "newest indexed frame age (s): "


def message_of(jpeg: bytes) -> CompressedImage:
    return CompressedImage(format="jpeg", data=array.array("B", jpeg))


def cat() -> CompressedImage:
    jpeg = io.BytesIO()
    Image.open(packaged("scikit-image", "skimage/data/chelsea.png")).save(jpeg, "JPEG")
    return message_of(jpeg.getvalue())


class Observer:
    """Follows the diagnostics and the events."""

    def __init__(self) -> None:
        self.node = rclpy.create_node("observer")
        self.began = time.monotonic()
        self.ages: dict[str, list[float]] = defaultdict(list)
        self.events: dict[str, list[tuple[float, int]]] = defaultdict(list)
        self.memory: dict[str, str] = {}
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 10)
        executor = SingleThreadedExecutor()
        executor.add_node(self.node)
        self._thread = threading.Thread(target=executor.spin, daemon=True)
        self._thread.start()
        self._executor = executor

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def stop(self) -> None:
        self._executor.shutdown()
        self._thread.join()

    def on_event(self, event: Event) -> None:
        self.events[event.question].append((self.seconds, event.state))

    def _on_diagnostics(self, message: Any) -> None:
        for status in (each for each in message.status if each.hardware_id == "memory"):
            self.memory = {"": status.message, **{pair.key: pair.value for pair in status.values}}
            for key, value in self.memory.items():
                if key.startswith(AGE):
                    self.ages[key.removeprefix(AGE)].append(float(value))


def report(observer: Observer, end: float) -> None:
    for camera, ages in sorted(observer.ages.items()):
        median = sorted(ages)[len(ages) // 2]
        print(f"{camera}: newest indexed frame {median:.1f} s old (median), {max(ages)} s at most")
    for question, events in observer.events.items():
        decided = list(itertools.dropwhile(lambda event: event[1] == Event.UNKNOWN, events))
        seconds: dict[int, float] = defaultdict(float)
        for (start, state), (stop, _) in itertools.pairwise([*decided, (end, Event.UNKNOWN)]):
            seconds[state] += stop - start
        first = f"{decided[0][0]:.1f} s" if decided else "never"
        print(
            f"{question} first decided at {first}; {len(decided)} events; "
            f"unknown for {seconds[Event.UNKNOWN]:.1f} s after that"
        )
    sightings = [at for at, state in observer.events[WATCHES[0]] if state == Event.YES]
    delays = [
        next((round(at - start, 1) for at in sightings if 0 <= at - start < CAT_EVERY), None)
        for start in range(CAT_EVERY - CAT_FOR, int(end) - CAT_FOR + 1, CAT_EVERY)
    ]
    print(f"seconds to notice each cat: {delays}")
    print(f"{observer.memory['frames']} frames indexed; diagnostics: {observer.memory['']}")


def main(recording: Path, minutes: float = 5, cameras: float = 4, rate: float = 5) -> None:
    sampled = sample(open_recording(recording), CameraConfig())
    frames = [message_of(keyframe.jpeg) for _, keyframe in sampled if keyframe and keyframe.jpeg]
    topics, the_cat = [f"camera{number}" for number in range(int(cameras))], cat()
    settings = ["-p", f"image_topic:=[{','.join(topics)}]", "-p", f"sample_rate:={float(rate)}"]
    with nodes("--ros-args", *settings) as (client, server, _):
        observer = Observer()
        publishers = [observer.node.create_publisher(CompressedImage, each, 5) for each in topics]
        while not all(publisher.get_subscription_count() for publisher in publishers):
            time.sleep(0.1)
        observer.began, questions = time.monotonic(), list[Pending]()
        for question in WATCHES:
            client.watch(question, observer.on_event)
        for tick in range(round(60 * minutes * rate)):
            time.sleep(max(0, tick / rate - observer.seconds))
            visit, second = divmod(tick / rate, CAT_EVERY)
            for number, publisher in enumerate(publishers):
                has_cat = second >= CAT_EVERY - CAT_FOR and number == visit % len(publishers)
                own = frames[(tick + number * len(frames) // len(publishers)) % len(frames)]
                publisher.publish(the_cat if has_cat else own)
            if tick and tick % round(ASK_EVERY * rate) == 0:
                questions.append(client.ask_async(QUESTIONS[len(questions) % len(QUESTIONS)]))
        observer.stop()
        report(observer, observer.seconds)
        print(f"server: {resident_megabytes(server)[0]} MB")
        for answer in (question.result() for question in questions):
            said = answer.text or f"{Status(answer.status).name}: {answer.message}"
            print(f"{answer.question} {said} ({answer.total_time:.1f} s)")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 5:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *map(float, sys.argv[2:]))
