"""One training step as a list of calls that can be made again: the models as wholes, and the loss code between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import TreeSpec, tree_flatten, tree_unflatten

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.tensors import is_readable, tensors_in
from nndoctor.recording.sites import Place, user_places
from nndoctor.recording.stand_ins import stand_in
from nndoctor.recording.weak_table import WeakTable

MOST_CALLS = 5000
MOST_BYTES = 256 << 20


@dataclass(frozen=True, slots=True)
class Result:
    """One tensor among the results of an earlier call."""

    call: "Call"
    index: int


@dataclass(eq=False, slots=True)
class Constant:
    """A tensor that owes nothing to the weights."""

    tensor: Tensor


@dataclass(eq=False, slots=True)
class Call:
    function: Callable[..., Any]
    name: str
    leaves: list[Any]
    """Its flattened arguments: results, constants, parameters and plain values."""
    structure: TreeSpec
    places: tuple[Place, ...]
    with_gradients: bool
    autocast: tuple[str, torch.dtype] | None
    random_state: Tensor | None

    @property
    def is_model(self) -> bool:
        return isinstance(self.function, nn.Module) and next(self.function.parameters(), None) is not None

    @property
    def writes(self) -> bool:
        return self.name in ("__setitem__", "__iadd__") or (self.name.endswith("_") and not self.name.endswith("__"))


def _is_weight(value: object) -> bool:
    return isinstance(value, nn.Parameter) or (isinstance(value, Tensor) and value.requires_grad and value.is_leaf)


def _autocast() -> tuple[str, torch.dtype] | None:
    on = (each for each in ("cpu", "cuda") if torch.is_autocast_enabled(each))
    return next(((each, torch.get_autocast_dtype(each)) for each in on), None)


class StepTape:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._results: WeakTable[Result] = WeakTable()
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return len(self.calls) >= MOST_CALLS or self._bytes >= MOST_BYTES

    def note(
        self, function: Any, name: str, arguments: Any, result: object, random_state: Tensor | None = None
    ) -> None:
        """`arguments` are the positional and the keyword ones. A call that owes nothing to weights is left out."""
        made = tensors_in(arguments[0][0] if name == "__setitem__" else result)
        if not made:
            return
        operands = tensors_in(arguments)
        if not any(each.requires_grad for each in made) and not any(each in self._results for each in operands):
            return
        leaves, structure = tree_flatten(arguments)
        call = Call(function, name, [], structure, user_places(1), torch.is_grad_enabled(), _autocast(), random_state)
        call.leaves = list(map(self._leaf, leaves))
        if call.writes and isinstance(written := call.leaves[0], Constant):
            # We hear of `total += term` only afterwards.
            added = leaves[1] if ops.plain_name(name) == "add" else 0
            call.leaves[0] = Constant((written.tensor - added).detach())
        self.calls.append(call)
        for index, tensor in enumerate(made):
            if not _is_weight(tensor):
                self._results[tensor] = Result(call, index)

    def _leaf(self, value: object) -> object:
        if not isinstance(value, Tensor) or _is_weight(value):
            return value
        if result := self._results.get(value):
            return result
        self._bytes += value.nbytes if is_readable(value) else 0
        return Constant(value)

    def step(self, loss: Tensor) -> "Step | None":
        """None if part of the loss was computed where we did not see it."""
        result = self._results.get(loss)
        step = result and Step(self.calls, result)
        return step if step and all(each.tensor.grad_fn is None for _, each in step.constants()) else None


class Step:
    """The calls that lead to some results."""

    def __init__(self, calls: list[Call], *results: Result) -> None:
        needed = {each.call for each in results}
        for call in reversed(calls):
            if call in needed:
                needed.update(each.call for each in call.leaves if isinstance(each, Result))
        self.calls = [each for each in calls if each in needed]
        self.results = results

    def constants(self) -> list[tuple[Call, Constant]]:
        return [(call, each) for call in self.calls for each in call.leaves if isinstance(each, Constant)]

    def model_outputs(self) -> list[Result]:
        """Those that no later model takes up."""
        models = [each for each in self.calls if each.is_model]
        inner = Step(self.calls, *(each for call in models for each in call.leaves if isinstance(each, Result))).calls
        used = [*(each for call in self.calls for each in call.leaves if isinstance(each, Result)), *self.results]
        return list(dict.fromkeys(each for each in used if each.call in set(models).difference(inner)))

    def run(
        self, given: Mapping[Constant, Tensor], *, as_recorded: bool = False, autocast: bool = True
    ) -> list[Tensor]:
        """With `given` in place of some constants. `as_recorded` draws the same random numbers again."""
        results: dict[Call, list[Tensor]] = {}

        def value(leaf: Any) -> Any:
            if isinstance(leaf, Constant):
                with torch._C.DisableTorchFunction():
                    return given[leaf] if leaf in given else leaf.tensor.clone()
            return results[leaf.call][leaf.index] if isinstance(leaf, Result) else leaf

        for call in self.calls:
            args, kwargs = tree_unflatten(map(value, call.leaves), call.structure)
            if as_recorded and call.random_state is not None:
                torch.set_rng_state(call.random_state)
            function = stand_in(*call.places[0]) if call.places else stand_in(__file__, 1)
            with torch.set_grad_enabled(call.with_gradients and torch.is_grad_enabled()):
                if call.autocast and autocast:
                    function = torch.autocast(*call.autocast)(function)
                result = function(call.function, args, kwargs)
            results[call] = tensors_in(args[0] if call.name == "__setitem__" else result)
        return list(map(value, self.results))
