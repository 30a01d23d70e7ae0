"""`latentstream remember`"""

import contextlib
import time
from argparse import Namespace

from latentstream_ros.cli.common import config_of, reading
from latentstream_ros.clock import YEAR_2000
from latentstream_ros.errors import InputError
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.replay.recording import open_recording


def run(arguments: Namespace) -> None:
    config = config_of(arguments)
    recording = open_recording(arguments.recording, arguments.topic)
    with contextlib.closing(FrameStore(arguments.memory.expanduser())) as store:
        # Only now, so that a mistake above is reported without waiting for torch.
        from latentstream_ros.query.policies import POLICIES
        from latentstream_ros.query.startup import load_models
        from latentstream_ros.replay.player import Player

        policy = POLICIES["semantic"]
        models = load_models(config, [policy], with_vlm=False)
        # A recording without a date, as a video is, is taken to have just ended.
        dated = recording.start > YEAR_2000
        shift = 0 if dated else time.time_ns() - recording.duration - recording.start
        with reading(recording, "Remembering") as progress:
            player = Player(recording, config, models, policy.ingest, progress, store, shift)
            player.advance(None)
        if store.disk_fault:
            raise InputError(f"{arguments.memory} could not take every frame: {store.disk_fault}")
    print(f"remembered {player.frames} frames in {arguments.memory}")
