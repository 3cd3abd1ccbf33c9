"""Picking the layers with weights, and their activations, out of the calls of a pass."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import keras

from nndoctor.adapters.keras.backend import Tensor
from nndoctor.adapters.keras.calls import Call, activation_name, is_float
from nndoctor.evidence.records import LayerKind
from nndoctor.recording.layers import LARGEST_RECURRENT, MOST_LAYERS, LayerOutput, few_units

NORMALISATIONS = ("BatchNormalization", "LayerNormalization", "GroupNormalization", "RMSNormalization")
_LINEAR = ("Dropout", "Flatten", "Reshape", "Permute", "Add", "Concatenate", "BatchNormalization", "AveragePooling")
_KEEPS_UNITS = (*NORMALISATIONS, "Dropout", "Add", "Pooling")
_ACTIVATIONS = {"ReLU": "relu", "LeakyReLU": "leaky_relu", "ELU": "elu", "PReLU": "prelu"}


@dataclass
class FoundLayer:
    layer: LayerOutput
    output: Tensor
    inline: Tensor | None = None
    """What inline code made of the output, which may be an activation."""
    recurrent_matrix: Tensor | None = None


def _kind(layer: Any) -> LayerKind:
    if isinstance(layer, keras.layers.RNN | keras.layers.Bidirectional):
        return "recurrent"
    if isinstance(layer, keras.layers.Embedding):
        return "lookup"
    return "dense" if isinstance(layer, keras.layers.Dense) else "convolution" if _has_filters(layer) else "other"


def _has_filters(layer: Any) -> bool:
    return hasattr(layer, "kernel_size") and hasattr(layer, "data_format")


def channel_axis(layer: Any) -> int | None:
    return (1 if layer.data_format == "channels_first" else -1) if _has_filters(layer) else None


def _named_activation(layer: Any) -> str | None:
    name = _ACTIVATIONS.get(type(layer).__name__) or activation_name(layer)
    if name == "relu" and getattr(layer, "negative_slope", None):
        return "leaky_relu"
    return name or ("an activation" if callable(getattr(layer, "activation", None)) else "linear")


def _new_layer(call: Call, identify: Callable[[Any], int | None]) -> FoundLayer:
    layer, output = call.layer, call.outputs[0]
    kind = _kind(layer)
    matrix = next(each for each in layer.weights if len(each.shape) > 1)
    units = output.shape[channel_axis(layer) or -1]
    known = identify(matrix) if matrix.trainable else None
    seen = LayerOutput(type(layer).__name__, kind, call.sites, known, max(1, math.prod(matrix.shape) // units), units)
    ungated = isinstance(layer, keras.layers.SimpleRNN)
    if (kind != "recurrent" or ungated) and (name := _named_activation(layer)) != "linear":
        seen.activation, seen.activation_sites = name, call.sites
    found = FoundLayer(seen, keras.ops.moveaxis(output, 1, -1) if channel_axis(layer) == 1 else output)
    if ungated and layer.units <= LARGEST_RECURRENT:
        seen.time_steps, found.recurrent_matrix = call.inputs[0].shape[1], layer.cell.recurrent_kernel
    return found


def _is_leaf(call: Call) -> bool:
    """A layer of the user's own counts as one if it has a matrix and no layers inside."""
    return not call.is_container or (call.weighted and not call.layer._layers)


def find_layers(calls: Sequence[Call], identify: Callable[[Any], int | None]) -> list[FoundLayer]:
    found: list[FoundLayer] = []
    unfinished: dict[int, FoundLayer] = {}
    sources: dict[int, tuple[list[LayerOutput], bool]] = {id(each): ([], True) for each in calls[-1].inputs}
    for call in (each for each in calls if _is_leaf(each) and each.inputs and each.outputs):
        # A tensor that no layer made comes from inline code, presumably by way of the latest layer.
        inline = [each.layer for each in found[-1:]], False
        before = [sources.get(id(each), inline) for each in call.inputs]
        latest, straight = [each for layers, _ in before for each in layers], all(linear for _, linear in before)
        if found and id(call.inputs[0]) not in sources and call.inputs[0].shape == found[-1].output.shape:
            found[-1].inline = None if found[-1].layer.activation else call.inputs[0]
        name, output = type(call.layer).__name__, call.outputs[0]
        if call.weighted and is_float(output) and len(output.shape) > 1:
            found.append(new := _new_layer(call, identify))
            new.layer.depth = 1 + max((each.depth for each in latest), default=0)
            new.layer.straight = straight and bool(latest)
            for earlier in latest:
                earlier.hidden = True
            unfinished[id(output)] = new
            sources[id(output)] = [new.layer], new.layer.kind not in ("recurrent", "other") and not new.layer.activation
            continue
        activation = _named_activation(call.layer)
        linear = any(each in name for each in _LINEAR) or (name == "Activation" and activation == "linear")
        sources |= {id(each): (list(dict.fromkeys(latest)), straight and linear) for each in call.outputs}
        if own := unfinished.get(id(call.inputs[0])):
            own.layer.normalised |= name in NORMALISATIONS
            if any(each in name for each in _KEEPS_UNITS):
                unfinished[id(output)] = own
            elif activation != "linear" and not own.layer.activation and output.shape[-1] == own.layer.units:
                own.layer.activation, own.layer.activation_sites, own.output = activation, call.sites, output
    return found[:MOST_LAYERS]


def cut(tensor: Tensor) -> Tensor:
    return tensor[few_units(tensor.shape)]
