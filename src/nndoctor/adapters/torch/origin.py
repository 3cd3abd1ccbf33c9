"""Following a NaN or an infinity on a checked tape back to where it was born.

It starts from what reached the loss or a gradient. The first non-finite value of a pass is often a harmless mask.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.tape import Node, Tape
from nndoctor.adapters.torch.tensors import is_readable, read_data, to_array
from nndoctor.evidence.records import NonFiniteData, NonFiniteOperation, NonFiniteUntraced, Operand
from nndoctor.recording.arrays import Array
from nndoctor.recording.bad_data import first_bad_value, in_whole_data

Origin = NonFiniteData | NonFiniteOperation | NonFiniteUntraced
_ANY_SIZE = 1 << 26


def is_finite(node: Node) -> bool:
    return math.isfinite(node.bounds[0]) and math.isfinite(node.bounds[1])


def _has_nan(node: Node) -> bool:
    return math.isnan(node.bounds[0])


def _birth(node: Node) -> list[Node]:
    """The path from a non-finite node back to the one that made the value."""
    path = [node]
    while sources := [each for each in path[-1].inputs if not is_finite(each)]:
        path.append(next((each for each in sources if _has_nan(each)), sources[0]))
    return path


def _is_mask(node: Node) -> bool:
    """An infinity that the program wrote on purpose."""
    constant = not node.modelled and node.bounds[0] == -math.inf and node.bounds[1] in (0, -math.inf)
    return not _has_nan(node) and (constant or any(map(math.isinf, node.numbers)))


def is_only_masked(node: Node) -> bool:
    return node.size > 1 and not _has_nan(node) and _is_mask(_birth(node)[-1])


def trace_forward(objective: int, step: int, result: Node) -> Origin:
    path = _birth(result)
    node = path[-1]
    if _is_mask(node) and len(path) > 1:
        # The mask is innocent. Blame what turned it into NaN, or else what let it reach the loss.
        node = next((each for each in reversed(path) if _has_nan(each)), path[0])
    elif not node.inputs:
        return _from_outside(objective, step, path)
    values = node.array(_ANY_SIZE)
    bad = None if values is None else np.isnan(values) if _has_nan(node) else np.isinf(values)
    value = next(bound for bound in node.bounds if not math.isfinite(bound))
    return _operation(objective, step, node, "forward", value, bad)


def _from_outside(objective: int, step: int, path: list[Node]) -> Origin:
    if path[-1].modelled:
        return NonFiniteUntraced(objective, step, "the weights were already non-finite when this step began")
    used = next(
        (each for each in reversed(path) if each.weighted or each.operation in ops.LOSSES or each.learned), path[0]
    )
    field = "the inputs" if used.weighted or used.operation in ops.NORMALISATIONS else "the targets"
    values = next((each for node in reversed(path) if (each := node.array(_ANY_SIZE)) is not None), None)
    bad = None if values is None else first_bad_value(field, values)
    if bad is None:
        return NonFiniteUntraced(objective, step, f"it came in with {field}, which were too large to keep", used.sites)
    # The last place is the outermost: where the data is handed to the model, not the layer that it reaches.
    return in_whole_data(bad, read_data).record(objective, step, used.sites[::-1] if used.weighted else used.sites)


def _operation(
    objective: int, step: int, node: Node, direction: Literal["forward", "backward"], value: float, bad: Array | None
) -> NonFiniteOperation:
    def at_fault(operand: Node) -> float | None:
        values = operand.array(_ANY_SIZE)
        if bad is None or values is None or node.weighted or values.ndim > bad.ndim:
            return None
        fits = all(mine in (1, theirs) for mine, theirs in zip(values.shape[::-1], bad.shape[::-1], strict=False))
        return float(np.broadcast_to(values, bad.shape).flat[bad.argmax()]) if fits else None

    operands = [Operand(each.shape, *each.bounds, at_fault(each)) for each in node.inputs if each.floating]
    return NonFiniteOperation(objective, step, node.operation, direction, value, tuple(operands[:4]), node.sites)


@dataclass
class _Handover:
    sender: Any
    gradient: Array | None
    value: float


class BackwardTracer:
    """Notes, during one backward pass, each node that hands a non-finite gradient to the next."""

    def __init__(self) -> None:
        self._handed_to: dict[Any, _Handover] = {}

    def receive(self, node: Any, passed: tuple[Tensor | None, ...]) -> None:
        for (receiver, _), gradient in zip(node.next_functions, passed, strict=False):
            if receiver is None or gradient is None or receiver in self._handed_to or not is_readable(gradient):
                continue
            if gradient.numel() and not math.isfinite(value := sum(map(float, torch.aminmax(gradient.detach())))):
                first = node not in self._handed_to and gradient.numel() <= _ANY_SIZE
                self._handed_to[receiver] = _Handover(node, to_array(gradient) if first else None, value)

    def origin(self, objective: int, step: int, graph: LiveGraph, tape: Tape) -> Origin | None:
        """Of the first non-finite gradient that arrived at a parameter."""
        handed = self._handed_to
        handover = next((handed[node] for node in graph.nodes if hasattr(node, "variable") and node in handed), None)
        while handover and handover.sender in handed:
            handover = handed[handover.sender]
        if handover is None:
            return None
        # One torch function can make several autograd nodes, and the tape knows only the last.
        sequence = handover.sender._sequence_nr()
        node = min(
            (each for each in tape.nodes if each.sequence >= sequence), key=lambda each: each.sequence, default=None
        )
        if node is None:
            return None
        if operand := next((each for each in node.inputs if _has_nan(each)), None):
            source = trace_forward(objective, step, operand)
            if isinstance(source, NonFiniteData):
                return source
        bad = None if handover.gradient is None else ~np.isfinite(handover.gradient)
        return _operation(objective, step, node, "backward", handover.value, bad)
