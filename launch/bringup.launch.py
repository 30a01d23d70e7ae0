"""Starts the camera node, the server, or both."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from latentstream_ros.config import SETTINGS
from launch import LaunchContext, LaunchDescription

_EXECUTABLES = {"all": ["camera_node", "server"], "robot": ["camera_node"], "server": ["server"]}
# Left unset, these keep what params_file says.
_UNSET = "(from params_file)"


def _nodes(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    settings = {
        name: ParameterValue(given[name], value_type=str)
        for name in SETTINGS
        if given.get(name, _UNSET) != _UNSET
    }
    if given["use_sim_time"] != _UNSET:
        settings["use_sim_time"] = given["use_sim_time"].lower() == "true"
    files = [given["params_file"]] if given["params_file"] else []
    for file in files:
        # launch_ros would only warn, and carry on with the defaults.
        Path(file).stat()
    return [
        Node(
            package="latentstream_ros",
            executable=executable,
            namespace=given["namespace"] or None,
            parameters=[*files, settings],
            ros_arguments=["--log-level", given["log_level"]],
            respawn=given["use_respawn"].lower() == "true",
            respawn_delay=2.0,
            on_exit=None if given["use_respawn"].lower() == "true" else Shutdown(),
            output="screen",
        )
        for executable in _EXECUTABLES[given["role"]]
    ]


def generate_launch_description() -> LaunchDescription:
    booleans = ["true", "false", "True", "False"]
    return LaunchDescription(
        [
            _argument(
                "role", "all", "robot: the camera node; server: the rest.", list(_EXECUTABLES)
            ),
            _argument("namespace", "", "The robot's namespace."),
            _argument("params_file", "", "A ROS 2 parameter file."),
            _argument("use_sim_time", _UNSET, "Follow /clock.", [*booleans, _UNSET]),
            _argument("use_respawn", "false", "Restart a node that exits.", booleans),
            _argument("log_level", "info", "The nodes' log level."),
            *(_argument(name, _UNSET, setting.about) for name, setting in SETTINGS.items()),
            OpaqueFunction(function=_nodes),
        ]
    )


def _argument(
    name: str, default: str, about: str, choices: list[str] | None = None
) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(name, default_value=default, description=about, choices=choices)
