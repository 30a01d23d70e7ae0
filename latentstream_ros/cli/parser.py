"""The command line's grammar."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from pathlib import Path

from latentstream_ros.config import POLICY_NAMES, SETTINGS

_FORMATS = ("ovo", "streamingbench", "videomme", "mlvu", "longvideobench", "egoschema")
_ANSWERING = ("camera", "models", "memory", "query", "evolution")
_NODES_ONLY = (
    "image_topic",
    "camera_names",
    "decoder",
    "outbox_mb",
    "memory_dir",
    "timeout",
    "max_queue",
)


def parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="latentstream", description="A visual memory for robots.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, runs, about, declare in (
        ("ask", "ask:ask", "Answer one question.", _ask),
        ("find", "ask:find", "List the sightings of a thing.", _find),
        ("plan", "plan:run", "Print how a question is read, as JSON.", _plan),
        ("name", "name:run", "Name a place or a thing; list and remove names.", _name),
        ("watch", "watch:run", "Replay standing yes-or-no questions over a recording.", _watch),
        ("remember", "remember:run", "Build a saved memory from a recording.", _remember),
        ("backup", "backup:run", "Copy a saved memory, even while it is in use.", _backup),
        ("eval", "evaluate:run", "Score policies on a file of questions.", _evaluate),
        ("merge", "evaluate:merge", "Join the shards of an evaluation.", _merge),
        ("frames", "footage:frames", "Write the frames that the memory would get.", _frames),
        ("convert", "footage:convert", "Write a video's frames as a ROS 2 bag.", _convert),
        ("play", "footage:play", "Publish a recording over ROS 2.", _play),
        ("bench", "bench:run", "Time answers and ingest beside two baselines.", _bench),
        ("calibrate", "calibrate:run", "Fit the probabilities to labelled pictures.", _calibrate),
        ("doctor", "doctor:run", "Check this installation, on its real weights.", _doctor),
    ):
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.set_defaults(runs=runs)
        if argv and argv[0] == name:
            declare(command)
            # Only this lets options stand between an optional recording and the question.
            return command.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def _ask(parser: ArgumentParser) -> None:
    # With a plan either may be missing, so `ask` works out which of the two a lone word is.
    parser.add_argument("recording", nargs="?", help="a bag or a video file")
    parser.add_argument("text", nargs="?", metavar="question")
    _source(parser)
    parser.add_argument("--plan", metavar="JSON", help="in place of the question")
    parser.add_argument(
        "--follows", default="", metavar="ID", help='with --live: the answer that "it" refers to'
    )
    parser.add_argument("--choices", nargs="+", default=[], metavar="CHOICE")
    parser.add_argument("--scope", default="", choices=("now", "past"))
    parser.add_argument("--min-probability", type=float, default=0.0, metavar="P")
    parser.add_argument(
        "--picture", type=Path, metavar="PNG", help="save the answer with its evidence"
    )


def _find(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, nargs="?", help="a bag or a video file")
    parser.add_argument("text")
    _source(parser)
    parser.add_argument("--order", default="newest", choices=("newest", "oldest", "best"))
    parser.add_argument("--count", type=int, default=5, metavar="N")
    parser.add_argument(
        "--near", type=float, nargs=3, default=(0, 0, 0), metavar=("X", "Y", "RADIUS")
    )
    parser.add_argument("--verify", action="store_true", help="have the VLM check each sighting")


def _plan(parser: ArgumentParser) -> None:
    parser.add_argument("question", help="or - for one a line on standard input")
    parser.add_argument("--choices", nargs="+", default=[], metavar="CHOICE")


def _name(parser: ArgumentParser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--place", metavar="NAME", help="name the place where the robot is")
    change.add_argument("--thing", metavar="NAME", help="name the thing in view")
    change.add_argument("--remove", metavar="NAME", help="take a name away")
    _memory_or_robot(parser)
    parser.set_defaults(recording=None, at=None, since=None, until=None)
    _settings(parser, ("camera", "models", "memory"))


def _watch(parser: ArgumentParser) -> None:
    _recording(parser)
    parser.add_argument("questions", nargs="*", help="besides those of the parameter file")
    parser.add_argument(
        "--plan", dest="plans", action="append", default=[], metavar="JSON", help="a plan to watch"
    )
    parser.add_argument("--json", action="store_true")
    _settings(parser, (*_ANSWERING[:-1], "watches"), skip="watches")


def _remember(parser: ArgumentParser) -> None:
    _recording(parser)
    parser.add_argument("--memory", type=Path, required=True, metavar="DIR")
    _settings(parser, ("camera", "models", "memory"))


def _backup(parser: ArgumentParser) -> None:
    parser.add_argument("memory", type=Path, help="the memory's folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def _evaluate(parser: ArgumentParser) -> None:
    _recording(parser)
    parser.add_argument("--questions", type=Path, required=True, metavar="FILE")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--format", choices=_FORMATS, help="a benchmark's; RECORDING is its videos' folder"
    )
    parser.add_argument(
        "--shard", default="1/1", metavar="I/N", help="every Nth recording, from the Ith"
    )
    names = ", ".join(POLICY_NAMES)
    parser.add_argument(
        "--policy",
        dest="policies",
        nargs="+",
        action="extend",
        choices=POLICY_NAMES,
        metavar="NAME",
        help=names,
    )
    _settings(parser, _ANSWERING, skip="policy")


def _merge(parser: ArgumentParser) -> None:
    parser.add_argument("parts", type=Path, nargs="+", metavar="DIR")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def _convert(parser: ArgumentParser) -> None:
    _recording(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def _frames(parser: ArgumentParser) -> None:
    _convert(parser)
    _settings(parser, ["camera"])


def _play(parser: ArgumentParser) -> None:
    _recording(parser)
    parser.add_argument("--rate", type=float, default=1.0, help="speed, as a multiple of real time")
    parser.add_argument("--loop", action="store_true")
    parser.add_argument("--to", default="", metavar="TOPIC", help="publish here instead")


def _bench(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recording", type=Path, nargs="?", help="without one, the work is synthetic"
    )
    parser.add_argument("--questions", type=Path, metavar="FILE", help="needed with a recording")
    parser.add_argument("--random-weights", action="store_true", help="real sizes, and no download")
    parser.add_argument("--repeats", type=int, default=5, metavar="N", help="synthetic questions")
    parser.add_argument(
        "--literal-frames", type=int, default=64, metavar="N", help="0 skips that baseline"
    )
    parser.add_argument(
        "--history-hours", type=float, default=24, metavar="H", help="0 skips that test"
    )
    parser.add_argument("--json", action="store_true")
    _settings(parser, _ANSWERING, skip="policy")


def _calibrate(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, help="a JSON file of boxes, in COCO's format")
    parser.add_argument(
        "--pictures", type=Path, metavar="DIR", help="by default, beside the labels"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="by default, where `calibration: auto` finds it"
    )
    parser.add_argument("--most-pictures", type=int, default=1000, metavar="N")
    parser.add_argument("--checks", type=int, default=600, metavar="N", help="cases for the VLM")
    _settings(parser, ("camera", "models"), skip="calibration")


def _doctor(parser: ArgumentParser) -> None:
    _settings(parser, ("models", "evolution"))


def _recording(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, help="a bag or a video file")
    _topics(parser)


def _topics(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--topic", action="append", default=[], help="a camera in a bag; by default, all"
    )


def _memory_or_robot(parser: ArgumentParser) -> None:
    parser.add_argument("--memory", type=Path, metavar="DIR", help="use a saved memory")
    parser.add_argument("--live", action="store_true", help="use a running robot")
    parser.add_argument("--namespace", default="", help="of the running robot")
    parser.add_argument("--camera", default="", help="look through this camera only")
    parser.add_argument("--json", action="store_true")


def _source(parser: ArgumentParser) -> None:
    _topics(parser)
    _memory_or_robot(parser)
    parser.add_argument(
        "--at", metavar="S", help="when in the recording: 75 or 1:15; by default, its end"
    )
    parser.add_argument(
        "--since", metavar="S", help="seconds from the start; with --live, seconds ago"
    )
    parser.add_argument("--until", metavar="S", help="likewise")
    _settings(parser, _ANSWERING)


def _settings(parser: ArgumentParser, groups: Collection[str], skip: str = "") -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--params-file", type=Path, metavar="FILE", help="a ROS 2 parameter file")
    for name, setting in SETTINGS.items():
        if setting.group in groups and name not in (skip, *_NODES_ONLY):
            about = f"{setting.about} Default: {setting.default!r}".replace("%", "%%")
            group.add_argument(
                f"--{name.replace('_', '-')}", dest=f"set_{name}", metavar="X", help=about
            )
