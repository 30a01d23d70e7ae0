"""Publishing on /diagnostics."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from latentstream_ros.nodes.managed import ManagedNode


@dataclass(frozen=True)
class Health:
    """The state of one part. It is well unless it has an `error` or a `warning`."""

    part: str
    values: Mapping[str, object]
    warning: str = ""
    error: str = ""


def publish_diagnostics(node: ManagedNode, examine: Callable[[], Iterable[Health]]) -> None:
    """Once a second, for as long as the node lives."""
    publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)

    def publish() -> None:
        message = DiagnosticArray(status=[_status(node, health) for health in examine()])
        message.header.stamp = node.get_clock().now().to_msg()
        publisher.publish(message)

    node.every(1.0, publish)


def _status(node: ManagedNode, health: Health) -> DiagnosticStatus:
    level = DiagnosticStatus.WARN if health.warning else DiagnosticStatus.OK
    return DiagnosticStatus(
        level=DiagnosticStatus.ERROR if health.error else level,
        name=f"{node.get_fully_qualified_name()[1:]}: {health.part}",
        message=health.error or health.warning or "OK",
        hardware_id=health.part,
        values=[
            KeyValue(key=key, value=f"{value:.2f}" if isinstance(value, float) else str(value))
            for key, value in health.values.items()
            if value is not None
        ],
    )
