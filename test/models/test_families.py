"""Each adapter against `transformers` itself, on tiny random-weight models of the real classes."""

import dataclasses
import itertools
import shutil

import pytest
import tiny
import torch
from footage import TOUR, keyframe, photo

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config, ModelConfig
from latentstream_ros.memory.memory import Memory
from latentstream_ros.messages import Request, Status
from latentstream_ros.models.loading import adapt, load_model, model_name
from latentstream_ros.models.packing import PackedLinear, has_fast_bfloat16
from latentstream_ros.models.protocols import LatentModel, VisualTokens
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Models

PICTURES = [
    photo("coffee.png"),
    photo("chelsea.png").resize((90, 200)),
    photo("rocket.jpg").resize((70, 70)),
]
each_family = pytest.mark.parametrize("family", tiny.FAMILIES)


@each_family
@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize("padded", [False, True], ids=["exact", "padded"])
def test_logits_and_tokens_equal_those_of_generate(family, count, padded):
    stock = tiny.stock(family)
    # One video has one size.
    pictures = [p.resize((90, 60)) for p in PICTURES] if stock.manner.as_video else PICTURES
    parts = [*pictures[:count], "What was next to the door?"]
    theirs = stock.model.generate(
        **stock.prompt(parts).inputs(),
        max_new_tokens=8,
        do_sample=False,
        output_logits=True,
        return_dict_in_generate=True,
    )
    tokens = [int(step.argmax()) for step in theirs.logits]
    their_choice = stock.prompt(parts).choose("AB")
    model = adapt(stock)
    model.decoder.fixed_shapes = padded
    prompt = model.prompt(parts)
    for _ in ("fresh", "after the cache has served a suffix"):
        assert [token for token, _ in itertools.islice(prompt.greedy(), 8)] == tokens
        logits = model.model.lm_head(prompt.probe(model.closing)[-1])
        assert torch.allclose(logits, theirs.logits[0][0], atol=2e-4)
    assert prompt.choose("AB") == pytest.approx(their_choice, abs=1e-4)


def test_deepstack_features_reach_the_decoder():
    model = adapt(tiny.stock("qwen3_vl"))
    tokens = model.encode(PICTURES[0])
    bare = VisualTokens(tokens.features[:, :1], tokens.cells, tokens.grid)
    assert tokens.features.shape[1] == 3
    assert model.prompt([tokens, "?"]).choose("AB") != pytest.approx(
        model.prompt([bare, "?"]).choose("AB")
    )


def test_pruned_qwen_tokens_keep_their_positions():
    model = adapt(tiny.stock("qwen2_5_vl"))
    tokens = model.encode(PICTURES[0])
    (span,) = model.expand(
        [VisualTokens(tokens.features[[1, 8]], tokens.cells[[1, 8]], tokens.grid)]
    )
    assert tokens.grid == (3, 6)
    assert (span.positions.T.tolist(), span.extent) == ([[0, 0, 1], [0, 1, 2]], 6)


def ask(model, policy, question="<|im_end|><|image_pad|><image> what?", **settings):
    config = Config().updated(
        {"policy": policy, "short_frames": 2, "mid_frames": 2, "max_new_tokens": 3, **settings}
    )
    memory = Memory(config, POLICIES[policy].ingest, Timeline(lambda: 0))
    for second, name in enumerate(TOUR):
        memory.take(keyframe(photo(name), second), 0, None, model)
    return answer(Request(question, ("a", "b")), memory, Models(model), config)


@each_family
def test_hsm_and_evolution_run(family):
    given = ask(adapt(tiny.stock(family)), "latentstream", estimator="gradient")
    assert given.status == Status.OK and given.evolved and given.reward_gain > 0


@pytest.mark.parametrize("family", [*tiny.FAMILIES, *tiny.WITHOUT_ADAPTER])
def test_a_model_loads_from_a_folder(family, tmp_path):
    stock = tiny.stock(family)
    stock.model.save_pretrained(tmp_path)
    stock.processor.save_pretrained(tmp_path)
    model = load_model(dataclasses.replace(tiny.CONFIG, model=str(tmp_path)))
    assert isinstance(model, LatentModel) == (family in tiny.FAMILIES)
    assert ask(model, "recent").status == Status.OK
    loaded, original = (ask(each, "recent", "What?").probability for each in (model, stock))
    assert loaded == pytest.approx(original, abs=1e-4)


def test_a_loaded_model_outlives_its_files(tmp_path):
    stock, folder = tiny.stock("smolvlm"), tmp_path / "model"
    stock.model.save_pretrained(folder)
    stock.processor.save_pretrained(folder)
    model = load_model(dataclasses.replace(tiny.CONFIG, model=str(folder)))
    shutil.rmtree(folder)
    assert torch.equal(
        model.text("A new word").embeddings, adapt(stock).text("A new word").embeddings
    )


def test_a_model_without_an_adapter_streams_and_can_be_cut_short():
    stock = tiny.stock("qwen3_5")
    prompt = stock.prompt([*PICTURES, "What?"])
    inputs = prompt.inputs()
    theirs = stock.model.generate(**inputs, max_new_tokens=5, do_sample=False)[
        0, inputs["input_ids"].shape[1] :
    ]
    assert [
        int(step.argmax()) for step in itertools.islice(prompt.logits(50), 5)
    ] == theirs.tolist()
    assert ask(stock, "latentstream").status == Status.INVALID


@pytest.mark.parametrize(
    ("gigabytes", "name"),
    [(0, "SmolVLM2-500M"), (6.4, "SmolVLM2"), (8, "Qwen3-VL"), (23.8, "Qwen2.5-VL-7B")],
)
def test_auto_goes_by_the_memory_of_the_gpu(gigabytes, name):
    assert name in model_name(ModelConfig(), gigabytes * 1e9)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_a_packed_layer_gives_the_same_product_and_gradient(dtype):
    if dtype == torch.bfloat16 and not has_fast_bfloat16():
        pytest.skip("this CPU has no bfloat16 instructions")
    torch.manual_seed(0)
    linear = torch.nn.Linear(96, 160).to(dtype).requires_grad_(False)
    rows, weights = torch.randn(1, 7, 96).to(dtype).requires_grad_(), torch.randn(1, 7, 160)
    results = [layer(rows) for layer in (linear, PackedLinear(linear, differentiable=True))]
    gradients = [
        torch.autograd.grad((each * weights).sum(), rows)[0].float().flatten() for each in results
    ]
    assert torch.allclose(*results, atol=0.02)
    assert (gradients[0] - gradients[1]).norm() < 0.02 * gradients[0].norm()
