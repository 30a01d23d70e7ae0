"""Image messages and bags, with their bytes laid out by hand."""

import io
from fractions import Fraction

import numpy as np
from PIL import Image
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from latentstream_ros.clock import SECOND

STORE = get_typestore(Stores.LATEST)
START = 1_700_000_000


def header(seconds=0, frame="", store=STORE):
    stamp = store.types["builtin_interfaces/msg/Time"](*divmod(round(seconds * SECOND), SECOND))
    return store.types["std_msgs/msg/Header"](*([] if store is STORE else [0]), stamp, frame)


def raw(encoding, data, width=64, height=48, step=None, big=0, seconds=0, store=STORE):
    data = np.frombuffer(bytes(data), np.uint8)
    step = len(data) // max(height, 1) if step is None else step
    kind = store.types["sensor_msgs/msg/Image"]
    return kind(header(seconds, store=store), height, width, encoding, big, step, data)


def rgb(picture, seconds=0, store=STORE):
    return raw("rgb8", picture.tobytes(), *picture.size, seconds=seconds, store=store)


def compressed(data, label="jpeg", seconds=0):
    return STORE.types["sensor_msgs/msg/CompressedImage"](
        header(seconds), label, np.frombuffer(data, np.uint8)
    )


def encoded(kind="JPEG", size=(64, 48), mode="RGB", colour="red"):
    data = io.BytesIO()
    Image.new(mode, size, colour).save(data, kind)
    return data.getvalue()


def pose(x, seconds=0, frame="map", kind="PoseStamped", turn=(0, 0, 0, 1)):
    def make(name, *fields):
        return STORE.types[f"geometry_msgs/msg/{name}"](*fields)

    plain = make("Pose", make("Point", x, 0, 0), make("Quaternion", *turn))
    if kind == "PoseStamped":
        return make(kind, header(seconds, frame), plain)
    uncertain = make("PoseWithCovariance", plain, np.zeros(36))
    if kind == "PoseWithCovarianceStamped":
        return make(kind, header(seconds, frame), uncertain)
    twist = make(
        "TwistWithCovariance", make("Twist", *[make("Vector3", 0, 0, 0)] * 2), np.zeros(36)
    )
    return STORE.types["nav_msgs/msg/Odometry"](header(seconds, frame), "", uncertain, twist)


def transforms(links, seconds=0, store=STORE):
    """A `TFMessage`. Each link is a parent, a child, a translation and a quaternion."""

    def make(name, *fields):
        return store.types[f"geometry_msgs/msg/{name}"](*fields)

    stamped = [
        make(
            "TransformStamped",
            header(seconds, parent, store),
            child,
            make("Transform", make("Vector3", *shift), make("Quaternion", *turn)),
        )
        for parent, child, shift, turn in links
    ]
    return store.types["tf2_msgs/msg/TFMessage"](stamped)


def camera_info(size, focal, frame, seconds=0, centre=None, store=STORE):
    x, y = centre or ((size[0] - 1) / 2, (size[1] - 1) / 2)
    matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]], float)
    projection = np.column_stack([matrix, np.zeros(3)])
    whole = store.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
    matrices = np.zeros(5), matrix.ravel(), np.eye(3).ravel(), projection.ravel()
    return store.types["sensor_msgs/msg/CameraInfo"](
        header(seconds, frame, store), size[1], size[0], "plumb_bob", *matrices, 0, 0, whole
    )


def write_bag(path, rows, storage="MCAP", compression=None, store=STORE):
    """`rows` are (topic, seconds, message)."""
    if store is STORE:
        writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage])
        if compression:
            writer.set_compression(
                rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD
            )
    else:
        writer = rosbag1.Writer(path)
    connections = {}
    with writer:
        for topic, seconds, message in rows:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = (store.serialize_cdr if store is STORE else store.serialize_ros1)(message, kind)
            writer.write(connections[topic], round((START + seconds) * SECOND), data)
    return path


def video_packets(pictures, encoder="libx264"):
    """One packet for each picture, in the order of decoding. Only the first is a keyframe."""
    import av

    context = av.CodecContext.create(encoder, "w")
    context.width, context.height = pictures[0].size
    context.pix_fmt, context.time_base = "yuv420p", Fraction(1)
    context.options = {
        f"{encoder.removeprefix('lib')}-params": "scenecut=0",
        "tune": "zerolatency",
    }
    frames = [av.VideoFrame.from_ndarray(np.asarray(picture)) for picture in pictures]
    for number, frame in enumerate(frames):
        frame.pts = number
    return [bytes(packet) for frame in [*frames, None] for packet in context.encode(frame)]
