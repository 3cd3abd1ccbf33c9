"""Finding where predictions meet targets on the way to the loss, in torch's own losses and in hand-written ones."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from torch import Tensor

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.builtin_losses import LossCall
from nndoctor.adapters.torch.tape import Node, ancestry
from nndoctor.adapters.torch.tensors import is_readable, to_array
from nndoctor.recording.arrays import Array, both_expand, corner
from nndoctor.recording.formulas import Formula, classes_last, recognise
from nndoctor.recording.head import NORMALISING, RANGES, Stage
from nndoctor.recording.operations import FRAGILE
from nndoctor.recording.samples import MOST_TERMS
from nndoctor.recording.terms import Comparison

LONGEST_HEAD = 12
DIFFERENCES = frozenset({"sub", "dist", "pairwise_distance"})
MEETINGS = DIFFERENCES | frozenset({"mul", "getitem", "gather", "take_along_dim"})


class Wiring:
    """The loss code of one pass: everything between the last weights and the loss."""

    def __init__(self, loss: Node, calls: Mapping[Node, LossCall]) -> None:
        def goes_on(node: Node) -> bool:
            return node.attached and not node.weighted and node not in calls

        self.nodes = sorted((each for each in ancestry([loss], goes_on) if each.attached), key=lambda each: each.index)
        self._calls = [(node, calls[node]) for node in self.nodes if node in calls][:MOST_TERMS]
        self._meetings = [(node, *operands) for node in self.nodes if goes_on(node) and (operands := _meeting(node))][
            -2 * MOST_TERMS :
        ]
        self._consumers: dict[Node, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for operand in node.inputs:
                self._consumers[operand].append(node)
        self._wanted = [node for node, _ in self._calls]
        self._wanted += [stage for _, prediction, _ in self._meetings for stage in _chain(prediction)]
        self._gradients: dict[Node, Array] = {}

    @property
    def sequences(self) -> set[int]:
        """The autograd nodes whose incoming gradients `receive` should be given."""
        return {node.sequence for node in self._wanted}

    def receive(self, sequence: int, arrived: tuple[Tensor | None, ...]) -> None:
        for node in self._wanted:
            gradient = arrived[node.output] if node.sequence == sequence else None
            if gradient is not None and gradient.shape == node.shape and node.size <= 1 << 18 and is_readable(gradient):
                self._gradients[node] = to_array(gradient)

    @property
    def fragile(self) -> list[Node]:
        def is_fragile(node: Node) -> bool:
            harmless_power = node.operation == "pow" and all(each >= 1 and each % 1 == 0 for each in node.numbers)
            return node.operation in FRAGILE and not (node.numbers and (harmless_power or node.operation == "div"))

        return [node for node in self.nodes if is_fragile(node)]

    def comparisons(self) -> list[Comparison]:
        found = [from_call(call, node, self._gradients.get(node), self._averages(node)) for node, call in self._calls]
        # A mask or a weight that is applied to a loss meets it as data too, and is no target.
        explained = {node for node, _ in self._calls}
        with np.errstate(all="ignore"):
            for node, operand, target in self._meetings:
                if explained.isdisjoint(_chain(operand)) and (match := self._hand_written(node, operand, target)):
                    explained.add(match[0])
                    found.append(match[1])
        return found

    def _hand_written(self, node: Node, operand: Node, target: Node) -> tuple[Node, Comparison] | None:
        """The earliest stage on the way to `node` whose gradient is that of a known loss."""
        wanted = target.array()
        if wanted is None:
            return None
        subtracts = node.operation in DIFFERENCES
        if target.operation == "log" and not subtracts:
            # The logarithm is on the wrong side, and the labels lie behind it.
            wanted = np.exp(wanted).round(3)
        widened = operand.operation in ("unsqueeze", "getitem") and operand.size == operand.inputs[0].size
        same_rank = len(operand.shape) == len(target.shape)
        deliberate = widened and (same_rank or operand.places == node.places)
        broadcast = both_expand(operand.shape, target.shape) and self._averages(node) and not deliberate
        for stage in [operand] if subtracts or broadcast else _chain(operand):
            values, gradient = stage.array(), self._gradients.get(stage)
            if values is None or gradient is None or not values.ndim:
                continue
            values, labels, gradient = (
                (values, wanted, gradient) if subtracts else classes_last(values, wanted, gradient)
            )
            formula = recognise(values, labels, gradient, entropy=not subtracts, distance=subtracts)
            formula = Formula("distance" if subtracts else "other", "values", 1) if broadcast else formula
            if formula and (formula.swapped or subtracts or target.operation != "log"):
                sites = node.sites if broadcast else (*self._total_of(node).sites[:1], *node.sites)
                comparison = formula.comparison(sites, _stages(stage), values, labels, gradient)
                comparison.prediction_shape, comparison.target_shape = stage.shape, target.shape
                comparison.sliced, comparison.learned_target = _is_sliced(stage), target.modelled
                comparison.broadcast = broadcast
                return stage, comparison
        return None

    def _total_of(self, node: Node) -> Node:
        """Where a term becomes one number, which is the line that people think of as the loss."""
        while node.size > 1 and self._consumers[node]:
            node = self._consumers[node][0]
        return node

    def _averages(self, start: Node) -> bool:
        """All of this result is averaged alike. A pairwise loss would mask it, or pick from its rows."""
        pending = [start]
        while pending:
            node = pending.pop()
            for consumer in self._consumers[node] if node.size > 1 else ():
                masked = any(each.size == start.size and not each.learned for each in consumer.inputs)
                keeps_all = consumer.size == node.size and consumer.operation not in NORMALISING
                if masked or not (keeps_all or consumer.operation in ops.AVERAGING):
                    return False
                pending.append(consumer)
        return True


def from_call(call: LossCall, node: Node, gradient: Array | None, averaged: bool = True) -> Comparison:
    kind, expects = ops.LOSSES[call.operation]
    weights = np.ones(1) if gradient is None else gradient
    if call.class_weights is not None and weights.size in (1, call.wanted.size):
        counted = call.class_weights.take(call.wanted.astype(int).ravel(), mode="clip") != 0
        weights = weights.ravel() * counted
    elif weights.shape == call.prediction.shape and kind != "categorical":
        weights = weights[corner(weights.shape)]
    return Comparison(
        call.operation,
        kind,
        expects,
        node.sites,
        _stages(call.prediction),
        call.predicted,
        call.wanted,
        call.prediction.shape,
        call.target.shape,
        weights=None if call.weighted else weights,
        ignored=call.ignored,
        sliced=_is_sliced(call.prediction),
        learned_target=call.target.modelled,
        swapped=call.swapped,
        broadcast=kind != "categorical" and averaged and both_expand(call.prediction.shape, call.target.shape),
    )


def _meeting(node: Node) -> tuple[Node, Node] | None:
    """The operand that carries the graph and the data that it meets. An index's last part names the classes."""
    attached = [each for each in node.inputs if each.attached]
    data = [each for each in node.inputs if not each.attached]
    if node.operation not in MEETINGS or len(attached) != 1 or not data or not attached[0].shape:
        return None
    target = data[-1]
    # In `weight * labels * log(p)`, the labels have been weighted before they meet the prediction.
    if node.operation == target.operation == "mul":
        target = next((each for each in reversed(target.inputs) if each.shape == target.shape), target)
    return attached[0], target


