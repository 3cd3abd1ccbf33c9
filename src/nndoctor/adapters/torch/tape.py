"""The operations of one pass, and how values flow between them. It holds no graph, and few values."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.tensors import is_readable, tensors_in, to_array
from nndoctor.evidence.records import Site
from nndoctor.recording.arrays import Array
from nndoctor.recording.head import NORMALISING
from nndoctor.recording.sites import Place, to_sites
from nndoctor.recording.weak_table import WeakTable

MOST_OPERATIONS = 20_000
# Values that we keep would otherwise have been freed, so they add to the program's peak memory.
MOST_BYTES = 16 << 20


@dataclass(eq=False, slots=True)
class Node:
    index: int
    operation: str
    inputs: list["Node"]
    shape: tuple[int, ...]
    floating: bool
    attached: bool
    """Gradients can flow through it."""
    places: tuple[Place, ...] = ()
    parameter: int | None = None
    learned: bool = False
    """Its value depends on a trainable parameter, with or without a graph."""
    modelled: bool = False
    """It has been through weights, frozen or not."""
    weighted: bool = False
    """This operation applies weights."""
    sequence: int = -1
    """Autograd's number for the node that made it."""
    output: int = 0
    numbers: tuple[float, ...] = ()
    """Its operands that are plain numbers."""
    axis: int | None = None
    bounds: tuple[float, float] = (0.0, 0.0)
    """Its least and greatest value, on a checked tape."""
    value: Tensor | None = field(default=None, repr=False)
    version: int = 0

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def sites(self) -> tuple[Site, ...]:
        return to_sites(self.places)

    def array(self, limit: int = 1 << 18) -> Array | None:
        """Its values, unless they are too many, were let go, or have since been overwritten."""
        value = self.value
        return None if value is None or self.size > limit or _version(value) != self.version else to_array(value)


def _version(tensor: Tensor) -> int:
    return 0 if tensor.is_inference() else tensor._version


def ancestry(starts: Iterable[Node], through: Callable[[Node], bool]) -> Iterator[Node]:
    """The nodes that `starts` were computed from, themselves included, going on only from those that pass."""
    seen: set[Node] = set()
    pending = list(starts)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            if through(node):
                pending.extend(node.inputs)


class Tape:
    def __init__(self, identify: Callable[[Tensor], int], *, checked: bool, most_bytes: int = MOST_BYTES) -> None:
        self.checked = checked
        """Every result is looked at for NaN and infinity, which is too slow for any but a few passes."""
        self.nodes: list[Node] = []
        self.on_new_data: Callable[[Node], None] | None = None
        self._identify = identify
        self._by_tensor: WeakTable[Node] = WeakTable()
        self._kept: OrderedDict[Node, int] = OrderedDict()
        self._room = self._most_bytes = most_bytes

    @property
    def full(self) -> bool:
        return len(self.nodes) >= MOST_OPERATIONS

    def node(self, tensor: Tensor) -> Node:
        """The node of a tensor that is being used now."""
        node = self._by_tensor.get(tensor)
        if node is None:
            node = self._leaf(tensor)
        elif tensor.grad_fn is not None and not node.attached:
            # A custom autograd function computes without a graph, and attaches its own afterwards.
            node = self.add(type(tensor.grad_fn).__name__.removesuffix("Backward"), [node], tensor, node.places)
            node.learned = True
        elif node.parameter is None:
            self._keep(node, tensor)
        return node

    def _leaf(self, tensor: Tensor) -> Node:
        is_parameter = isinstance(tensor, nn.Parameter) or (tensor.requires_grad and tensor.is_leaf)
        node = self.add("parameter" if is_parameter else "data", [], tensor, (), keep=not is_parameter)
        node.learned, node.modelled = tensor.requires_grad, is_parameter or tensor.requires_grad
        if is_parameter:
            node.parameter = self._identify(tensor) if tensor.requires_grad else 0
        elif self.on_new_data and not node.modelled:
            self.on_new_data(node)
        return node

    def add(
        self, operation: str, inputs: list[Node], tensor: Tensor, places: tuple[Place, ...], *, keep: bool = True
    ) -> Node:
        shape = () if tensor.is_nested else tuple(tensor.shape)
        node = Node(len(self.nodes), operation, inputs, shape, tensor.is_floating_point(), tensor.requires_grad, places)
        node.learned = any(each.learned for each in inputs)
        node.modelled = any(each.modelled for each in inputs)
        if operation in ops.NORMALISATIONS:
            node.modelled = inputs[0].modelled
        if node.modelled:
            node.weighted = operation in ops.LAYERS or any(each.parameter is not None for each in inputs)
        if (made_by := tensor.grad_fn) is not None:
            node.sequence, node.output = made_by._sequence_nr(), tensor.output_nr
        if self.checked and node.floating and node.size and is_readable(tensor):
            low, high = torch.aminmax(tensor.detach())
            node.bounds = (low.item(), high.item())
        if keep:
            self._keep(node, tensor)
        self.nodes.append(node)
        self._by_tensor[tensor] = node
        return node

    def record(
        self, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any, places: tuple[Place, ...]
    ) -> list[Node]:
        operands = [] if operation in ops.SHAPE_ONLY else tensors_in((args, kwargs))
        if operation in ops.FIRST_OPERAND_ONLY:
            del operands[1:]
        elif operation.startswith("new"):
            del operands[:1]
        inputs = [self.node(operand) for operand in operands]
        numbers = tuple(float(each) for each in (*args, *kwargs.values()) if type(each) in (int, float))
        outputs = []
        for tensor in tensors_in(args[0] if operation == "setitem" else result):
            known = self._by_tensor.get(tensor)
            # An update in place leaves a parameter a parameter.
            if known is None or known.parameter is None:
                outputs.append(self.add(operation, inputs, tensor, places))
                outputs[-1].numbers = numbers
                if operation in NORMALISING:
                    outputs[-1].axis = kwargs.get("dim", kwargs.get("axis", args[1] if len(args) > 1 else None))
        return outputs

    def _keep(self, node: Node, tensor: Tensor) -> None:
        if node in self._kept:
            self._kept.move_to_end(node)
            return
        if not is_readable(tensor):
            return
        # A slice of an activation keeps all of it alive. A slice of the data set keeps nothing that was not.
        size = tensor.untyped_storage().nbytes() if node.learned else tensor.nbytes
        if size > self._most_bytes // 2:
            return
        node.value, node.version = tensor.detach(), _version(tensor)
        self._kept[node] = size
        self._room -= size
        while self._room < 0:
            oldest, freed = self._kept.popitem(last=False)
            oldest.value = None
            self._room += freed

    def release(self) -> None:
        for node in self._kept:
            node.value = None
        self._kept.clear()
        self._by_tensor.clear()
        self.on_new_data = None
