"""A small file system in RAM, for tests of a disk that is full or read-only."""

import contextlib
import subprocess
import sys

import pytest


class SmallDisk:
    def __init__(self, path):
        self.path, self.memory = path, path / "memory"

    def __enter__(self):
        self.path.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "none", self.path]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("mounting a file system needs root")
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    def fill(self):
        with (self.path / "filler").open("ab", buffering=0) as filler, contextlib.suppress(OSError):
            while True:
                filler.write(bytes(2**20))

    def free(self):
        (self.path / "filler").unlink(missing_ok=True)

    def remount(self, mode):
        subprocess.run(["mount", "-o", f"remount,{mode}", self.path], check=True)


def holds(folder, data):
    """Whether any of the folder's files has these bytes.

    Another process reads them, since closing a file here would drop SQLite's locks on it.
    """
    search = "import pathlib, sys; data = sys.stdin.buffer.read(); "
    search += "sys.exit(any(data in f.read_bytes() for f in pathlib.Path(sys.argv[1]).iterdir()))"
    return bool(
        subprocess.run([sys.executable, "-SI", "-c", search, folder], input=data).returncode
    )
