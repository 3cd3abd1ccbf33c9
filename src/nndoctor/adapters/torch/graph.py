"""The live autograd graph behind a loss."""

from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch.utils.hooks import RemovableHandle


class LiveGraph:
    """Only valid until `release`, which must follow the backward pass: it keeps the graph's nodes alive."""

    def __init__(self, *outputs: Tensor) -> None:
        self.nodes: dict[Any, None] = {}
        self.leaves: list[Tensor] = []
        self._handles: list[RemovableHandle] = []
        pending: list[Any] = [output.grad_fn for output in outputs]
        while pending:
            node = pending.pop()
            if node is None or node in self.nodes:
                continue
            self.nodes[node] = None
            if hasattr(node, "variable"):
                self.leaves.append(node.variable)
            pending.extend(child for child, _ in node.next_functions)

    def on_gradients(self, sequences: set[int], receive: Callable[[int, tuple[Tensor | None, ...]], None]) -> None:
        """Hand over the gradients that arrive at the nodes with these numbers."""
        for node in self.nodes:
            if (sequence := node._sequence_nr()) in sequences:
                self._handles.append(node.register_prehook(lambda arrived, at=sequence: receive(at, arrived)))

    def after_each(self, receive: Callable[[Any, tuple[Tensor | None, ...]], None]) -> None:
        """Hand over each node and the gradients that it passes on."""
        for node in self.nodes:
            if node.next_functions:
                self._handles.append(node.register_hook(lambda passed, _, at=node: receive(at, passed)))

    def release(self) -> None:
        for handle in self._handles:
            handle.remove()
        self._handles.clear()
        self.nodes.clear()
        self.leaves.clear()
