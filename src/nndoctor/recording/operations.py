"""The operations of one replayed pass with all their values, as any framework can give them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nndoctor.evidence.records import NonFiniteOperation, Operand
from nndoctor.recording.arrays import Array, summarise
from nndoctor.recording.sites import Place, to_sites

MOST_ELEMENTS = 64 << 20
FRAGILE = frozenset(
    {"log", "log2", "log10", "log1p", "sqrt", "rsqrt", "div", "reciprocal", "pow", "exp"}
    | {"acos", "asin", "atanh", "logit", "std"}
)
"""Able to make a NaN or an infinity from ordinary numbers."""


@dataclass(eq=False)
class Operation:
    """A weight or an input has no name."""

    name: str
    places: tuple[Place, ...]
    inputs: list["Operation"]
    values: Array
    gradient: Array | None = None


def require_room(elements: int) -> None:
    if elements > MOST_ELEMENTS:
        raise MemoryError("the pass is too large to keep each operation's result")


class Journal:
    """Collects a framework's tensors as they are made."""

    def __init__(self, read: Callable[[Any], Array]) -> None:
        self.operations: list[Operation] = []
        self.tensors: list[Any] = []
        self._read = read
        self._latest: dict[int, Operation] = {}
        self._elements = 0

    def note(self, name: str, places: tuple[Place, ...], operands: Sequence[Any], results: Sequence[Any]) -> None:
        inputs = [self._latest.get(id(each)) or self._add("", (), [], each) for each in operands]
        for tensor in results:
            self._add(name, places, inputs, tensor)

    def _add(self, name: str, places: tuple[Place, ...], inputs: list[Operation], tensor: Any) -> Operation:
        self._elements += math.prod(tensor.shape)
        require_room(self._elements)
        self._latest[id(tensor)] = operation = Operation(name, places, inputs, self._read(tensor))
        self.operations.append(operation)
        self.tensors.append(tensor)
        return operation


def _is_bad(values: Array | None) -> bool:
    return values is not None and values.dtype.kind == "f" and not np.isfinite(values).all()


def find_origin(objective: int, step: int, operations: Sequence[Operation]) -> NonFiniteOperation | None:
    """Where the loss, which comes last, or else a gradient stopped being finite. None if no operation did it."""
    forward = _is_bad(operations[-1].values)
    culprit, wrong = _born_forward(operations[-1]) if forward else _born_backward(operations)
    if culprit is None or wrong is None or not culprit.name:
        return None
    at = np.unravel_index(np.isfinite(wrong).argmin(), wrong.shape)

    def describe(operand: Array) -> Operand:
        stats = summarise(operand)
        value = float(operand[at]) if operand.shape == wrong.shape else operand.item() if operand.size == 1 else None
        return Operand(stats.shape, stats.minimum, stats.maximum, value)

    operands = tuple(describe(each.values) for each in culprit.inputs[:4] if each.values.dtype.kind == "f")
    direction: Any = "forward" if forward else "backward"
    sites = to_sites(culprit.places)
    return NonFiniteOperation(objective, step, culprit.name, direction, float(wrong[at]), operands, sites)


def _born_forward(loss: Operation) -> tuple[Operation, Array]:
    path = [loss]
    while sources := [each for each in path[-1].inputs if _is_bad(each.values)]:
        path.append(max(sources, key=lambda each: bool(np.isnan(each.values).any())))
    culprit = path[-1]
    if not culprit.inputs and not np.isnan(culprit.values).any() and culprit.values.size == 1:
        # An infinite constant is a mask. Blame what turned it into NaN.
        culprit = next((each for each in reversed(path) if np.isnan(each.values).any()), culprit)
    return culprit, culprit.values


def _born_backward(operations: Sequence[Operation]) -> tuple[Operation | None, Array | None]:
    """The last value with a bad gradient got it from one of its users, whose own gradients are all finite."""
    spoiled = next((each for each in reversed(operations) if _is_bad(each.gradient) and each.inputs), None)
    users = [each for each in operations if spoiled in each.inputs]
    return max(users, key=lambda each: each.name in FRAGILE, default=None), spoiled.gradient if spoiled else None
