"""Starts a node, or says in one line that this is the wrong Python for it.

This is installed beside the executables, since the wrong Python may not find the package.
"""

import sys
from importlib import import_module
from typing import NoReturn


def start(node: str) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        _refuse("it is older than 3.10")
    try:
        # The server imports torch only inside `main`.
        import_module(f"latentstream_ros.nodes.{node}").main()
    except ImportError as error:
        _refuse(str(error).strip().partition("\n")[0])


def _refuse(reason: str) -> NoReturn:
    sys.exit(
        f"error: {sys.executable} cannot run this node ({reason}); source scripts/env.sh, "
        "or the venv and the workspace that latentstream_ros was installed in"
    )
