"""The benchmark: the same model, precision, resolution and questions for us and the baselines."""

import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from statistics import median
from typing import Any

import torch

from latentstream_ros.bench import literal, standins
from latentstream_ros.bench.workloads import Moment, Workload, lengthen
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Memory
from latentstream_ros.messages import Request
from latentstream_ros.models.backbone import Backbone
from latentstream_ros.models.hardware import Hardware, release_heap
from latentstream_ros.models.loading import FAMILIES, adapt, load_stock
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.startup import load_models

_ANSWER_TOKENS = 24
_LONG_ANSWER = Request("Describe in detail what you see.")
_HISTORY_QUESTIONS = 29

Figures = dict[str, Any]


def measure(
    workload: Workload,
    *,
    random_weights: bool,
    literal_frames: int,
    history_hours: float,
    on_step: Callable[[str], object] = lambda _: None,
) -> Figures:
    """We go first, so that the peak memory is ours alone. Times are in milliseconds."""
    config = workload.config
    ours = _ours(workload, random_weights, history_hours, on_step)
    release_heap()
    on_step("stock")
    stock = (standins.random_model if random_weights else load_stock)(config.models)
    recent = POLICIES["recent"]
    theirs, moments = _time(workload, Models(stock), recent, on_step)
    stock.model.generation_config.eos_token_id = None
    theirs["token_ms"] = _token_time(moments[-1].memory, Models(stock), config, recent)

    on_step("literal")
    memory, untuned = moments[-1].memory, FAMILIES[stock.model.config.model_type](stock)
    ids = memory.snapshot().history.ids[-max(literal_frames, 1) :].tolist()
    pictures = [memory.store.get(frame_id).picture() for frame_id in ids]
    theirs["ingest_ms_per_frame"] = _encode_time(untuned, pictures[-1])
    figures = {
        "model": stock.name,
        "hardware": str(Hardware.choose(config.models)),
        "ours": ours,
        "stock": theirs,
    }
    if literal_frames:
        seconds = literal.first_token_time(untuned, pictures, moments[-1].request.question, config)
        figures["literal"] = {"first_token_ms": 1000 * seconds, "frames": len(pictures)}
    return figures


def _ours(
    workload: Workload, random_weights: bool, hours: float, on_step: Callable[[str], object]
) -> Figures:
    config, policy = workload.config, workload.policy
    if random_weights:
        encoder = standins.random_encoder(config.models)
        release_heap()
        models = Models(
            adapt(standins.random_model(config.models), graphs=config.models.cuda_graphs), encoder
        )
    else:
        models = load_models(config, [policy])
    if not isinstance(models.vlm, Backbone):
        raise InputError("the benchmark needs a model with an adapter, which this model lacks")
    models.vlm.record_graphs()
    release_heap()
    figures, moments = _time(workload, models, policy, on_step)
    figures["ingest_ms_per_frame"] = 1000 * workload.ingested.seconds / workload.ingested.frames
    memory = moments[-1].memory
    models.vlm.stop_ids = set()
    figures["token_ms"] = _token_time(memory, models, config, policy)
    on_gpu = models.vlm.device.type == "cuda"
    peak = torch.cuda.max_memory_reserved(models.vlm.device) if on_gpu else _peak_resident_bytes()
    figures["peak_memory_gb"] = peak / 1e9
    if hours:
        on_step("history")
        memories = [lengthen(memory, each, models, config) for each in (0, hours)]
        sample = moments[:: max(1, len(moments) // _HISTORY_QUESTIONS)]
        times = [
            [_first_token(m.request, each, models, config, policy) for each in memories]
            for m in sample
        ]
        minute, long = (median(column) for column in zip(*times, strict=True))
        held = len(memories[1].snapshot().history)
        figures["history"] = {"hours": hours, "frames": held, "minute_ms": minute, "long_ms": long}
    return figures


def _time(
    workload: Workload, models: Models, policy: Policy, on_step: Callable[[str], object]
) -> tuple[Figures, list[Moment]]:
    moments: list[Moment] = []
    by_kind = defaultdict(list)
    for moment in workload.moments(models, policy.ingest):
        on_step(f"question {len(moments) + 1}")
        if not moments:
            _first_token(Request("What is here?"), moment.memory, models, workload.config, policy)
        by_kind[moment.kind].append(
            _first_token(moment.request, moment.memory, models, workload.config, policy)
        )
        moments.append(moment)
    every: Iterable[float] = (each for times in by_kind.values() for each in times)
    return {
        "first_token_ms": median(every),
        "by_kind": {kind: median(times) for kind, times in by_kind.items()},
        "first_question_ms": by_kind[moments[0].kind][0],
    }, moments


def _first_token(
    request: Request, memory: Memory, models: Models, config: Config, policy: Policy
) -> float:
    config = config.updated({"max_new_tokens": 1})
    policy = replace(policy, careful=False)  # One token says nothing, and would be tried again.
    return (
        1000
        * answer(
            request, memory, models, config, Hooks(keep_tokens=False), policy=policy
        ).first_token_time
    )


def _token_time(memory: Memory, models: Models, config: Config, policy: Policy) -> float:
    config = config.updated({"max_new_tokens": _ANSWER_TOKENS})
    policy = replace(
        policy, careful=False
    )  # Forced on past its end, a reply goes round in circles.
    given = answer(_LONG_ANSWER, memory, models, config, Hooks(keep_tokens=False), policy=policy)
    return 1000 * (given.total_time - given.first_token_time) / (given.tokens - 1)


def _encode_time(model: Backbone, picture: Any) -> float:
    times = []
    for _ in range(5):
        began = time.perf_counter()
        model.encode(picture).features[0, 0, 0].item()  # Waits for a GPU.
        times.append(time.perf_counter() - began)
    return 1000 * median(times)


def _peak_resident_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
