"""What the subcommands share: settings, progress bars and notes."""

import importlib.util
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import Progress

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.paramfile import read_parameters

if TYPE_CHECKING:
    from latentstream_ros.replay.recording import Recording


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
