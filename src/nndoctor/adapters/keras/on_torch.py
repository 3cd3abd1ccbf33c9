"""The `Backend` for torch."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import keras
import torch

from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables
from nndoctor.adapters.torch_operations import torch_operations
from nndoctor.recording.operations import Operation
from nndoctor.recording.sites import user_places

traces = False
own_random_stream = torch.random.fork_rng


def take_batch(function: Any, args: tuple[Any, ...], steps: int) -> tuple[tuple[Any, ...], Any]:
    (batches,) = args
    return args, batches[0] if isinstance(batches, list) and batches else None


def weights(model: Any, state: Any) -> list[Tensor]:
    return [variable.value.detach() for variable in variables(model)]


def optimizer_state(model: Any, state: Any) -> list[Tensor]:
    return [variable.value for variable in model.optimizer.variables]


def is_ready(tensor: Tensor) -> bool:
    return bool(getattr(tensor, "is_cpu", True))


def wait(state: Any) -> None:
    """On a CPU nothing is queued."""


def copy(tensor: Tensor) -> Tensor:
    return tensor.clone()


@contextlib.contextmanager
def _apart(model: Any) -> Iterator[None]:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        raise UnsafeError("an extra pass on one rank could stall the others")
    # A wrapped torch module keeps its running statistics where a stateless scope does not reach.
    buffers = [(buffer, buffer.clone()) for buffer in model.buffers()]
    devices = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    try:
        with torch.random.fork_rng(devices=devices), torch.no_grad():
            yield
    finally:
        for buffer, values in buffers:
            buffer.data.copy_(values)


def compile(function: Callable[..., Any], model: Any) -> Callable[..., Any]:
    def run(*args: Any) -> Any:
        with _apart(model):
            return function(*args)

    return run


def _gradients(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor]) -> Sequence[Tensor | None]:
    with torch.enable_grad():
        at = [each.detach().requires_grad_() for each in at]
        result = function(at)
        return torch.autograd.grad(result, at, allow_unused=True) if result.requires_grad else [None] * len(at)


def gradients(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor]) -> list[Tensor]:
    pairs = zip(at, _gradients(function, at), strict=True)
    return [torch.zeros_like(each) if found is None else found for each, found in pairs]


def operations(
    function: Callable[..., Tensor], values: Sequence[Tensor], data: Any, model: Any, *, gradients: bool = False
) -> list[Operation]:
    tensors = [keras.ops.convert_to_tensor(each).detach() for each in values]
    tensors = [each.requires_grad_(gradients and each.is_floating_point()) for each in tensors]
    with _apart(model), torch.set_grad_enabled(gradients):
        return torch_operations(lambda: function(tensors, data), partial(user_places, 2), gradients=gradients)


def connected(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor], model: Any) -> list[bool]:
    with _apart(model):
        return [each is not None for each in _gradients(function, at)]
