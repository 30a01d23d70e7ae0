"""Build the recall test set: two videos and their questions (see docs/recall-set.md)."""

import argparse
import json
from pathlib import Path

import av
import numpy as np
from questions import load_questions
from render import HEIGHT, WIDTH, Renderer
from scenes import Visit, load_visits
from sources import Sources

DATA = Path(__file__).parent / "data"
SEEDS = {"tuning": 1, "held_out": 2}


def write_video(path: Path, visits: list[Visit], renderer: Renderer, seed: int) -> None:
    with av.open(str(path), "w") as video:
        # One thread keeps the output independent of the number of cores.
        options = {"crf": "17", "preset": "veryfast", "threads": "1", "bf": "0"}
        stream = video.add_stream("libx264", rate=1, options=options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for visit in visits:
            for pixels in renderer.frames(visit, np.random.default_rng([seed, visit.span[0]])):
                video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        video.mux(stream.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path, help="receives the set and a package cache")
    out_dir: Path = parser.parse_args().out_dir
    out_dir.mkdir(parents=True, exist_ok=True)
    renderer = Renderer(Sources(out_dir / "cache"), DATA / "places.yaml")
    for half, seed in SEEDS.items():
        visits = load_visits(DATA / f"{half}.scenes")
        questions = load_questions(DATA / f"{half}.questions", visits)
        write_video(out_dir / f"{half}.mp4", visits, renderer, seed)
        lines = [json.dumps(question, ensure_ascii=False) + "\n" for question in questions]
        (out_dir / f"{half}.jsonl").write_text("".join(lines), encoding="utf-8")
        frames = visits[-1].span[1] + 1
        print(f"{half}: {frames} frames, {len(visits)} visits, {len(questions)} questions")


if __name__ == "__main__":
    main()
