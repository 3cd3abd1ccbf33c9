"""Running a model call again, before the update, to see where its NaN was born. Healthy steps only keep inputs."""

import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.origin import BackwardTracer, Origin, is_finite, is_only_masked, trace_forward
from nndoctor.adapters.torch.steps import Step
from nndoctor.adapters.torch.tensors import is_readable, tensors_in
from nndoctor.adapters.torch.trace import Trace
from nndoctor.recording.sites import Place, user_places
from nndoctor.recording.undisturbed import undisturbed

MOST_CALLS = 64
MOST_BYTES = 64 << 20


@dataclass(slots=True)
class ModelCall:
    module: weakref.ref[nn.Module]
    inputs: tuple[tuple[Any, ...], dict[str, Any]]
    random_state: Tensor
    autocast: torch.dtype | None
    size: int
    places: tuple[Place, ...]


def _without_graph(tensor: Tensor) -> Tensor:
    return tensor.detach().requires_grad_() if tensor.grad_fn else tensor


class RecentCalls:
    def __init__(self) -> None:
        self.calls: list[ModelCall] = []
        self._bytes = 0

    def keep(
        self,
        module: nn.Module,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        tensors: list[Tensor],
        places: tuple[Place, ...],
    ) -> None:
        if not all(tensor.is_cpu and is_readable(tensor) for tensor in tensors):
            return
        inputs = args, kwargs
        # A call that no backward pass follows must not keep a graph alive.
        if any(tensor.grad_fn for tensor in tensors):
            flat = not kwargs and len(tensors) == len(args) and all(isinstance(each, Tensor) for each in args)
            inputs = (tuple(map(_without_graph, args)), {}) if flat else tree_map_only(Tensor, _without_graph, inputs)
        autocast = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None
        size = sum(tensor.nbytes for tensor in tensors)
        call = ModelCall(weakref.ref(module), inputs, torch.get_rng_state(), autocast, size, places)
        self.calls.append(call)
        self._bytes += call.size
        while len(self.calls) > MOST_CALLS or (self._bytes > MOST_BYTES and len(self.calls) > 1):
            self._bytes -= self.calls.pop(0).size

    def clear(self) -> None:
        self.calls, self._bytes = [], 0


def replay(
    objective: int, step: int, call: ModelCall, tracing: Callable[[], AbstractContextManager[Trace]], *, backward: bool
) -> Origin | None:
    """The origin of a non-finite output, or with `backward` of a non-finite gradient. None if the call is sound."""
    module = call.module()
    if module is None:
        return None
    # Copies, because batch normalisation would move its statistics and the program's gradients must stay as they are.
    state: dict[str, Tensor] = {name: buffer.detach().clone() for name, buffer in module.named_buffers()}
    state |= {name: nn.Parameter(each.detach().clone(), each.requires_grad) for name, each in module.named_parameters()}
    for path, each in module.named_modules():
        loose = {name: value for name, value in vars(each).items() if isinstance(value, Tensor) and value.is_leaf}
        state |= {f"{path}.{name}".lstrip("."): _without_graph(value).clone() for name, value in loose.items()}
    args, kwargs = tree_map_only(Tensor, lambda each: _without_graph(each).clone(), call.inputs)
    autocast = torch.autocast("cpu", call.autocast, enabled=call.autocast is not None, cache_enabled=False)
    with undisturbed(module.modules()), torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.set_rng_state(call.random_state)
        with autocast, tracing() as trace:
            # The stack now ends in the program's call of `backward`, and should name its call of the model.
            trace.stand_ins = dict(zip(user_places(1), call.places, strict=False))
            result = torch.func.functional_call(module, state, args, kwargs)
        outputs = [each for each in tensors_in(result) if each.is_floating_point()]
        if backward:
            return _replay_backward(objective, step, trace, outputs)
        bad = [node for node in map(trace.tape.node, outputs) if not is_finite(node) and not is_only_masked(node)]
        return trace_forward(objective, step, bad[0]) if bad else None


def replay_step(
    objective: int, step: int, recorded: Step, tracing: Callable[[], AbstractContextManager[Trace]]
) -> Origin | None:
    """With its loss code, and on the program's own buffers: only an examination records a step."""
    with undisturbed(()), torch.random.fork_rng(devices=[]), torch.enable_grad():
        with tracing() as trace:
            (loss,) = recorded.run({}, as_recorded=True)
        if not is_finite(node := trace.tape.node(loss)):
            return trace_forward(objective, step, node)
        return _replay_backward(objective, step, trace, [loss])


def _replay_backward(objective: int, step: int, trace: Trace, outputs: list[Tensor]) -> Origin | None:
    outputs = [each for each in outputs if each.grad_fn]
    graph, tracer = LiveGraph(*outputs), BackwardTracer()
    if not graph.leaves:
        return None
    graph.after_each(tracer.receive)
    # An infinite derivative gives a non-finite gradient whatever arrives from above, so ones will do.
    torch.autograd.grad(outputs, graph.leaves, [torch.ones_like(each) for each in outputs], allow_unused=True)
    origin = tracer.origin(objective, step, graph, trace.tape)
    graph.release()
    return origin
