"""Image messages for pictures that came in none, so that they can be played and converted."""

import functools
import io

import numpy as np
from PIL import Image
from rosbags.typesys import Stores

from latentstream_ros.camera.decode import COMPRESSED_TYPE
from latentstream_ros.camera.sampler import Load
from latentstream_ros.clock import SECOND
from latentstream_ros.replay.record import typestore
from latentstream_ros.replay.shots import Shot


def decoded_shot(camera: str, time: int, load: Load) -> Shot:
    """A shot whose message is its picture as a JPEG."""
    return Shot(camera, time, load, functools.partial(_message, load))


def _message(load: Load) -> tuple[str, bytes]:
    pixels, time = load()
    jpeg = io.BytesIO()
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=95)
    store = typestore(Stores.LATEST)
    stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time, SECOND))
    header = store.types["std_msgs/msg/Header"](stamp, "camera")
    image = store.types[COMPRESSED_TYPE](header, "jpeg", np.frombuffer(jpeg.getvalue(), np.uint8))
    return COMPRESSED_TYPE, bytes(store.serialize_cdr(image, COMPRESSED_TYPE))
