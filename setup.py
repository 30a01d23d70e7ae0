"""For pip, with the metadata in pyproject.toml. colcon builds from CMakeLists.txt instead."""

from setuptools import setup

setup()
