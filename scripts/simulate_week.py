"""A week of frames through a saved memory: python scripts/simulate_week.py FOLDER [DAYS]

Made-up embeddings stand in for SigLIP, and the pictures are 8 kB. Each day the robot patrols 400
places for 16 hours and is parked for 8. Fifty things are each in view for three seconds.
Every other one is small: it shows in one region, and not in the frame's own vector.
Times are CPU time, so that other programs do not affect them.
"""

import io
import itertools
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import normalize

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import FindOptions, Request
from latentstream_ros.models.regions import Regions, merge_patches
from latentstream_ros.query.answering import answer
from latentstream_ros.query.find import as_policy
from latentstream_ros.query.resources import Models

DAY = 86400
WIDTH = 768
rng = np.random.default_rng(0)


def direction() -> Any:
    vector = rng.standard_normal(WIDTH, np.float32)
    return vector / np.linalg.norm(vector)


def regions_of(whole: torch.Tensor, thing: Any) -> Regions:
    patches = whole + torch.from_numpy(rng.standard_normal((6, 6, WIDTH), np.float32)) / 100
    patches[0, 0] += torch.from_numpy(thing)
    return merge_patches(whole, normalize(patches, dim=-1))


class World:
    """The cosines are like SigLIP's: 0.98 within a view, 0.9 between visits, 0.6 between places."""

    def __init__(self, seconds: int) -> None:
        self.things = {int(at): direction() for at in rng.choice(seconds // 10 - 1, 50, False) * 10}
        self._common, self._places = direction(), [direction() for _ in range(400)]
        self.small = set(list(self.things)[::2])
        self._plain = regions_of(torch.from_numpy(direction()), direction())
        self._views = self._patrol()

    def embed_with_regions(self, _: object) -> tuple[torch.Tensor, Regions]:
        view, thing = next(self._views)
        whole = normalize(torch.from_numpy(view), dim=0)
        return whole, self._plain if thing is None else regions_of(whole, thing)

    def _patrol(self) -> Iterator[Any]:
        view = self._common
        for second in itertools.count():
            if second % 5 == 0 and second % DAY < 16 * 3600:
                view = (
                    0.77 * self._common
                    + 0.55 * self._places[second // 5 % 400]
                    + 0.28 * direction()
                )
            start = second - second % 10
            thing = self.things.get(start) if second % 10 < 3 else None
            shown = 0 if thing is None or start in self.small else 0.45 * thing
            yield view + 0.14 * direction() + shown, thing


class Asker:
    """Stands in for SigLIP during a search. Its close-ups confirm what the regions showed."""

    def __init__(self, thing: Any) -> None:
        self._query = torch.from_numpy(thing)
        self._close_up = self._query, regions_of(self._query, thing)

    def query_for(self, _: object) -> torch.Tensor:
        return self._query[None]

    def embed_with_regions(self, _: object) -> tuple[torch.Tensor, Regions]:
        return self._close_up


def resident_mb() -> float:
    """Without the pages of library files, which the system takes back as it likes."""
    return int(re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def main(folder: Path, days: int) -> None:
    speck = io.BytesIO()
    Image.new("RGB", (8, 8)).save(speck, "JPEG")
    jpeg, now = speck.getvalue().ljust(8000, b"\0"), 0
    world: Any = World(days * DAY)
    config, ingest = Config(), Ingest(embeddings=True)
    memory = Memory(config, ingest, Timeline(lambda: now), FrameStore(folder))
    baseline = resident_mb()
    print("| Day | Frames held | RAM, MB | Disk, MB | ms a frame | `find`, ms |")
    for day in range(days):
        began = time.process_time()
        for second in range(day * DAY, (day + 1) * DAY):
            now = second * SECOND
            memory.take(Keyframe(FrameId("camera", "", second), now, now, jpeg), 0, world, None)
        cost = (time.process_time() - began) / DAY
        found: Counter[str] = Counter()
        searches, history = [], memory.snapshot().history
        for start, thing in world.things.items():
            asker: Any = Asker(thing)
            models, policy = Models(None, asker), as_policy(FindOptions("best", 1))
            began = time.process_time()
            given = answer(Request("it"), memory, models, config, policy=policy)
            searches.append(time.process_time() - began)
            hit = any(start <= item.time // SECOND < start + 3 for item in given.evidence)
            found["small" if start in world.small else "large"] += hit
        disk = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        print(
            f"| {day + 1} | {len(history)} | {resident_mb() - baseline:.0f} | {disk:.0f} | "
            f"{1000 * cost:.2f} | {1000 * statistics.median(searches):.1f} |",
            flush=True,
        )
    print(f"Of 25 of each size, {found['large']} large and {found['small']} small are found.")
    memory.close()
    began = time.process_time()
    Memory(config, ingest, Timeline(lambda: now), FrameStore(folder))
    print(f"Reopened in {time.process_time() - began:.1f} s.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or Path(sys.argv[1]).exists():
        sys.exit(f"{__doc__}\nFOLDER must not exist yet.")
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 7)
