"""Checks a GPU with no network, weights or ROS: python scripts/gpu_check.py [FOLDER]

It runs the model tests, and the benchmark on random weights at real sizes. The figures, and a
profile of one question, are written to the folder. Without a GPU it rehearses on the CPU model.
"""

import json
import multiprocessing
import subprocess
import sys
from pathlib import Path

import torch

from latentstream_ros.bench import standins
from latentstream_ros.bench.measure import measure
from latentstream_ros.bench.workloads import Synthetic
from latentstream_ros.config import Config
from latentstream_ros.models.loading import adapt
from latentstream_ros.query.answering import answer
from latentstream_ros.query.resources import Hooks, Models

TESTS = [
    "test/models/test_families.py",
    "test/models/test_graphs.py",
    "test/query/test_evolution.py",
    "test/memory/test_host_waits.py",
    "test/memory/test_sizing.py",
]
GPU_MODELS = ["Qwen/Qwen3-VL-2B-Instruct", "Qwen/Qwen2.5-VL-7B-Instruct"]


def profile_of_a_question(workload: Synthetic) -> str:
    config = workload.config.updated({"max_new_tokens": 1})
    vlm = adapt(standins.random_model(config.models), graphs=True)
    models = Models(vlm, standins.random_encoder(config.models))
    moment = next(workload.moments(models, workload.policy.ingest))
    for _ in ("warming up", "kept"):
        with torch.profiler.profile() as profile:
            hooks = Hooks(keep_tokens=False)
            answer(moment.request, moment.memory, models, config, hooks, policy=workload.policy)
    by = "self_device_time_total" if torch.cuda.is_available() else "self_cpu_time_total"
    return str(profile.key_averages().table(sort_by=by, row_limit=30, max_name_column_width=90))


def benchmark(model: str, folder: Path) -> None:
    workload = Synthetic(9, Config().updated({"model": model, "cuda_graphs": True}))
    figures = measure(workload, random_weights=True, literal_frames=0, history_hours=0)
    name, text = model.rpartition("/")[2], json.dumps(figures, indent=2)
    print(text, flush=True)
    (folder / f"{name}.json").write_text(text)
    (folder / f"{name}-profile.txt").write_text(profile_of_a_question(workload))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    on_gpu = torch.cuda.is_available()
    print(torch.cuda.get_device_name() if on_gpu else "No GPU: this is a rehearsal.", flush=True)
    if subprocess.run([sys.executable, "-m", "pytest", "-q", *TESTS], check=False).returncode:
        sys.exit("the model tests failed")
    for model in GPU_MODELS if on_gpu else ["auto"]:
        # A process each, so that the peak memory is that model's own.
        with multiprocessing.get_context("spawn").Pool(1) as process:
            process.apply(benchmark, (model, folder))
    print(f"The figures and profiles are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "gpu-check"))
