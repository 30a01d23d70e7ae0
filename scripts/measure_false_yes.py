"""How often a thing that is not there is reported, as more of a memory is searched.

    measure_false_yes.py MEMORY THING...

None of the things may be in the memory. Each is asked about in windows of a minute, of ten minutes
and of the whole memory, spread evenly over it.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import Request
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.startup import load_models
from latentstream_ros.replay.saved import reopen

WINDOWS = 4


def main(folder: Path, things: list[str]) -> None:
    config = Config()
    models = load_models(config, [POLICIES["default"]])
    memory, first = reopen(FrameStore(folder, read_only=True), config, models, Ingest(True))
    whole = int(memory.snapshot().history.times[-1]) - first
    for length in (60 * SECOND, 600 * SECOND, whole):
        replies: Counter[str] = Counter()
        for start in np.unique(
            np.linspace(0, max(whole - length, 0), WINDOWS).astype(int)
        ).tolist():
            for thing in things:
                since, until = first + start, first + start + length
                request = Request(
                    f"Have you seen {thing}?", ("yes", "no"), since=since, until=until
                )
                given = answer(request, memory, models, config)
                replies[given.text or given.status.name] += 1
                if given.text == "yes":
                    print(f"  {thing}, at {(given.evidence[0].time - first) // SECOND} s")
        print(f"{length / SECOND / 60:.0f} minutes: {dict(replies)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
