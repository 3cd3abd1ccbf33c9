"""Picking the layers out of a traced pass, whether they are modules or bare products with a matrix."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.modes import MOST_MODAL
from nndoctor.adapters.torch.tape import Node
from nndoctor.adapters.torch.tensors import is_readable, tensors_in, to_array
from nndoctor.evidence.records import LayerKind, ModalLayer
from nndoctor.recording.arrays import Array
from nndoctor.recording.layers import LARGEST_RECURRENT, MOST_LAYERS, LayerOutput, few_units
from nndoctor.recording.sites import is_users

_MATRIX_PRODUCTS = ops.PRODUCTS - {"mul"}
_LINEAR = ops.REARRANGING | ops.SELECTING | ops.JOINING | ops.POOLING | ops.DROPOUTS
_LINEAR |= {"add", "sub", "neg", "mean", "sum", "batch_norm", "pad"}
_KEEPS_UNITS = ops.NORMALISATIONS | ops.DROPOUTS | ops.POOLING | {"add", "max_pool1d", "max_pool2d", "max_pool3d"}
_UNGATED = {"rnn_tanh": "tanh", "rnn_relu": "relu"}


def _kind(operation: str) -> LayerKind:
    if operation.startswith("conv"):
        return "convolution"
    if operation.startswith("embedding"):
        return "lookup"
    if operation.startswith(("lstm", "gru", "rnn")):
        return "recurrent"
    return "other" if operation in ("bilinear", "multi_head_attention_forward") else "dense"


def _matrix(node: Node) -> Node | None:
    """The parameter that this is, or is a transposed view of."""
    source = node.inputs[0] if node.operation in ops.REARRANGING and node.inputs else node
    return source if source.parameter is not None else None


def _units_last(tensor: Tensor, kind: LayerKind) -> Array:
    tensor = tensor.detach().movedim(1, -1) if kind == "convolution" and tensor.ndim > 2 else tensor.detach()
    return to_array(tensor[few_units(tensor.shape)])


class LayerTrace:
    def __init__(self) -> None:
        self._layers: dict[Node, LayerOutput] = {}
        self._open: dict[Node, LayerOutput] = {}
        """Results that are still a layer's own, before its activation."""
        self._sources: dict[Node, tuple[frozenset[LayerOutput], bool]] = {}
        """The latest layers behind a result, and whether it is linear in them."""
        self._modal: dict[Node, ModalLayer] = {}
        self._draws = False

    def operation(
        self, node: Node, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any, modules: Sequence[nn.Module]
    ) -> None:
        operation = node.operation
        if operation in ops.DROPOUTS:
            self._note_dropout(node, args, kwargs, modules)
        self._draws = self._draws or (bool(modules) and operation in ops.DRAWING)
        if not node.modelled:
            return
        before = [self._sources[each] for each in node.inputs if each in self._sources]
        latest = frozenset().union(*(layers for layers, _ in before))
        straight = all(linear for _, linear in before)
        output = next(iter(tensors_in(result)), None)
        measurable = output is not None and is_readable(output) and output.is_floating_point() and output.ndim
        if operation in ops.LAYERS or operation in _MATRIX_PRODUCTS:
            matrices = [each for each in map(_matrix, node.inputs) if each]
            if matrices and output is not None and measurable and output.numel():
                self._note_layer(node, max(matrices, key=lambda each: each.size), output, latest, straight, modules)
                if operation in _UNGATED:
                    self._note_recurrence(self._layers[node], operation, args)
                return
        if before:
            scaling = operation in ("mul", "div") and len(before) == 1 and node.inputs[0] in self._sources
            self._sources[node] = latest, straight and (operation in _LINEAR or scaling)
        layer = next((self._open[each] for each in node.inputs if each in self._open), None)
        if operation in ("clamp", "clamp_min", "clip") and node.numbers == (0,) and kwargs.get("max") is None:
            operation = "relu"
        if layer and (operation in _KEEPS_UNITS or (operation in ("mul", "div") and len(node.inputs) == 1)):
            layer.normalised |= operation in ops.NORMALISATIONS
            self._open[node] = layer
        elif layer and operation in ops.ACTIVATIONS and output is not None and measurable and not layer.activation:
            layer.activation, layer.activation_sites = operation, node.sites[:1]
            if layer.values.size:
                layer.values = _units_last(output, layer.kind)

    def _note_layer(
        self,
        node: Node,
        matrix: Node,
        output: Tensor,
        latest: frozenset[LayerOutput],
        straight: bool,
        modules: Sequence[nn.Module],
    ) -> None:
        kind = _kind(node.operation)
        units = output.shape[1 if kind == "convolution" and output.ndim > 2 else -1] if len(matrix.shape) > 1 else 1
        name = type(modules[-1]).__name__ if modules and not any(modules[-1].children()) else node.operation
        layer = LayerOutput(name, kind, node.sites[:1], matrix.parameter or None, max(1, matrix.size // units), units)
        layer.depth = 1 + max((each.depth for each in latest), default=0)
        layer.straight = straight and bool(latest)
        for earlier in latest:
            earlier.hidden = True
        if len(self._layers) < MOST_LAYERS:
            layer.values = _units_last(output, kind)
        self._layers[node] = self._open[node] = layer
        self._sources[node] = frozenset({layer}), kind in ("dense", "convolution", "lookup")

    def _note_recurrence(self, layer: LayerOutput, operation: str, args: tuple[Any, ...]) -> None:
        """The arguments are the input, the state and the weights, and last comes `batch_first`."""
        layer.activation, layer.activation_sites = _UNGATED[operation], layer.sites
        if isinstance(args[2], list) and args[0].ndim == 3 and len(args[2][1]) <= LARGEST_RECURRENT:
            layer.time_steps, layer.recurrent_matrix = args[0].shape[int(args[-1])], to_array(args[2][1])

    def _note_dropout(
        self, node: Node, args: tuple[Any, ...], kwargs: dict[str, Any], modules: Sequence[nn.Module]
    ) -> None:
        given = dict(zip(("input", "p", "training"), args, strict=False)) | kwargs
        rate, training = given.get("p", 0.5), bool(given.get("training", given.get("train", True)))
        code = getattr(getattr(type(modules[-1]), "forward", None), "__code__", None) if modules else None
        # A layer that is made inside `forward` never hears of `eval`.
        unlisted = len(modules) > 1 and not any(each is modules[-1] for each in modules[-2].modules())
        by_call = bool(code and is_users(code.co_filename)) or unlisted
        if isinstance(rate, float) and rate > 0 and (training or node.attached):
            self._modal[node] = ModalLayer("dropout", node.sites[:1], training, rate, by_call)

    def behind(self, feeding: set[Node]) -> tuple[list[LayerOutput], tuple[ModalLayer, ...], bool]:
        """The layers and the dropout among these nodes, and whether anything else drew random numbers."""
        modal = dict.fromkeys(each for node, each in self._modal.items() if node in feeding or not node.learned)
        return [each for node, each in self._layers.items() if node in feeding], tuple(modal)[:MOST_MODAL], self._draws
