"""HSM on a device other than the host: a simulated one, and CUDA where there is one."""

import warnings

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from latentstream_ros.config import MemoryConfig
from latentstream_ros.memory.hsm import Hsm, Tier
from latentstream_ros.models.protocols import VisualTokens

aten = torch.ops.aten
HOST, SIMULATED = torch.device("cpu"), torch.device("meta")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")

MOST_WAITS = 5
"""For the scores, the matches, a merge's distances and its centres, and the tokens to evict."""


class OnDevice(torch.Tensor):
    """A tensor that has values, but says that it is not on the host."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, held):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.stride(), dtype=held.dtype, device=SIMULATED
        )
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return simulate(operation, args, kwargs or {})


def tensors_in(*arguments):
    return [leaf for leaf in tree_leaves(arguments) if isinstance(leaf, torch.Tensor)]


def simulate(operation, args, kwargs):
    """Runs an operation on the CPU, and refuses tensors from both sides where CUDA would."""
    given = tensors_in(args, kwargs)
    on_device = any(isinstance(tensor, OnDevice) for tensor in given)
    may_mix = operation is aten.index.Tensor and isinstance(args[0], OnDevice)
    if on_device and not may_mix and any(tensor.is_cpu and tensor.ndim for tensor in given):
        raise RuntimeError(f"{operation} was given tensors on two devices")
    if kwargs.get("device"):
        on_device, kwargs = kwargs["device"] == SIMULATED, kwargs | {"device": HOST}
    args, kwargs = tree_map_only(OnDevice, lambda tensor: tensor.held, (args, kwargs))
    result = operation(*args, **kwargs)
    return tree_map_only(torch.Tensor, OnDevice, result) if on_device else result


def makes_the_host_wait(operation, args, kwargs):
    if operation is aten._to_copy.default:
        to_host = (kwargs.get("device") or args[0].device) == HOST
        return not (to_host or kwargs.get("non_blocking")) if args[0].is_cpu else to_host
    if operation is aten.copy_.default:
        return args[0].is_cpu != args[1].is_cpu
    if all(tensor.is_cpu for tensor in tensors_in(args, kwargs)):
        return False
    if operation.overloadpacket in (aten.index, aten.index_put, aten.index_put_):
        return any(index.is_cpu or index.dtype == torch.bool for index in tensors_in(args[1]))
    return bool(
        {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*operation.tags}
    )


class Waits(TorchDispatchMode):
    """Counts the operations that wait for the device, and runs those of the simulated one."""

    count = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        self.count += makes_the_host_wait(operation, args, kwargs)
        if kwargs.get("device") == SIMULATED:
            return simulate(operation, args, kwargs)
        return operation(*args, **kwargs)


def waits_of(function, *args):
    with Waits() as waits:
        function(*args)
    return waits.count


@pytest.fixture(
    params=[SIMULATED, pytest.param("cuda", marks=needs_cuda)], ids=["simulated", "cuda"]
)
def device(request):
    return torch.device(request.param)


def move(values, device):
    return OnDevice(values) if device == SIMULATED else values.to(device)


def walk(count, device, dtype=torch.float32):
    """Frames in which some tokens stand still, some drift and some are new."""
    random = torch.Generator().manual_seed(0)
    features = torch.randn(64, 2, 32, generator=random)
    cells = torch.cartesian_prod(torch.arange(8), torch.arange(8))
    for _ in range(count):
        change = torch.rand(64, 1, 1, generator=random) ** 2
        fresh = torch.randn(64, 2, 32, generator=random)
        features = (1 - change).sqrt() * features + change.sqrt() * fresh
        yield VisualTokens(move(features.to(dtype), device), cells, (8, 8))


def filled(device, frames, dtype=torch.float32, **settings):
    """An HSM, and the waits of each `add`."""
    hsm = Hsm(MemoryConfig(**settings))
    tokens = walk(frames, device, dtype)
    return hsm, [waits_of(hsm.add, "c", time, each) for time, each in enumerate(tokens)]


@pytest.mark.parametrize(
    "wait",
    [
        lambda values: bool(values.any()),
        lambda values: values.nonzero(),
        lambda values: values[values > 0],
        lambda values: values[torch.tensor([1])],
        lambda values: values.cpu(),
        lambda values: torch.ones(3).to(values.device),
    ],
    ids=["scalar", "nonzero", "mask", "host-index", "download", "upload"],
)
def test_each_kind_of_wait_is_counted(device, wait):
    assert waits_of(wait, move(torch.ones(3), device)) == 1


def test_tensors_on_two_devices_are_refused(device):
    with pytest.raises(RuntimeError, match="device"):
        move(torch.ones(3), device) * torch.ones(3)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize(("budget", "mid_frames"), [(1200, 4), (2048, 64)])
def test_adding_a_frame_waits_a_few_times_however_many_blocks(device, dtype, budget, mid_frames):
    hsm, waits = filled(device, 130, dtype, token_budget=budget, mid_frames=mid_frames)
    assert len(hsm.bank) == budget and {tier for tier, _ in hsm.bank.blocks} == set(Tier)
    assert max(waits) == MOST_WAITS


def test_a_window_and_forgetting_never_wait(device):
    hsm, _ = filled(device, 90)
    whole = {block.time: len(block) for _, block in hsm.bank.blocks}
    assert waits_of(hsm.bank.within, "c", 20, 60) == 0
    assert any(len(block) < whole[block.time] for _, block in hsm.bank.within("c", 20, 60).blocks)
    assert waits_of(hsm.forget, 20, 60) == 0
    assert 0 < len(hsm.bank) < sum(whole.values())


def test_a_device_keeps_the_same_tokens_as_the_host_and_only_their_features(device):
    settings = {"short_frames": 2, "mid_frames": 3, "token_budget": 256}
    ours, hosts = (filled(each, 16, **settings)[0].bank for each in (device, HOST))
    for (tier, block), (hosts_tier, expected) in zip(ours.blocks, hosts.blocks, strict=True):
        assert (tier, block.time) == (hosts_tier, expected.time)
        assert block.tokens.features.device.type == device.type
        torch.testing.assert_close(block.counts, expected.counts)
        torch.testing.assert_close(block.spans, expected.spans)
        torch.testing.assert_close(block.tokens.cells, expected.tokens.cells)
        torch.testing.assert_close(block.tokens.features.cpu(), expected.tokens.features)


@needs_cuda
def test_cuda_itself_reports_no_more_waits():
    hsm, _ = filled(torch.device("cuda"), 130)
    *_, tokens = walk(131, torch.device("cuda"))
    torch.cuda.set_sync_debug_mode("warn")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            hsm.add("c", 130, tokens)
            hsm.bank.within("c", 20, 100)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert 0 < sum("synchronizing" in str(each.message) for each in caught) <= MOST_WAITS
