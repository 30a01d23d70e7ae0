# Source this, in bash or zsh, after `make setup`: . scripts/env.sh
_latentstream=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")/.." && pwd)
. "$_latentstream/.venv/bin/activate"
if [ -d "$VIRTUAL_ENV/share/rclpy" ]; then
  export AMENT_PREFIX_PATH="$VIRTUAL_ENV${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH}"
  export CMAKE_PREFIX_PATH="$VIRTUAL_ENV${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
fi
if [ "${1:-}" != --before-build ]; then
  COLCON_CURRENT_PREFIX="$_latentstream/.ws/install"
  . "$_latentstream/.ws/install/local_setup.sh"
fi
unset _latentstream COLCON_CURRENT_PREFIX
