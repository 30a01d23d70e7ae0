"""Real nodes as separate processes, and a probe node that talks to them over DDS."""

import array
import contextlib
import itertools
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import rclpy
from ament_index_python.packages import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from latentstream_ros.msg import Answer
from lifecycle_msgs.srv import ChangeState
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image
from waiting import until

from latentstream_ros.nodes.client import Client

EXECUTABLES = Path(get_package_prefix("latentstream_ros"), "lib", "latentstream_ros")
_NAMESPACES = (f"/robot{number}" for number in itertools.count())


class Process:
    def __init__(self, executable, namespace, prefix=(), params_file=None, **parameters):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        settings = [
            word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")
        ]
        command = [
            *prefix,
            EXECUTABLES / executable,
            "--ros-args",
            "-r",
            f"__ns:={namespace}",
            *(["--params-file", params_file] if params_file else []),
            *settings,
        ]
        self.child = subprocess.Popen(command, stdout=self._log, stderr=subprocess.STDOUT)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def end(self, number=signal.SIGINT):
        self.child.send_signal(number)
        return self.child.wait(20)


class Robot(contextlib.ExitStack):
    """One namespace."""

    def __init__(self):
        super().__init__()
        self.namespace = next(_NAMESPACES)
        self.node = rclpy.create_node("probe", namespace=self.namespace)
        self.callback(self.node.destroy_node)
        self._executor, self._done = SingleThreadedExecutor(), False
        self._executor.add_node(self.node)
        thread = threading.Thread(target=self._spin, daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(setattr, self, "_done", True)
        self.client = self.enter_context(Client(self.namespace))
        self._diagnostics = self.listen(DiagnosticArray, "/diagnostics")

    def start(self, executable, **parameters):
        process = Process(executable, self.namespace, **parameters)
        self.callback(lambda: print(process.log))
        self.callback(process.child.wait)
        self.callback(process.child.kill)
        return process

    def wait_for_models(self):
        until(
            lambda: (
                self.client.ask("Ready?", timeout=2).status
                not in (Answer.NOT_READY, Answer.TIMED_OUT)
            ),
            600,
        )

    def listen(self, kind, topic, qos=100):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def camera(self, picture, topic="image", qos=5, period=0.1):
        return Camera(self.node, picture, topic, qos, period)

    def call(self, kind, name, **fields):
        service = self.node.create_client(kind, name)
        assert service.wait_for_service(30)
        future = service.call_async(kind.Request(**fields))
        until(future.done)
        return future.result()

    def transition(self, node, label):
        transition = ChangeState.Request().transition
        transition.label = label
        assert self.call(
            ChangeState, f"latentstream_{node}/change_state", transition=transition
        ).success

    def health(self, part):
        """The newest diagnostic of that part: its message, and its values."""
        for status in (status for array_ in self._diagnostics[::-1] for status in array_.status):
            if status.name.startswith(self.namespace[1:] + "/") and status.hardware_id.endswith(
                part
            ):
                return {"": status.message, **{pair.key: pair.value for pair in status.values}}
        return {"": ""}

    def _spin(self):
        while not self._done:
            self._executor.spin_once(timeout_sec=0.05)


class Camera:
    """Publishes `picture` until it is stopped, with stamps that are `skew` seconds off."""

    def __init__(self, node, picture, topic, qos, period):
        self.picture, self.skew, self._node = picture, 0, node
        self._publisher = node.create_publisher(Image, topic, qos)
        self._timer = node.create_timer(period, self._publish)

    def stop(self):
        self._timer.cancel()
        time.sleep(0.1)
        self._node.destroy_publisher(self._publisher)

    def _publish(self):
        picture = self.picture
        message = Image(
            width=picture.width, height=picture.height, encoding="rgb8", step=3 * picture.width
        )
        message.data = array.array("B", picture.tobytes())
        message.header.stamp = self._node.get_clock().now().to_msg()
        message.header.stamp.sec += self.skew
        self._publisher.publish(message)
