"""Fixed shapes and CUDA graphs give what the plain passes give."""

import dataclasses
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny
import torch
from footage import TOUR, photo
from hypothesis import given, settings
from hypothesis import strategies as st

from latentstream_ros.bench import standins
from latentstream_ros.config import EvolutionConfig, MemoryConfig, ModelConfig
from latentstream_ros.memory.hsm import Hsm, Tier
from latentstream_ros.models.decoder import Cache
from latentstream_ros.models.graphs import Graphs
from latentstream_ros.models.hardware import release_heap
from latentstream_ros.models.loading import adapt
from latentstream_ros.query.evolution import evolve

PICTURES = [photo(name) for name in TOUR[:3]]
MODEL = tiny.smolvlm()
each_family = pytest.mark.parametrize("family", tiny.FAMILIES)
on_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def evolved_reply(model):
    """The latents, and the first tokens after them."""
    frames, hsm = [model.encode(picture) for picture in PICTURES], Hsm(MemoryConfig())
    for time, tokens in enumerate(frames):
        hsm.add("c", time, tokens)
    prompt = model.prompt([frames[0], frames[-1], "What?"])
    config = EvolutionConfig(estimator="gradient", stall=0, iterations=2, step=0.01)
    evolved = evolve(prompt, [Tier.LONG, Tier.SHORT], hsm.bank, model, config)
    assert evolved.gain > 0
    reply = itertools.islice(prompt.followed_by(evolved.latents).greedy(), 6)
    return evolved.latents, [token for token, _ in reply]


def plain(family, config=tiny.CONFIG):
    model = adapt(tiny.stock(family, config), graphs=False)
    model.decoder.fixed_shapes = False
    return model


def assert_same_reply(model, family):
    (latents, tokens), (plain_latents, plain_tokens) = map(evolved_reply, (model, plain(family)))
    assert tokens == plain_tokens
    assert torch.allclose(latents, plain_latents, atol=1e-3)


@pytest.mark.parametrize("family", ["smolvlm", "qwen3_vl"])
def test_each_pass_compiles_as_one_graph_and_decoding_needs_only_one(family):
    model, shapes = plain(family), []

    def keep_shape(graph, inputs):
        """The only integers among the inputs are the tokens' positions."""
        shapes.append(next(each.shape[-1] for each in inputs if each.dtype == torch.long))
        return graph

    torch.compiler.reset()
    model.decoder.fixed_shapes = True
    model.decoder.compile(fullgraph=True, dynamic=False, backend=keep_shape)
    assert_same_reply(model, family)
    assert shapes.count(1) == 1 < len(shapes)


@each_family
def test_no_pass_reads_anything_back_from_the_device(family):
    """A tensor on the meta device has no values, so any attempt to read one raises."""
    stock = tiny.stock(family)
    stock.model.to("meta")
    model = adapt(stock)
    model.decoder.fixed_shapes = True
    suffix = model.closing.clone().requires_grad_()
    hidden = model.prompt([PICTURES[0], "What?"]).probe(suffix)
    (gradient,) = torch.autograd.grad(hidden.sum(), suffix)
    assert gradient.is_meta and gradient.shape == suffix.shape


@settings(max_examples=15)
@given(st.lists(st.integers(1, 300), min_size=2, max_size=3), st.booleans())
def test_a_text_gives_the_same_states_however_it_is_cut_or_padded(lengths, padded):
    total, decoder, cache = sum(lengths), MODEL.decoder, Cache()
    text = torch.randn(total, 48, generator=torch.Generator().manual_seed(total)).to(MODEL.device)
    positions = torch.arange(total)[None]
    decoder.fixed_shapes = False
    whole, _ = decoder.run(cache, text, positions)
    decoder.fixed_shapes = padded
    pieces = zip(
        text.split(lengths), positions.split(lengths, 1), whole.split(lengths), strict=True
    )
    for piece, places, expected in pieces:
        hidden, rows = decoder.run(cache, piece, places)
        assert torch.allclose(hidden, expected, atol=1e-3)
        if cache.length:
            cache.append(rows)
        else:
            cache = cache.forked(rows)


