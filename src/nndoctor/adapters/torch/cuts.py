"""Where a value goes on towards the loss and its graph does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from nndoctor.adapters.torch.tape import Node, Tape, ancestry
from nndoctor.adapters.torch.tensors import is_readable, spread_sample, to_array
from nndoctor.evidence.records import Cut, DetachedTerm
from nndoctor.recording.arrays import Array
from nndoctor.recording.sites import Place

NO_GRAD = "no_grad"
MOST_ESCAPES = 256


@dataclass
class _Escape:
    node: Node
    values: Array


class Escapes:
    """Values that left torch for NumPy or Python, matched with the tensors and numbers that come back."""

    def __init__(self) -> None:
        self._escapes: list[_Escape] = []

    def leave(self, tape: Tape, operation: str, tensor: Any, places: tuple[Place, ...]) -> None:
        if not (isinstance(tensor, Tensor) and is_readable(tensor) and tensor.is_floating_point() and tensor.numel()):
            return
        source = tape.node(tensor)
        if source.learned and len(self._escapes) < MOST_ESCAPES:
            node = tape.add(operation, [source], tensor.detach(), places, keep=False)
            self._escapes.append(_Escape(node, to_array(spread_sample(tensor, 16))))

    def come_back(self, node: Node) -> None:
        """Link a tensor that appeared from nowhere to the values that it was made of."""
        values = node.array() if self._escapes and node.floating else None
        if values is None:
            return
        values = values.astype(np.float32)
        same = [
            each.node for each in self._escapes if _telling(each) and np.isin(np.float32(each.values), values).all()
        ]
        # NumPy may have transformed a batch, and then only its length is left to go by.
        latest = self._escapes[-1].node
        reworked = latest.operation == "numpy" and len(node.shape) > 1 and node.shape[:1] == latest.shape[:1]
        if sources := same or ([latest] if reworked and latest.index >= node.index - 2 else []):
            node.inputs = [*node.inputs, *sources]
            node.learned = node.modelled = True

    def behind(self, number: float) -> list[Node]:
        """The scalars that a plain number is a round multiple of: the last one, or all those read on its line."""
        scalars = [each for each in self._escapes if each.node.size == 1]
        groups = [[each] for each in reversed(scalars[-8:])]
        groups += [[each for each in scalars if each.node.places == group[0].node.places] for group in groups]
        for group in groups:
            total = sum(float(each.values[0]) for each in group)
            if (
                total
                and not _is_round(number)
                and (_is_round(number / total) or _is_round(number * len(group) / total))
            ):
                return [each.node for each in group]
        return []


def _telling(escape: _Escape) -> bool:
    return bool((escape.values != np.rint(escape.values)).any())


def _is_round(number: float) -> bool:
    return abs(float(f"{number:.2g}") - number) <= 1e-6 * abs(number)


def parameters_behind(node: Node) -> set[int]:
    return {each.parameter for each in ancestry([node], lambda each: each.learned) if each.parameter}


def _is_cut(node: Node) -> bool:
    return not node.attached and any(each.attached for each in node.inputs)


def _operation(node: Node) -> str:
    """What to call a cut. A float made from floats loses its graph only on request, or with gradients off."""
    on_request = node.operation in ("detach", "data", "tensor", "new_tensor", "item", "tolist", "numpy", "float()")
    return node.operation if on_request or not node.floating or node.operation == "sign" else NO_GRAD


def find_cuts(objective: int, step: int, loss: Node, reached: set[int]) -> Iterator[Cut]:
    feeding = sorted(ancestry([loss], lambda node: node.learned), key=lambda node: -node.index)
    waiting = {node.parameter for node in feeding if node.parameter} - reached
    cuts: dict[tuple[str, tuple[Place, ...]], tuple[Node, set[int]]] = {}
    for node in feeding:
        if waiting and _is_cut(node) and (lost := parameters_behind(node) & waiting):
            waiting -= lost
            cuts.setdefault((_operation(node), node.places[-1:]), (node, set()))[1].update(lost)
    for (operation, _), (node, lost) in cuts.items():
        yield Cut(objective, step, tuple(sorted(lost)), operation, node.sites)


def find_detached_terms(
    objective: int, step: int, loss: Node, reached: set[int], escapes: Escapes
) -> Iterator[DetachedTerm]:
    """Look through the scalar arithmetic at the end of the loss for terms that have lost their graph."""
    arithmetic = list(ancestry([loss], lambda node: node.attached and node.size == 1 and not node.weighted))
    attached = {node for node in arithmetic if node.attached}
    for node in arithmetic:
        if not (node.attached and node.size == 1 and node.operation in ("add", "sub")):
            continue
        terms = [(each, each.array()) for each in node.inputs if each.learned and not each.attached]
        terms += [(each, np.array(number)) for number in node.numbers for each in escapes.behind(number)[:1]]
        for term, value in terms:
            cuts = [each for each in ancestry([term], lambda each: each.learned and not each.attached) if _is_cut(each)]
            # A straight-through estimator or a baseline takes away a copy of something that the loss still has.
            sources = ancestry([source for cut in cuts for source in cut.inputs], lambda each: each.size == 1)
            copies = any(each in attached and each.size == 1 and each.parameter is None for each in sources)
            if cuts and not copies and parameters_behind(term) & reached:
                cut = max(cuts, key=lambda each: each.index)
                number = None if value is None else float(value.item())
                yield DetachedTerm(objective, step, _operation(cut), number, (*cut.sites[:1], *node.sites))
