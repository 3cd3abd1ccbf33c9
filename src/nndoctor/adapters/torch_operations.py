"""The operations of a pass in torch, for PyTorch programs and for Keras on its torch backend."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Journal, Operation
from nndoctor.recording.sites import Place


def _read(tensor: Tensor) -> Array:
    return tensor.detach().to_dense().to("cpu", torch.float32 if tensor.is_floating_point() else None).numpy().copy()


def _tensors(value: object) -> list[Tensor]:
    return [each for each in tree_leaves(value) if isinstance(each, Tensor)]


def torch_operations(
    function: Callable[[], Tensor], places: Callable[[], tuple[Place, ...]], *, gradients: bool = False
) -> list[Operation]:
    journal = Journal(_read)

    class Noting(TorchFunctionMode):
        def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = func(*args, **(kwargs or {}))
            name = getattr(getattr(func, "__self__", None) if func.__name__ == "__get__" else func, "__name__", "")
            operands = _tensors((args, kwargs))
            made = _tensors(args[0] if name == "__setitem__" else result)
            # A cast that has nothing to do gives its operand back.
            if made and (name.endswith("_") or all(made[0] is not each for each in operands)):
                journal.note(name.strip("_"), places(), operands, made)
            return result

    with Noting():
        result = function()
    journal.note("", (), [result], [result])
    attached = [at for at, each in enumerate(journal.tensors) if each.requires_grad and gradients]
    if attached and result.requires_grad:
        found = torch.autograd.grad(result, [journal.tensors[at] for at in attached], allow_unused=True)
        for at, gradient in zip(attached, found, strict=True):
            journal.operations[at].gradient = None if gradient is None else _read(gradient)
    return journal.operations