def _chain(prediction: Node) -> list[Node]:
    """From the last weights to the prediction, along each operation's first operand that carries the graph."""
    chain = [prediction]
    while len(chain) < LONGEST_HEAD and not chain[0].weighted:
        source = next((each for each in chain[0].inputs if each.attached), None)
        if source is None:
            break
        chain.insert(0, source)
    return chain


def _is_sliced(prediction: Node) -> bool:
    return any(node.operation in ops.SELECTING and node.size < node.inputs[0].size for node in _chain(prediction))


def _stages(prediction: Node) -> list[Stage]:
    chain = _chain(prediction)
    stages = [_stage(node) for node in chain]
    # Without weights at its start, the chain must not be read as complete.
    return stages if chain[0].weighted else [Stage(None, chain[0].sites), *stages]


def _stage(node: Node) -> Stage:
    operation = node.operation
    if operation in NORMALISING and node.shape:
        # With no axis given, torch takes the first for one or three axes, and otherwise the second.
        dim = node.axis if node.axis is not None else 0 if len(node.shape) in (1, 3) else 1
        return Stage(node.array(1 << 15), node.sites, operation, dim % len(node.shape), node.shape[dim])
    alike = operation in ops.JOINING and len({each.operation for each in node.inputs}) == 1
    rearranges = alike or operation in ops.REARRANGING or operation in ops.SELECTING
    named = operation in RANGES and operation not in NORMALISING and not (operation == "elu" and 1 not in node.numbers)
    return Stage(node.array(1 << 15), node.sites, operation if named else None, rearranges=rearranges)
