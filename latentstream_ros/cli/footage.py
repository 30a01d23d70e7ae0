"""The subcommands that load no model."""

import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from latentstream_ros.cli.common import config_of, reading, require_ros
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.replay.recording import Recording, Shot, open_recording, sample


def frames(arguments: Namespace) -> None:
    config = config_of(arguments)
    recording = open_recording(arguments.recording, arguments.topic)
    count = 0
    with reading(recording, "Sampling") as progress:
        for time, keyframe in sample(recording, config.camera):
            progress((time - recording.start) / SECOND)
            if keyframe and keyframe.jpeg:
                camera = re.sub(r"\W+", "-", keyframe.id.camera).strip("-")
                seconds = max(0, keyframe.captured - recording.start) / SECOND
                arguments.out.mkdir(parents=True, exist_ok=True)
                (arguments.out / f"{camera}_{seconds:010.3f}.jpg").write_bytes(keyframe.jpeg)
                count += 1
    _report(count, arguments.out, recording)


def convert(arguments: Namespace) -> None:
    from latentstream_ros.replay.convert import write_bag

    recording = open_recording(arguments.recording, arguments.topic)
    with reading(recording, "Converting") as progress:

        def shots() -> Iterator[Shot]:
            for shot in recording.shots():
                progress((shot.time - recording.start) / SECOND)
                yield shot

        count = write_bag(shots(), arguments.out)
    _report(count, arguments.out, recording)


def play(arguments: Namespace) -> None:
    if not 0 < arguments.rate < 1e6:
        raise InputError(f"--rate must be above 0, not {arguments.rate:g}")
    recording = open_recording(arguments.recording, arguments.topic)
    require_ros("play")
    from latentstream_ros.nodes import playback

    with reading(recording, "Playing") as progress:
        playback.play(recording, arguments.rate, arguments.loop, arguments.to, progress)


def _report(count: int, out: Path, recording: Recording) -> None:
    partial = " (partial: some footage is missing)" if recording.partial else ""
    print(f"wrote {count} frames to {out}{partial}")
