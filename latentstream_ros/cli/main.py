"""Parses the command line, and turns a user's mistake into one line."""

import argparse
import logging
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path

from latentstream_ros.config import POLICY_NAMES, SETTINGS
from latentstream_ros.errors import InputError

_ANSWERING = ("camera", "models", "memory", "query", "evolution")
_LIVE_ONLY = ("image_topic", "camera_names", "decoder", "outbox_mb", "timeout", "max_queue")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="latentstream", description="A visual memory for robots.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, runs: str, about: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        sub.set_defaults(runs=runs)
        return sub

    ask = command("ask", "ask:ask", "Answer one question about a recording.")
    _recording(ask)
    ask.add_argument("question")
    ask.add_argument("--choices", nargs="+", default=[], metavar="CHOICE")
    ask.add_argument("--at", metavar="S", help="when to ask: 75 or 1:15; by default, at the end")
    ask.add_argument("--camera", default="", help="look through this camera only")
    ask.add_argument("--scope", default="", choices=("now", "past"))
    ask.add_argument("--since", metavar="S", help="use no frame before this time")
    ask.add_argument("--until", metavar="S", help="use no frame after this time")
    ask.add_argument("--min-probability", type=float, default=0.0, metavar="P")
    ask.add_argument("--json", action="store_true")
    _settings(ask, _ANSWERING)

    evaluate = command("eval", "evaluate:run", "Score policies on a file of questions.")
    _recording(evaluate)
    evaluate.add_argument("--questions", type=Path, required=True, metavar="FILE")
    evaluate.add_argument("--out", type=Path, required=True, metavar="DIR")
    evaluate.add_argument(
        "--policy",
        dest="policies",
        nargs="+",
        action="extend",
        choices=POLICY_NAMES,
        metavar="NAME",
        help=", ".join(POLICY_NAMES),
    )
    _settings(evaluate, _ANSWERING, skip="policy")

    frames = command("frames", "footage:frames", "Write the frames that the memory would get.")
    _recording(frames)
    frames.add_argument("--out", type=Path, required=True, metavar="DIR")
    _settings(frames, ["camera"])

    convert = command("convert", "footage:convert", "Write a video's frames as a ROS 2 bag.")
    _recording(convert)
    convert.add_argument("--out", type=Path, required=True, metavar="DIR")

    play = command("play", "footage:play", "Publish a recording over ROS 2.")
    _recording(play)
    play.add_argument("--rate", type=float, default=1.0, help="speed, as a multiple of real time")
    play.add_argument("--loop", action="store_true")
    play.add_argument("--to", default="", metavar="TOPIC", help="publish here instead")

    bench = command(
        "bench", "bench:run", "Time the first token, decoding and ingest, beside two baselines."
    )
    bench.add_argument("recording", type=Path, nargs="?", help="without one, the work is synthetic")
    bench.add_argument("--questions", type=Path, metavar="FILE", help="needed with a recording")
    bench.add_argument("--random-weights", action="store_true", help="real sizes, and no download")
    bench.add_argument("--repeats", type=int, default=5, metavar="N", help="synthetic questions")
    bench.add_argument(
        "--literal-frames", type=int, default=64, metavar="N", help="0 skips that baseline"
    )
    bench.add_argument(
        "--history-hours", type=float, default=24, metavar="H", help="0 skips that test"
    )
    bench.add_argument("--json", action="store_true")
    _settings(bench, _ANSWERING, skip="policy")

    doctor = command("doctor", "doctor:run", "Check this installation, on its real weights.")
    _settings(doctor, ("models", "evolution"))
    return parser


def _recording(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, help="a bag or a video file")
    parser.add_argument(
        "--topic", action="append", default=[], help="a camera in a bag; by default, all of them"
    )


def _settings(parser: argparse.ArgumentParser, groups: Collection[str], skip: str = "") -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--params-file", type=Path, metavar="FILE", help="a ROS 2 parameter file")
    for name, setting in SETTINGS.items():
        if setting.group in groups and name not in (skip, *_LIVE_ONLY):
            about = f"{setting.about} Default: {setting.default}".replace("%", "%%")
            group.add_argument(
                f"--{name.replace('_', '-')}", dest=f"set_{name}", metavar="X", help=about
            )


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("latentstream_ros").setLevel(logging.INFO)
    module, function = arguments.runs.split(":")
    try:
        return int(getattr(import_module(f"{__package__}.{module}"), function)(arguments) or 0)
    except (InputError, OSError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
