"""Keyframes in, acknowledgements out."""

from latentstream_ros import msg
from latentstream_ros.live.engine import Engine
from latentstream_ros.nodes.conversions import from_keyframe
from latentstream_ros.nodes.managed import ManagedNode
from latentstream_ros.nodes.names import PREFIX


class MemoryNode(ManagedNode):
    """While it is inactive it acknowledges nothing, so the camera node holds the frames."""

    def __init__(self) -> None:
        super().__init__("memory")

    def serve(self, engine: Engine) -> None:
        self._engine = engine
        self.adopt(engine.config, ("memory", "nodes"))
        self._acks = self.create_publisher(msg.KeyframeAck, PREFIX + "keyframe_acks", 100)
        self.create_subscription(msg.Keyframe, PREFIX + "keyframes", self._on_keyframe, 100)

    def configure(self) -> None:
        self._engine.open_memory(self.new_timeline())

    def cleanup(self) -> None:
        self._engine.close_memory()

    def _on_keyframe(self, message: msg.Keyframe) -> None:
        if self.active:
            keyframe = from_keyframe(message)
            self._engine.add(keyframe, message.age)
            self._acks.publish(msg.KeyframeAck(**keyframe.id._asdict()))
