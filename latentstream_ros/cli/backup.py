"""`latentstream backup`"""

from argparse import Namespace

from latentstream_ros.memory.backup import back_up


def run(arguments: Namespace) -> None:
    count = back_up(arguments.memory.expanduser(), arguments.out.expanduser())
    print(f"copied {count} frames to {arguments.out}")
