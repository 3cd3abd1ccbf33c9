"""Writing a tape as the program runs: its operations, its modules, and the lines that they belong to."""

from typing import Any

import torch
from torch import Tensor, nn

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.builtin_losses import LossCall, read_loss_call
from nndoctor.adapters.torch.cuts import NO_GRAD, Escapes
from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.layers import LayerTrace
from nndoctor.adapters.torch.tap import ESCAPES
from nndoctor.adapters.torch.tape import MOST_BYTES, Node, Tape
from nndoctor.adapters.torch.tensors import is_readable, tensors_in, to_array
from nndoctor.recording.inputs import MOST_ENTRIES, Entry, leading_rows
from nndoctor.recording.patches import RAISED
from nndoctor.recording.sites import Place, is_users, to_sites, user_places
from nndoctor.recording.weak_table import WeakTable


class Trace:
    def __init__(self, inventory: Inventory, *, checked: bool, most_bytes: int = MOST_BYTES) -> None:
        self.tape = Tape(inventory.identify, checked=checked, most_bytes=most_bytes)
        self.escapes = Escapes()
        self.loss_calls: dict[Node, LossCall] = {}
        self.failed_loss: Node | None = None
        self.entries: dict[Node, Entry] = {}
        self.calls: WeakTable[WeakTable[None]] = WeakTable()
        """Each model that was called, with the modules that it called in turn."""
        self.results: WeakTable[tuple[Node, tuple[Place, ...]]] = WeakTable()
        """Each model that was called, with its latest result and the line of that call."""
        self.layers = LayerTrace()
        self.place_of = inventory.place
        self.stand_ins: dict[Place, Place] = {}
        self.tape.on_new_data = self.escapes.come_back
        self._inventory = inventory
        self._modules: list[nn.Module] = []
        self._call_places: tuple[Place, ...] = ()

    def enter(self, module: nn.Module) -> None:
        if not self._modules:
            self._call_places = user_places(1)
        self._modules.append(module)
        if (called := self.calls.get(self._modules[0])) is None:
            called = self.calls[module] = WeakTable()
        called[module] = None

    def leave(self, result: object) -> None:
        module = self._modules.pop()
        if not self._modules and (outputs := [each for each in tensors_in(result) if each.requires_grad]):
            self.results[module] = self.tape.node(outputs[0]), self._call_places

    def unseen_call(self, module: nn.Module, inputs: object, result: object) -> None:
        """Stand one operation in for a module whose inside was not watched."""
        if outputs := tensors_in(result):
            nodes = [self.tape.node(tensor) for tensor in tensors_in([inputs, list(module.parameters())], depth=4)]
            name = type(module).__name__ if torch.is_grad_enabled() else NO_GRAD
            for tensor in outputs:
                self.tape.add(name, nodes, tensor, user_places(2))

    def operation(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> None:
        operation = ops.plain_name(name)
        if name in ESCAPES:
            self.escapes.leave(self.tape, operation, args[0], user_places(2))
            return
        call = read_loss_call(self.tape, operation, args, kwargs) if operation in ops.LOSSES else None
        if result is RAISED:
            if call:
                self.failed_loss = Node(0, operation, [], (), floating=True, attached=True, places=self._places(True))
                self.loss_calls[self.failed_loss] = call
            return
        for node in self.tape.record(operation, args, kwargs, result, self._places(call is not None))[:1]:
            self.layers.operation(node, args, kwargs, result, self._modules)
            if call:
                self.loss_calls[node] = call
            elif not node.inputs and operation in ops.FROM_VALUES:
                self.escapes.come_back(node)
            elif operation in ops.NORMALISATIONS:
                self._note_normalised(node)
            elif node.modelled and len(self.entries) < MOST_ENTRIES:
                self._note_entry(node, tensors_in((args, kwargs)))

    def _places(self, is_loss: bool) -> tuple[Place, ...]:
        """For an operation inside a library's layer, the line to change is the one that made the layer."""
        places = tuple(self.stand_ins.get(place, place) for place in user_places(2))
        for module in reversed(self._modules):
            code = getattr(getattr(type(module), "forward", None), "__code__", None)
            if code and is_users(code.co_filename):
                break
            if made := self._inventory.place(module):
                return (*places[:1], made) if is_loss else (made, *places[:1])
        return places

    def _note_entry(self, node: Node, operands: list[Tensor]) -> None:
        """Keep the data if this operation is where it meets its first weights."""
        if node.operation in ops.LAYERS:
            position = int(node.operation == "addmm")
        elif node.operation in ops.PRODUCTS and len(node.inputs) == 2:
            position = int(node.inputs[0].modelled)
            weights = node.inputs[1 - position]
            is_weights = weights.parameter is not None or all(each.parameter is not None for each in weights.inputs)
            if not is_weights or (node.operation == "mul" and weights.size >= node.inputs[position].size):
                return
        else:
            return
        data = operands[position]
        if not node.inputs[position].modelled and is_readable(data) and data.ndim and data.numel():
            layer = type(self._modules[-1]).__name__ if self._modules else node.operation
            places = (*self._call_places, *node.places[:1]) if self._modules else node.places[::-1]
            rows = data[:, None] if data.ndim == 1 else data
            values = to_array(rows[: leading_rows(data.shape)])
            self.entries[node] = entry = Entry(
                layer, to_sites(places), values, data.shape, not data.is_floating_point()
            )
            entry.channel_axis = 1 if node.operation == f"conv{data.ndim - 2}d" else None

    def _note_normalised(self, node: Node) -> None:
        if entry := self.entries.get(node.inputs[0]):
            entry.normalised_after = True