def test_two_replies_to_one_turn_do_not_disturb_each_other():
    turn = MODEL.prompt([PICTURES[0], "What?"])
    turn.probe(MODEL.newline[None])
    turns = [turn.followed_by(MODEL.text(word).embeddings) for word in ("door", "person next")]
    apart = [list(itertools.islice(each.greedy(), 5)) for each in turns]
    in_turns = itertools.islice(zip(*(each.greedy() for each in turns), strict=False), 5)
    assert list(in_turns) == list(zip(*apart, strict=True))
    assert apart[0] != apart[1]


@on_cuda
@each_family
def test_graphs_give_the_latents_and_tokens_of_plain_passes(family):
    model = adapt(tiny.stock(family), graphs=True)
    assert model.decoder.graphs.enabled
    model.record_graphs()
    for _ in ("recorded", "replayed"):
        assert_same_reply(model, family)


@on_cuda
@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@each_family
def test_graphs_change_nothing_in_half_precision(family, dtype):
    config = dataclasses.replace(tiny.CONFIG, dtype=dtype)
    models = [adapt(tiny.stock(family, config), graphs=graphs) for graphs in (True, False)]
    (latents, tokens), (eager_latents, eager_tokens) = map(evolved_reply, models)
    assert tokens == eager_tokens
    assert torch.allclose(latents, eager_latents, atol=0.01)


@on_cuda
def test_a_gradient_is_right_after_another_pass_has_cut_in():
    def cubes(values):
        return (values.square() * values,)

    graphs = Graphs(torch.device("cuda"), enabled=True)
    first, second = (
        torch.full((9,), value, device="cuda", requires_grad=True) for value in (2.0, 5.0)
    )
    results = [graphs.run(cubes, each)[0].sum() for each in (first, second)]
    assert torch.autograd.grad(results[0], first)[0].tolist() == [12] * 9
    assert torch.autograd.grad(results[1], second)[0].tolist() == [75] * 9


@on_cuda
@pytest.mark.parametrize("failing_call", [1, 2], ids=["rehearsed", "recorded"])
def test_running_out_of_memory_fails_one_call_and_frees_what_it_held(failing_call):
    calls = itertools.count(1)

    def doubled(values):
        large = values.new_ones(2**28)
        if next(calls) == failing_call:
            values.new_empty(2**40)
        return (2 * values * large[0],)

    release_heap()
    graphs, before = Graphs(torch.device("cuda"), enabled=True), torch.cuda.memory_reserved()
    with pytest.raises(torch.OutOfMemoryError):
        graphs.run(doubled, torch.ones(3))
    release_heap()
    assert torch.cuda.memory_reserved() - before < 2**28
    assert graphs.run(doubled, torch.ones(3))[0].tolist() == [2, 2, 2]


@on_cuda
def test_the_encoder_and_the_model_record_side_by_side():
    encoders = []
    for graphs in (True, False):
        torch.manual_seed(0)
        encoders.append(standins.random_encoder(ModelConfig(cuda_graphs=graphs)))

    def embed(encoder, count):
        release_heap()
        picture = PICTURES[count % len(PICTURES)]
        texts = encoder.embed_texts([f"door {each}" for each in range(count)])
        return torch.vstack([texts, encoder.embed_with_regions(picture)[0]])

    model, counts = adapt(tiny.stock("qwen2_5_vl"), graphs=True), range(1, 17)
    with ThreadPoolExecutor(2) as threads:
        embedded = threads.map(embed, [encoders[0]] * len(counts), counts)
        model.record_graphs()
        assert_same_reply(model, "qwen2_5_vl")
    for count, vectors in zip(counts, embedded, strict=True):
        assert torch.allclose(vectors, embed(encoders[1], count), atol=2e-3)
