"""What set-up keeps and checks, and what a node says under the wrong Python."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"
constraints = runpy.run_path(str(SCRIPTS / "kept_packages.py"))["constraints"]
VENDORS = {"torch": "2.8.0a0+nv25.06", "torchvision": "0.23.0a0"}


def run(script, *paths, flags=()):
    """`paths` come before the installed packages."""
    return subprocess.run(
        [sys.executable, *flags, SCRIPTS / script],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))},
        capture_output=True,
        text=True,
        timeout=60,
    )


@pytest.mark.parametrize(("numpy", "kept"), [("1.21.5", "numpy<2"), ("1.26.1", "numpy==1.26.1")])
def test_a_vendors_torch_is_kept_with_a_numpy_that_it_can_use(numpy, kept):
    assert constraints({**VENDORS, "numpy": numpy}, on_jetson=True) == [
        "torch==2.8.0a0+nv25.06",
        "torchvision==0.23.0a0",
        kept,
    ]


def test_only_a_jetson_must_bring_its_own_torch():
    assert constraints({}, on_jetson=False) == []
    with pytest.raises(SystemExit, match=r"finds no torchvision.*JetPack"):
        constraints({"torch": VENDORS["torch"]}, on_jetson=True)


def test_the_torch_of_jetpack_6_stops_set_up(tmp_path):
    record = tmp_path / "torch-2.5.0a0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: torch\nVersion: 2.5.0a0+872d972e41.nv24.8\n")
    result = run("kept_packages.py", tmp_path)
    assert result.returncode == 1 and not result.stdout
    assert "torch 2.5.0a0+872d972e41.nv24.8 is too old" in result.stderr
    assert "torch>=2.6" in result.stderr


def test_a_package_that_cannot_be_imported_fails_the_check(tmp_path):
    (tmp_path / "torch.py").write_text(r"raise OSError('libcudnn.so.9:\n no such file')")
    result = run("check_packages.py", tmp_path)
    assert result.returncode == 1
    assert result.stderr == "error: torch cannot be imported (libcudnn.so.9: no such file)\n"


@pytest.mark.parametrize("node", ["camera_node", "server"])
def test_a_node_names_a_python_that_lacks_the_packages(node):
    result = run(f"bin/{node}", flags=["-S"])
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and f"{sys.executable} cannot run this node (No module" in line
