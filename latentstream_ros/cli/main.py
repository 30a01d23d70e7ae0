"""Parses the command line, and turns a user's mistake into one line."""

import io
import logging
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module

from latentstream_ros.cli.parser import parse
from latentstream_ros.errors import InputError
from latentstream_ros.messages import UnansweredError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("latentstream_ros").setLevel(logging.INFO)
    module, function = arguments.runs.split(":")
    try:
        return int(getattr(import_module(f"{__package__}.{module}"), function)(arguments) or 0)
    except (InputError, UnansweredError, OSError, sqlite3.DatabaseError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
