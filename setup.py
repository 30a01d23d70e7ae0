"""For pip, with the metadata in pyproject.toml. colcon builds from CMakeLists.txt instead."""

import sys

import setuptools

# Ubuntu 22.04's pip builds with the system's setuptools, whatever pyproject.toml asks for. That one
# cannot read the metadata, and would install an empty package named UNKNOWN.
if int(setuptools.__version__.partition(".")[0]) < 77:
    sys.exit(
        f"error: pip is building with setuptools {setuptools.__version__}, which is too old; "
        "run `python3 -m pip install --upgrade pip`, and try again"
    )

setuptools.setup()
