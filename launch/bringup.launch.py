"""Starts the camera node, the server, or both, alone or inside a robot's own launch file."""

import inspect
from pathlib import Path

from launch.actions import (
    DeclareLaunchArgument,
    EmitEvent,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.events.process import ShutdownProcess
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from latentstream_ros.config import SETTINGS
from launch import LaunchContext, LaunchDescription

_EXECUTABLES = {"all": ["camera_node", "server"], "robot": ["camera_node"], "server": ["server"]}
# Left unset, these keep what params_file says.
_UNSET = "(from params_file)"


def generate_launch_description() -> LaunchDescription:
    booleans = ["true", "false", "True", "False"]
    arguments = [
        _argument("role", "all", "robot: the camera node; server: the rest.", list(_EXECUTABLES)),
        _argument("namespace", "", "The robot's namespace."),
        _argument("params_file", "", "A ROS 2 parameter file."),
        _argument("use_sim_time", _UNSET, "Follow /clock.", [*booleans, _UNSET]),
        _argument("use_respawn", "false", "Restart a node that exits.", booleans),
        _argument("log_level", "info", "The nodes' log level."),
        *(_argument(name, _UNSET, setting.about) for name, setting in SETTINGS.items()),
    ]
    names = {argument.name for argument in arguments}
    # When the group ends, the parent has its own values back, and none of our defaults.
    group = GroupAction(
        [
            OpaqueFunction(function=_drop_inherited, args=[names]),
            *arguments,
            OpaqueFunction(function=_nodes),
        ]
    )
    return LaunchDescription([group])


def _argument(
    name: str, default: str, about: str, choices: list[str] | None = None
) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(name, default_value=default, description=about, choices=choices)


def _drop_inherited(context: LaunchContext, names: set[str]) -> None:
    """A parent's `model` or `device` means something else, unless the parent passed it to us."""
    passed = {
        perform_substitutions(context, normalize_to_list_of_substitutions(name))
        for name, _ in _own_include().launch_arguments
    }
    for name in names - passed:
        context.launch_configurations.pop(name, None)


def _own_include() -> IncludeLaunchDescription:
    """The action that is including this file. `ros2 launch` makes one for its command line too.

    launch keeps passed and inherited arguments in one dictionary, and only this action tells them
    apart. The context does not name it, but launch visits actions recursively, so a caller has it.
    """
    for caller in inspect.stack(context=0):
        for value in caller.frame.f_locals.values():
            if isinstance(value, IncludeLaunchDescription):
                location = Path(value.launch_description_source.location)
                if location.resolve() == Path(__file__).resolve():
                    return value
    raise RuntimeError(f"start {__file__} with `ros2 launch`, or include it by its path")


def _nodes(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    settings = {
        name: ParameterValue(given[name], value_type=str)
        for name in SETTINGS
        if given[name] != _UNSET
    }
    if given["use_sim_time"] != _UNSET:
        settings["use_sim_time"] = given["use_sim_time"].lower() == "true"
    files = [given["params_file"]] if given["params_file"] else []
    for file in files:
        # launch_ros would only warn, and carry on with the defaults.
        Path(file).stat()
    respawn = given["use_respawn"].lower() == "true"
    nodes: list[Node] = []
    # Either node is useless without the other, but the rest of the robot carries on.
    stop_ours = EmitEvent(event=ShutdownProcess(process_matcher=lambda process: process in nodes))
    nodes += [
        Node(
            package="latentstream_ros",
            executable=executable,
            namespace=given["namespace"] or None,
            parameters=[*files, settings],
            ros_arguments=["--log-level", given["log_level"]],
            respawn=respawn,
            respawn_delay=2.0,
            on_exit=None if respawn else stop_ours,
            output="screen",
        )
        for executable in _EXECUTABLES[given["role"]]
    ]
    return nodes
