#!/usr/bin/env bash
# Runs `pip install` with these arguments in the active venv. It first updates the build tools,
# keeps an installed torch and its NumPy, and checks the result.
set -euo pipefail
scripts=$(dirname "$0")

# Ubuntu 22.04's pip builds with the system's setuptools, which cannot read our metadata. torch
# needs setuptools 77 or newer, and colcon one older than 80. That setuptools needs packaging 24.2.
tools=("pip>=23" "setuptools>=77,<80" "packaging>=24.2")
python3 -m pip install --quiet "${tools[@]}"

kept=$(python3 "$scripts/kept_packages.py")
python3 -m pip install --quiet --no-compile --constraint <(echo "$kept") "${tools[@]}" "$@" ||
  { echo "error: pip failed${kept:+; it was told to keep ${kept//$'\n'/, }}" >&2; exit 1; }
# pip would compile on one core. Like pip, this passes over files that are not valid Python.
python3 -m compileall -qq -j 0 "$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" \
  2>/dev/null || true

python3 "$scripts/check_packages.py"
