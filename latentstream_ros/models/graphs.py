"""CUDA graphs: a function's kernels are recorded once for each shape, and launched as one.

A pass over a few tokens is hundreds of small kernels, and Python takes longer to launch them than
a GPU takes to run them.
"""

import contextlib
import gc
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor

Function = Callable[..., tuple[Tensor, ...]]

RECORDING = threading.RLock()
"""Held while a graph is recorded, when CUDA allows neither a second one nor freeing the cache."""
_MOST_GRAPHS = 160


@dataclass
class _Recorded:
    """The graphs of one function at one shape, and the fixed tensors that they read and write."""

    inputs: list[Any]
    outputs: list[Tensor]
    forward: torch.cuda.CUDAGraph
    backward: torch.cuda.CUDAGraph | None
    output_gradient: Tensor
    input_gradient: Tensor


class Graphs:
    """Runs functions on a device, as graphs where that is enabled. All share one pool of memory.

    Any thread may call it, but always on the same stream.
    """

    def __init__(self, device: torch.device, *, enabled: bool) -> None:
        self.enabled = enabled and device.type == "cuda"
        self._device = device
        self._lock = threading.Lock()
        self._last: tuple[object, _Recorded | None] = (None, None)
        """The call whose activations the pool holds."""
        if self.enabled:
            self._stream = torch.cuda.Stream(device)
            self._start_afresh()

    def run(self, function: Function, *arguments: Any) -> tuple[Tensor, ...]:
        """The arguments are tensors on any device, or hashable constants.

        The function must not wait for the device. Its first result can be differentiated with
        respect to its first argument.
        """
        if not self.enabled:
            return function(*(self._on_device(argument) for argument in arguments))
        if torch.is_grad_enabled() and arguments[0].requires_grad:
            return tuple(_Differentiable.apply(self, function, *arguments))
        return self.forward(function, arguments)

    def forward(
        self, function: Function, arguments: Sequence[Any], call: object = None
    ) -> tuple[Tensor, ...]:
        """`call` names a pass whose gradient may be asked for."""
        with self._lock:
            return tuple(each.clone() for each in self._replay(function, arguments, call).outputs)

    def backward(
        self, function: Function, arguments: Sequence[Any], call: object, gradient: Tensor
    ) -> Tensor:
        with self._lock:
            last_call, recorded = self._last
            if last_call is not call:
                # Another pass has since written over this one's activations.
                recorded = self._replay(function, arguments, call)
            assert recorded and recorded.backward
            recorded.output_gradient.copy_(gradient)
            recorded.backward.replay()
            self._last = (None, None)
            return recorded.input_gradient.clone()

    def _start_afresh(self) -> None:
        self._pool = torch.cuda.graph_pool_handle()
        self._recorded: LRUCache[Hashable, _Recorded] = LRUCache(_MOST_GRAPHS)
        self._buffers: dict[str, Tensor] = {}
        self._last = (None, None)

    def _on_device(self, argument: Any) -> Any:
        if isinstance(argument, Tensor):
            return argument.to(self._device, non_blocking=True)
        return argument

    def _replay(self, function: Function, arguments: Sequence[Any], call: object) -> _Recorded:
        shapes = [
            (each.shape, each.dtype) if isinstance(each, Tensor) else each for each in arguments
        ]
        key = (function, call is None, *shapes)
        if key not in self._recorded:
            try:
                self._recorded[key] = self._record(function, arguments, call is not None)
            except Exception:
                self._start_afresh()  # Most likely memory ran out, so give back what is held.
                raise
        recorded = self._recorded[key]
        _fill(recorded.inputs, arguments)
        recorded.forward.replay()
        self._last = (call, recorded)
        return recorded

    def _record(
        self, function: Function, arguments: Sequence[Any], differentiable: bool
    ) -> _Recorded:
        inputs = [
            self._fixed(f"input {at}", each) if isinstance(each, Tensor) else each
            for at, each in enumerate(arguments)
        ]
        _fill(inputs, arguments)
        with self._aside(), torch.set_grad_enabled(differentiable):
            first = inputs[0].detach().requires_grad_(differentiable)
            # A rehearsal lets the libraries choose their kernels, which they cannot while recorded.
            results = function(first, *inputs[1:])
            outputs = [self._fixed(f"output {at}", each) for at, each in enumerate(results)]
            output_gradient = self._fixed("output gradient", results[0])
            input_gradient = self._fixed("input gradient", first)
            if differentiable:
                torch.autograd.grad(results[0], first, output_gradient)
            with self._recording() as forward:
                results = function(first, *inputs[1:])
                _fill(outputs, results)
            backward = None
            if differentiable:
                with self._recording() as backward:
                    input_gradient.copy_(torch.autograd.grad(results[0], first, output_gradient)[0])
        return _Recorded(inputs, outputs, forward, backward, output_gradient, input_gradient)

    def _fixed(self, role: str, like: Tensor) -> Tensor:
        """A tensor at a fixed address. Only one graph runs at a time, so all share these."""
        if role not in self._buffers or len(self._buffers[role]) < like.nbytes:
            size = 1 << like.nbytes.bit_length()
            self._buffers[role] = torch.zeros(size, dtype=torch.uint8, device=self._device)
        return self._buffers[role][: like.nbytes].view(like.dtype).view(like.shape)

    @contextlib.contextmanager
    def _aside(self) -> Iterator[None]:
        """The default stream cannot be recorded."""
        caller = torch.cuda.current_stream(self._device)
        self._stream.wait_stream(caller)
        with RECORDING, torch.cuda.stream(self._stream):
            yield
        caller.wait_stream(self._stream)

    @contextlib.contextmanager
    def _recording(self) -> Iterator[torch.cuda.CUDAGraph]:
        """Unlike `torch.cuda.graph`, this lets other threads go on using the device."""
        graph = torch.cuda.CUDAGraph()
        with contextlib.ExitStack() as afterwards:
            if gc.isenabled():
                gc.disable()  # Collecting an old graph would spoil the recording.
                afterwards.callback(gc.enable)
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            afterwards.callback(graph.capture_end)
            yield graph


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, graphs: Graphs, function: Function, *arguments: Any) -> Any:
        context.graphs, context.replay = graphs, (function, arguments, object())
        results = graphs.forward(*context.replay)
        context.mark_non_differentiable(*results[1:])
        context.set_materialize_grads(False)
        return results

    @staticmethod
    def backward(context: Any, gradient: Tensor, *_: None) -> Any:
        others = [None] * (len(context.needs_input_grad) - 3)
        return None, None, context.graphs.backward(*context.replay, gradient), *others


def _fill(fixed: Sequence[Any], values: Sequence[Any]) -> None:
    for target, value in zip(fixed, values, strict=True):
        if isinstance(value, Tensor):
            target.copy_(value.detach(), non_blocking=True)
