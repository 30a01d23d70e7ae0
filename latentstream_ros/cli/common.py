"""What the subcommands share: settings, progress bars, notes and the exit status."""

import importlib.util
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import Progress

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Status
from latentstream_ros.paramfile import read_parameters

if TYPE_CHECKING:
    from latentstream_ros.replay.recording import Recording

_UNANSWERED = 3


def config_of(arguments: Namespace) -> Config:
    """The defaults, then the parameter file, then the flags."""
    from_file = read_parameters(arguments.params_file) if arguments.params_file else {}
    flags = {
        name.removeprefix("set_"): value
        for name, value in vars(arguments).items()
        if name.startswith("set_") and value is not None
    }
    return Config().updated({**from_file, **flags})


def require_ros(what: str) -> None:
    if not all(map(importlib.util.find_spec, ("rclpy", "latentstream_ros.msg"))):
        raise InputError(f"{what} needs ROS 2 and the built package: source their setup files")


def progress_bars() -> Progress:
    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


@contextmanager
def reading(
    recording: "Recording", label: str, until: float | None = None
) -> Iterator[Callable[[float], None]]:
    """Shows progress through a recording, given in seconds, and then its notes."""
    with progress_bars() as bars:
        task = bars.add_task(label, total=until or recording.duration / SECOND or None)
        yield lambda seconds: bars.update(task, completed=seconds)
    show_notes(recording.notes)


def show_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        print(f"note: {note}", file=sys.stderr)


def point(position: Sequence[float]) -> str:
    """As on a floor plan, without the height."""
    return "({:.2f}, {:.2f})".format(*position)


def exit_code(status: Status, message: str) -> int:
    """Also says why, unless the status is OK. A fault, unlike a declined question, is raised."""
    if status in (Status.INVALID, Status.FAILED, Status.NOT_READY):
        raise InputError(message)
    if status != Status.OK:
        print(f"{status.name}: {message}", file=sys.stderr)
    return 0 if status == Status.OK else _UNANSWERED
