"""Telling which constants of a recorded step are the batch, and which of those are inputs and targets."""

import inspect

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_unflatten

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.steps import Call, Constant, Result, Step
from nndoctor.adapters.torch.tensors import is_readable, main_input, to_array
from nndoctor.recording.replica import Batch


def _meets_weights(call: Call) -> bool:
    return call.is_model or any(isinstance(each, Tensor) for each in call.leaves) or _uses_transposed(call)


def _uses_transposed(call: Call) -> bool:
    """As in `x @ weights.T`."""
    sources = [each.call for each in call.leaves if isinstance(each, Result)]
    return any(
        not source.is_model and all(not isinstance(each, Result | Constant) for each in source.leaves)
        for source in sources
    )


def _counts_rows(tensor: Tensor) -> bool:
    """As in `scores[torch.arange(n), labels]`."""
    return tensor.ndim == 1 and not tensor.is_floating_point() and tensor.tolist() == list(range(len(tensor)))


def _name(call: Call, constant: Constant) -> str:
    args, kwargs = tree_unflatten(call.leaves, call.structure)
    names = inspect.signature(call.function.forward).parameters if isinstance(call.function, nn.Module) else ()
    named = dict(zip(names, args, strict=False)) | kwargs
    return str(
        next((name for name, value in named.items() if any(each is constant for each in tree_leaves(value))), "x")
    )


class Fields:
    def __init__(self, step: Step) -> None:
        constants = step.constants()
        usable = {at: (call, each) for at, (call, each) in enumerate(constants) if is_readable(each.tensor)}
        usable = {at: pair for at, pair in usable.items() if pair[1].tensor.ndim and pair[1].tensor.numel()}
        main = main_input([each.tensor for call, each in usable.values() if _meets_weights(call)])
        self.rows = 0 if main is None else len(main)

        def is_field(call: Call, tensor: Tensor) -> bool:
            if _meets_weights(call):
                return len(tensor) == self.rows
            # The targets of a sequence are often flattened, and the weights of the classes are no targets.
            flattened = len(tensor) % self.rows == 0 and not tensor.is_floating_point()
            return (len(tensor) == self.rows or flattened) and not _counts_rows(tensor)

        self._positions = [at for at, (call, each) in usable.items() if self.rows and is_field(call, each.tensor)]
        self._names = [each.name for each in step.calls]
        self._main = next((at for at in self._positions if constants[at][1].tensor is main), 0)
        self._positions.sort(key=lambda at: at != self._main)
        fields = [constants[at] for at in self._positions]
        self.constants = [each for _, each in fields]
        self.inputs = {at: _name(call, each) for at, (call, each) in enumerate(fields) if _meets_weights(call)}
        others = [at for at in range(len(fields)) if at not in self.inputs]
        # Targets that a mask has picked out are no field, and the mask is not the target.
        built_in = any(map(_is_loss, step.calls))
        self.target = next(
            (at for at in others if _is_loss(fields[at][0]) == built_in and fields[at][1].tensor.dtype != torch.bool),
            None,
        )
        self.comparison = None if self.target is None else fields[self.target][0]
        """The call in which the target meets the prediction."""
        self.compares_in_a_loss = self.comparison is not None and _is_loss(self.comparison)

    def read(self, step: Step) -> Batch | None:
        """From this step, or from another that made the same calls."""
        tensors = [each.tensor for _, each in step.constants()]
        if [each.name for each in step.calls] != self._names or len(tensors) <= max(self._positions):
            return None
        rows, fields = len(tensors[self._main]), [tensors[at] for at in self._positions]
        if not rows or not all(each.ndim and len(each) % rows == 0 and is_readable(each) for each in fields):
            return None
        return [to_array(each if len(each) == rows else each.reshape(rows, -1)) for each in fields]

    def given(self, batch: Batch) -> dict[Constant, Tensor]:
        def like(values: Tensor, recorded: Tensor) -> Tensor:
            scaled = values.is_floating_point() and not recorded.is_floating_point()
            return values.to(recorded.device, values.dtype if scaled else recorded.dtype).reshape(recorded.shape)

        return {
            each: like(torch.tensor(values), each.tensor) for each, values in zip(self.constants, batch, strict=True)
        }


def _is_loss(call: Call) -> bool:
    return isinstance(call.function, nn.modules.loss._Loss) or ops.plain_name(call.name) in ops.LOSSES
