"""The memory and query nodes in one process, with one copy of the weights."""

from collections.abc import Callable, Sequence

from latentstream_ros.nodes.managed import ManagedNode, read_config, run


def _build() -> tuple[Sequence[ManagedNode], Callable[[], bool]]:
    # Imported once the signal handlers are in place, since torch takes seconds to load.
    from latentstream_ros.live.engine import Engine
    from latentstream_ros.models.hardware import Hardware
    from latentstream_ros.nodes.memory_node import MemoryNode
    from latentstream_ros.nodes.query_node import QueryNode

    memory, query = MemoryNode(), QueryNode()
    config = read_config([memory, query])
    Hardware.choose(config.models)
    engine = Engine(config, query.fail, query.watching.publish)
    memory.serve(engine, query.on_forgotten)
    query.serve(engine)
    return [memory, query], engine.stop


def main() -> None:
    run(_build)
