"""A made-up RGB-D walk with tf, past photographs that stand at known places in the map.

The robot drives one lap of a small circle, facing outwards, in a bare round room. The pictures are
ray-traced here with plain trigonometry, so they owe nothing to the geometry under test.
"""

import functools
import math
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from footage import jpeg, keyframe, photo
from images import START, STORE, camera_info, compressed, raw, transforms, write_bag
from images import header as make_header
from PIL import Image, ImageOps
from scipy.spatial.transform import Rotation
from waiting import until

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.camera.viewpoint import Intrinsics, Viewpoint

SIZE = (320, 240)
CENTRE = np.array([1.0, -2.0])
COLOUR_TOPIC = "camera/color/image_raw/compressed"
OPTICAL = (-0.5, 0.5, -0.5, 0.5)
"""The quaternion of an optical frame within its camera's body."""

_FOCAL, _DEPTH_FOCAL = 240.0, 180.0
_MOUNT = (0.2, 0.0, 1.0)
_BASELINE = 0.1
"""How far a depth camera that is not aligned sits to the left of the colour camera."""
_LAP_RADIUS, _BOARD_RADIUS, _ROOM_RADIUS = 0.8, 3.0, 5.0
_BOARD = (1.6, 1.2)
_ODOM = (2.0, -1.0, 0.5)
"""The x, y and yaw of `odom` in `map`."""
_WALL, _FLOOR = (200, 200, 195), (120, 110, 100)


@dataclass(frozen=True)
class Billboard:
    """A photograph that faces the centre of the room, from that many degrees round it."""

    photo: str
    degrees: float

    @property
    def position(self):
        """Of its middle, in the map."""
        return np.array([*(CENTRE + _BOARD_RADIUS * _towards(math.radians(self.degrees))), 1.0])


THINGS = {
    "a cat": Billboard("chelsea.png", 36),
    "a cup of coffee": Billboard("coffee.png", 126),
    "an astronaut": Billboard("astronaut.png", 216),
    "a motorcycle": Billboard("motorcycle_left.png", 306),
}
"""On the usual lap of 20 s, the robot faces them at 2, 7, 12 and 17 s."""


