"""Prints the pip constraints that keep this Python's torch and NumPy, or exits with the reason.

Left to itself, pip would replace a torch that was built for the machine's GPU with PyPI's.
"""

import re
import sys
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

PYPROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
JETSON_RELEASE = Path("/etc/nv_tegra_release")
TORCH_PACKAGES = ("torch", "torchvision")


def constraints(installed: Mapping[str, str], on_jetson: bool) -> list[str]:
    """`installed` maps the names of packages to their versions."""
    wanted = " and ".join(str(_requirement(name)) for name in TORCH_PACKAGES)
    remedy = (
        f"install builds of {wanted} for your JetPack, since PyPI's cannot use its GPU"
        if on_jetson
        else f"install {wanted} for this machine; PyPI's come with "
        f"`{sys.executable} -m pip install --upgrade {' '.join(TORCH_PACKAGES)}`"
    )
    kept = []
    for name in TORCH_PACKAGES:
        if name not in installed:
            if on_jetson:
                sys.exit(f"error: {sys.executable} finds no {name}: {remedy}")
        elif _is_new_enough(name, installed[name]):
            kept.append(f"{name}=={installed[name]}")
        else:
            sys.exit(f"error: {name} {installed[name]} is too old, and was left alone: {remedy}")
    if numpy := installed.get("numpy"):
        # What was compiled for NumPy 1, as a Jetson's torch and apt's cv_bridge are, fails under 2.
        kept.append(f"numpy=={numpy}" if _is_new_enough("numpy", numpy) else "numpy<2")
    return kept


def installed_versions() -> dict[str, str]:
    """A venv's own package hides the system's, as it does on import."""
    return {
        name: found.version
        for name in (*TORCH_PACKAGES, "numpy")
        if (found := next(iter(metadata.distributions(name=name)), None))
    }


def _is_new_enough(name: str, version: str) -> bool:
    return _requirement(name).specifier.contains(version, prereleases=True)


def _requirement(name: str) -> Requirement:
    """Python 3.10 has no TOML reader, so this searches the text."""
    return Requirement(re.findall(rf'"({name}>=[^"]+)"', PYPROJECT.read_text())[0])


if __name__ == "__main__":
    print(*constraints(installed_versions(), JETSON_RELEASE.exists()), sep="\n")
