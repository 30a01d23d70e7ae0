#!/usr/bin/env bash
# Makes .venv and builds the package into .ws. Needs no root, and is quick when run again.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}

missing() { echo "error: $1" >&2; exit 1; }
command -v "$python" >/dev/null || missing "$python is not installed"
command -v cmake >/dev/null || missing "cmake is not installed (apt install cmake)"
command -v c++ >/dev/null || missing "no C++ compiler is installed (apt install g++)"
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
  missing "Python 3.10 or newer is needed; name one with PYTHON=..."
"$python" -c 'import ensurepip' 2>/dev/null || missing "Python's venv module is not installed (apt install python3-venv)"
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
[ -f "$headers/Python.h" ] || missing "Python's headers are not installed (apt install python3-dev)"

if [ -n "${ROS_DISTRO:-}" ] && "$python" -c 'import rclpy' 2>/dev/null && [ ! -d .venv/share/rclpy ]; then
  ros=() venv=(--system-site-packages)
else
  ros=(-r scripts/ros-wheels.txt) venv=()
  [ "$(uname -sm)" = "Linux x86_64" ] && "$python" -c 'import sys; sys.exit(sys.version_info >= (3, 14))' ||
    missing "ROS 2 is not sourced, and its wheels need x86-64 Linux with Python 3.10 to 3.13; install ROS 2 and source its setup.bash"
fi

recipe=$(cat pyproject.toml scripts/{ros-wheels.txt,setup.sh,pip_install.sh} | cksum)
if [ "$(cat .venv/.recipe 2>/dev/null)" != "$recipe" ]; then
  [ -x .venv/bin/pip ] || "$python" -m venv "${venv[@]}" .venv
  echo "Installing the Python packages into .venv; the first time, this is several GB."
  PATH="$PWD/.venv/bin:$PATH" scripts/pip_install.sh colcon-common-extensions "${ros[@]}" -e '.[dev]'
  if [ ${#ros[@]} -gt 0 ]; then
    # The wheels' CMake files name include folders of the machine that built them.
    numpy=$(.venv/bin/python -c 'import numpy; print(numpy.get_include())')
    find .venv/share -name '*Export.cmake' -exec sed -i -E \
      -e "s#/opt/python/[^;\"]*/numpy/_?core/include#$numpy#g" \
      -e "s#/opt/python/[^;\"]*/include/python3[.0-9]*#$headers#g" {} +
  fi
  echo "$recipe" >.venv/.recipe
fi

set +u
. scripts/env.sh --before-build
mkdir -p .ws
packages=(.)
[ ${#ros[@]} -eq 0 ] || packages+=(scripts/tf2_msgs) # It has no wheel.
python -m colcon --log-base .ws/log build --base-paths "${packages[@]}" --build-base .ws/build --install-base .ws/install \
  --symlink-install --cmake-args -DPython3_EXECUTABLE="$PWD/.venv/bin/python" >.ws/build.log 2>&1 ||
  { cat .ws/build.log; missing "colcon build failed"; }
. .ws/install/local_setup.bash
python -c 'import rclpy.type_support as ros, latentstream_ros.srv as srv; ros.check_for_type_support(srv.Ask)' ||
  missing "the messages were built, but cannot be loaded; delete .venv and .ws, and name ROS's own Python with PYTHON=..."