@dataclass(frozen=True)
class Walk:
    boards: tuple[Billboard, ...] = tuple(THINGS.values())
    lap: float = 20.0
    """In seconds."""
    aligned: bool = True
    """Whether the depth is the colour camera's, or that of a wider camera beside it."""
    localised: bool = True
    """Whether tf has `map`, or only `odom`."""

    def robot(self, second):
        """Its x, y and yaw in the map."""
        yaw = math.tau * second / self.lap
        return (*(CENTRE + _LAP_RADIUS * _towards(yaw)).tolist(), yaw)

    def render(self, second, focal=_FOCAL, left=0.0):
        """The picture, and its depth in metres."""
        yaw = self.robot(second)[2]
        origin = self._camera(second, left)
        rightwards, down = np.meshgrid(*((np.arange(n) + 0.5 - n / 2) / focal for n in SIZE))
        level = _towards(yaw) + rightwards[..., None] * _towards(yaw - math.pi / 2)
        # Each ray is one metre long along the optical axis, so its multiple is the depth.
        offset, lengths = origin[:2] - CENTRE, (level**2).sum(-1)
        along = level @ offset
        wall = (np.sqrt(along**2 + lengths * (_ROOM_RADIUS**2 - offset @ offset)) - along) / lengths
        depth = np.minimum(wall, origin[2] / np.maximum(down, 1e-9))
        pixels = np.where((depth < wall)[..., None], _FLOOR, _WALL).astype(np.uint8)
        for board in self.boards:
            angle, middle = math.radians(board.degrees), board.position - origin
            reach = (middle[:2] @ _towards(angle)) / np.maximum(level @ _towards(angle), 1e-9)
            across = (reach[..., None] * level - middle[:2]) @ _towards(angle - math.pi / 2)
            u, v = 0.5 + across / _BOARD[0], 0.5 + (reach * down + middle[2]) / _BOARD[1]
            hit = (reach < depth) & (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
            rows, columns = (v[hit] * SIZE[1]).astype(int), (u[hit] * SIZE[0]).astype(int)
            pixels[hit], depth[hit] = _texture(board.photo)[rows, columns], reach[hit]
        return Image.fromarray(pixels), depth.astype(np.float32)

    def keyframes(self, seconds=None, camera="/image", map_id="", with_depth=True):
        """One a second for a lap, or one at each of `seconds`, with their true geometry."""
        for second in range(round(self.lap)) if seconds is None else seconds:
            (picture, depth), (x, y, yaw) = self.render(second), self.robot(second)
            optical = Rotation.from_quat(_turn(yaw)) * Rotation.from_quat(OPTICAL)
            viewpoint = Viewpoint(
                tuple(self._camera(second).tolist()),
                tuple(optical.as_quat().tolist()),
                Intrinsics(_FOCAL / SIZE[0], _FOCAL / SIZE[1], 0.5, 0.5),
                depth[4::8, 4::8] if with_depth else None,
            )
            pose = Pose("map", map_id, (x, y, 0.0), _turn(yaw))
            yield replace(keyframe(picture, second, camera, pose=pose), viewpoint=viewpoint)

    def messages(self, seconds=None, start=START, speed=1.0):
        """Rows of a relative topic, a time and a message, stamped from `start`.

        There is a picture each second of the walk, and its depth and its tf come just after it.
        With `speed`, the robot walks that many times faster.
        """
        body = [("base_link", "camera_link", _MOUNT, _turn(0))]
        eyes = [
            ("camera_link", f"camera_{name}_optical_frame", (0, left, 0), OPTICAL)
            for name, left in (("color", 0), ("depth", _BASELINE))
        ]
        yield "tf_static", 0, transforms(body + eyes, start)
        for tenth in range(round(10 * (self.lap if seconds is None else seconds))):
            second, passed = tenth / 10, tenth / 10 / speed
            if tenth % 10 == 0:
                for topic, message in self._pictures(second, start + passed):
                    yield topic, passed, message
            yield "tf", passed, transforms(self._links(second), start + passed)

    def write_bag(self, path, seconds=None, namespace=""):
        rows = [(f"{namespace}/{topic}", *rest) for topic, *rest in self.messages(seconds)]
        return write_bag(path, rows)

    def publish(self, node, seconds=None, speed=5.0):
        """Plays the walk in the node's namespace, and returns the stamp of its start in seconds.

        It begins once a camera node with `COLOUR_TOPIC` has subscribed to everything. That node
        keeps every picture if its `sample_rate` is at least `speed`.
        """
        from rclpy.qos import DurabilityPolicy, QoSProfile

        from latentstream_ros.nodes.subscription import message_class

        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        kinds = {topic: message.__msgtype__ for topic, _, message in self.messages(0.1)}
        publishers = {
            topic: node.create_publisher(
                message_class(kind), topic, latched if topic == "tf_static" else 100
            )
            for topic, kind in kinds.items()
        }
        until(lambda: all(each.get_subscription_count() for each in publishers.values()))
        start = time.time() + 0.2
        for topic, passed, message in self.messages(seconds, start, speed):
            time.sleep(max(0, start + passed - time.time()))
            publishers[topic].publish(bytes(STORE.serialize_cdr(message, kinds[topic])))
        return start

    def _camera(self, second, left=0.0):
        x, y, yaw = self.robot(second)
        level = (x, y) + _MOUNT[0] * _towards(yaw) + left * _towards(yaw + math.pi / 2)
        return np.array([*level, _MOUNT[2]])

    def _links(self, second):
        (x, y, yaw), (odom_x, odom_y, odom_yaw) = self.robot(second), _ODOM
        offset = np.array([x - odom_x, y - odom_y])
        inside = (offset @ _towards(odom_yaw), offset @ _towards(odom_yaw + math.pi / 2), 0)
        correction = [("map", "odom", (odom_x, odom_y, 0), _turn(odom_yaw))]
        driven = [("odom", "base_link", inside, _turn(yaw - odom_yaw))]
        return correction + driven if self.localised else driven

    def _pictures(self, second, stamp):
        picture, depth = self.render(second)
        frame, folder, focal = "camera_color_optical_frame", "aligned_depth_to_color", _FOCAL
        yield "camera/color/camera_info", camera_info(SIZE, _FOCAL, frame, stamp)
        yield COLOUR_TOPIC, replace(compressed(jpeg(picture)), header=make_header(stamp, frame))
        if not self.aligned:
            frame, folder, focal = "camera_depth_optical_frame", "depth", _DEPTH_FOCAL
            depth = self.render(second, focal, _BASELINE)[1]
        image = raw("16UC1", (depth * 1000).round().astype("<u2").tobytes(), *SIZE)
        yield f"camera/{folder}/camera_info", camera_info(SIZE, focal, frame, stamp)
        yield f"camera/{folder}/image_raw", replace(image, header=make_header(stamp, frame))


def _towards(yaw):
    return np.array([math.cos(yaw), math.sin(yaw)])


def _turn(yaw):
    return (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


@functools.cache
def _texture(name):
    padded = photo(name)
    return np.asarray(ImageOps.fit(padded.crop(padded.getbbox()), SIZE))


if __name__ == "__main__":  # The demo's bag.
    Walk().write_bag(Path(sys.argv[1]))
