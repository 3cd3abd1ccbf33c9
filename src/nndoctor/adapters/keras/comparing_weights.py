"""The weights and settings of Keras's layers, in the terms that `compare` shares between frameworks."""

from functools import partial
from typing import Any

import keras
import numpy as np

from nndoctor.recording.transcripts import Arrange, Named

_ROLES = {
    "kernel": "kernel",
    "recurrent_kernel": "recurrent kernel",
    "bias": "bias",
    "embeddings": "table",
    "gamma": "scale",
    "scale": "scale",
    "beta": "shift",
    "moving_mean": "mean",
    "moving_variance": "variance",
}
_SETTINGS = {
    "epsilon": "epsilon",
    "strides": "strides",
    "dilation_rate": "dilation",
    "num_heads": "heads",
    "reset_after": "reset_after",
}


def is_builtin(layer: Any) -> bool:
    return type(layer).__module__.startswith("keras.")


def _parts(layer: Any) -> dict[str, Any]:
    if isinstance(layer, keras.layers.Bidirectional):
        return {"": layer.forward_layer, "backward ": layer.backward_layer}
    if isinstance(layer, keras.layers.MultiHeadAttention):
        return {f"{use} ": getattr(layer, f"_{use}_dense") for use in ("query", "key", "value", "output")}
    return {"": layer}


def own_variables(layer: Any) -> tuple[dict[str, Any], Arrange | None]:
    """By name, and what arranges them if we know the layer. Layers inside a model or a user's layer list their own."""
    if is_builtin(layer) and not isinstance(layer, keras.Model):
        found = layer.weights
        parts = _parts(layer).items()
        roles = {
            f"{use}{_ROLES[each.name]}": each for use, part in parts for each in part.weights if each.name in _ROLES
        }
        if len(roles) == len(found):
            return roles, partial(_arrange, layer)
    else:
        found = [*layer._trainable_variables, *layer._non_trainable_variables]
    floats = [each for each in found if keras.backend.is_float_dtype(each.dtype)]
    return {f"{each.name} {position + 1}": each for position, each in enumerate(floats)}, None


def _arrange(layer: Any, weights: Named) -> Named:
    is_gru = isinstance(getattr(layer, "forward_layer", layer), keras.layers.GRU | keras.layers.GRUCell)
    found = {}
    for role, each in weights.items():
        if is_gru:
            update, reset, candidate = np.split(each, 3, axis=-1)
            each = np.concatenate([reset, update, candidate], axis=-1)
        if is_gru and role.endswith("bias") and each.ndim == 2:
            found[role], found[role.replace("bias", "recurrent bias")] = each
        elif isinstance(layer, keras.layers.MultiHeadAttention):
            # The heads have an axis of their own.
            rows = (-1, each.shape[-1]) if role == "output kernel" else (len(each), -1)
            found[role] = each.reshape(rows if role.endswith("kernel") else -1)
        elif isinstance(layer, keras.layers.DepthwiseConv1D | keras.layers.DepthwiseConv2D) and role == "kernel":
            found[role] = each.reshape(*each.shape[:-2], 1, -1)
        else:
            found[role] = each
    return found


def settings(layer: Any) -> dict[str, object]:
    layer = getattr(layer, "forward_layer", layer)
    return {shared: getattr(layer, own) for own, shared in _SETTINGS.items() if hasattr(layer, own)}
