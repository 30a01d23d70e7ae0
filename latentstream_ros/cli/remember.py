"""`latentstream remember`"""

import contextlib
from argparse import Namespace

from latentstream_ros.cli.common import config_of, reading
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.replay.recording import open_recording


def run(arguments: Namespace) -> None:
    config = config_of(arguments)
    recording = open_recording(arguments.recording, arguments.topic)
    with contextlib.closing(FrameStore(arguments.memory.expanduser())) as store:
        # Only now, so that a mistake above is reported without waiting for torch.
        from latentstream_ros.query.policies import POLICIES
        from latentstream_ros.query.startup import load_models
        from latentstream_ros.replay.remembering import fingerprint, remember, require_saving

        require_saving(store)
        models = load_models(config, [POLICIES["semantic"]], with_vlm=False)
        name = fingerprint(arguments.recording)
        with reading(recording, "Remembering") as progress:
            added = remember(recording, name, store, config, models, progress)
    print(f"remembered {added} frames in {arguments.memory}")
