"""The weights and settings of PyTorch's layers, in the terms that `compare` shares between frameworks."""

import re
from collections.abc import Collection

import numpy as np
from torch import nn

from nndoctor.recording.transcripts import Arrange, Named

_KERNEL = {"weight": "kernel", "bias": "bias"}
_NORMALISATION = {"weight": "scale", "bias": "shift", "running_mean": "mean", "running_var": "variance"}
_RECURRENT = {"weight_ih": "kernel", "weight_hh": "recurrent kernel", "bias_ih": "bias", "bias_hh": "recurrent bias"}
_ATTENTION = ("in_proj_weight", "in_proj_bias", "out_proj.weight", "out_proj.bias")
_SETTINGS = {"eps": "epsilon", "stride": "strides", "dilation": "dilation", "num_heads": "heads"}


def _role(module: nn.Module, name: str) -> str | None:
    if isinstance(module, nn.Linear | nn.modules.conv._ConvNd):
        return _KERNEL.get(name)
    if isinstance(module, nn.modules.batchnorm._NormBase | nn.LayerNorm | nn.GroupNorm | nn.RMSNorm):
        return _NORMALISATION.get(name)
    if isinstance(module, nn.Embedding):
        return "table" if name == "weight" else None
    parts = re.fullmatch(r"(\w+_[ih]h)(?:_l(\d+))?(_reverse)?", name)
    if isinstance(module, nn.RNNBase | nn.RNNCellBase) and parts:
        level = f"level {int(parts[2]) + 1} " if int(parts[2] or 0) else ""
        return f"{level}{'backward ' if parts[3] else ''}{_RECURRENT[parts[1]]}"
    return None


def _attention(weights: Named) -> Named:
    found: Named = {}
    for role, name in _KERNEL.items():
        if f"in_proj_{role}" in weights:
            parts = [*np.split(weights[f"in_proj_{role}"], 3), weights[f"out_proj.{role}"]]
            found |= {f"{use} {name}": x.T for use, x in zip(("query", "key", "value", "output"), parts, strict=True)}
    return found


def arrangement(module: nn.Module, names: Collection[str]) -> Arrange | None:
    if isinstance(module, nn.MultiheadAttention) and set(names) <= set(_ATTENTION):
        return _attention
    roles = {name: role for name in names if (role := _role(module, name))}
    if len(roles) < len(names):
        return None
    return lambda weights: {
        roles[name]: np.moveaxis(each, (0, 1), (-1, -2)) if roles[name].endswith("kernel") else each
        for name, each in weights.items()
    }


def settings(module: nn.Module) -> dict[str, object]:
    found = {shared: vars(module)[own] for own, shared in _SETTINGS.items() if vars(module).get(own) is not None}
    return found | ({"reset_after": True} if isinstance(module, nn.GRU | nn.GRUCell) else {})
