"""The launch file inside a robot's own, under upstream's `ros2 launch`."""

import importlib.util
import os
import re
import signal
import subprocess

import pytest
from rcl_interfaces.srv import GetParameters
from waiting import until

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("ros2launch"), reason="ros2 launch is not installed"
)

PARENT = """
<launch>
  <arg name="device" default="/dev/video0"/>
  <arg name="rotation" default="sideways"/>
  <arg name="role" default="leader"/>
  <push-ros-namespace namespace="{namespace}"/>
  <include file="$(find-pkg-share latentstream_ros)/launch/bringup.launch.py">{passed}</include>
  <arg name="autostart" default="its-own"/>
  <arg name="params_file" default="nav2.yaml"/>
  <executable
    cmd="echo afterwards: $(var autostart) $(var params_file) $(var device) $(var model)"
    output="screen"/>
  <executable name="neighbour" cmd="sleep 300"/>
</launch>
"""


class Launch:
    def __init__(self, robot, folder, *arguments):
        self._log = folder / "launch.log"
        with self._log.open("w") as log:
            self.child = subprocess.Popen(
                ["ros2", "launch", "--noninteractive", *arguments],
                stdout=log,
                stderr=subprocess.STDOUT,
                env={**os.environ, "PYTHONUNBUFFERED": "1"},
            )
        robot.callback(lambda: print(self.log))
        robot.callback(self.child.wait, 30)
        robot.callback(self.child.send_signal, signal.SIGINT)

    @property
    def log(self):
        return self._log.read_text()

    def pid(self, name):
        started = rf"\[{name}-\d+\]: process started with pid \[(\d+)\]"
        return int(until(lambda: re.search(started, self.log))[1])

    def ended(self, name):
        return re.search(rf"\[{name}-\d+\]: process has (died|finished)", self.log)


def included(robot, folder, **passed):
    arguments = "".join(f'<arg name="{name}" value="{value}"/>' for name, value in passed.items())
    parent = folder / "robot.launch.xml"
    parent.write_text(PARENT.format(namespace=robot.namespace, passed=arguments))
    return Launch(robot, folder, parent, "model:=robot.urdf", "map_frame:=world")


def test_only_what_the_include_passes_is_a_setting_and_nothing_leaks(robot, tmp_path):
    launch = included(robot, tmp_path, role="robot", map_id="lab")
    reply = robot.call(
        GetParameters, "latentstream_camera/get_parameters", names=["map_id", "map_frame"]
    )
    assert [value.string_value for value in reply.values] == ["lab", "map"]
    afterwards = until(lambda: re.search("afterwards: (.*)\n", launch.log))[1]
    assert afterwards == "its-own nav2.yaml /dev/video0 robot.urdf"


def test_a_node_that_exits_stops_our_other_one_and_nobody_elses(robot, tmp_path):
    launch = included(robot, tmp_path, autostart="false")
    neighbour = launch.pid("neighbour")
    os.kill(launch.pid("server"), signal.SIGKILL)
    until(lambda: launch.ended("camera_node"))
    assert not launch.ended("neighbour") and "to process[neighbour" not in launch.log
    os.kill(neighbour, signal.SIGTERM)
    assert launch.child.wait(30) == 0


def test_launched_by_itself_it_ends_when_a_node_does(robot, tmp_path):
    arguments = ["autostart:=false", f"namespace:={robot.namespace}"]
    launch = Launch(robot, tmp_path, "latentstream_ros", "bringup.launch.py", *arguments)
    os.kill(launch.pid("server"), signal.SIGKILL)
    launch.child.wait(30)
    assert launch.ended("camera_node")
