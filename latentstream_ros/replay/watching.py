"""Watches over a recording."""

import dataclasses
from collections.abc import Callable, Sequence

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.watches import Event, Watch, Watches
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.recording import Recording


def replay_watches(
    recording: Recording,
    config: Config,
    models: Models,
    on_event: Callable[[Event], None],
    on_progress: Callable[[float], object] = lambda _: None,
    added: Sequence[Watch] = (),
) -> int:
    """Runs the configured watches, and those `added`, on every sampled frame.

    Returns how often the VLM was asked.
    """
    ingest = POLICIES[config.query.policy].ingest
    # Watches run without latents, so only a policy that shows HSM needs it.
    ingest = dataclasses.replace(ingest, tokens="all" if ingest.tokens == "all" else "none")
    player = Player(recording, config, models, ingest, on_progress)
    watches = Watches(player.memory, config, on_event)
    for watch in added:
        watches.add(watch, models.reader)
    period = min(1.0, 1 / config.camera.sample_rate)
    for step in range(int(recording.duration / SECOND / period) + 2):
        player.advance(step * period)
        watches.look(models, Hooks())
        if player.frames:
            watches.tick()
    watches.flush()
    return watches.calls
