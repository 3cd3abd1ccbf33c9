"""Training and inference mode: where it was set, and the layers that it changes."""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.modules.dropout import _DropoutNd

from nndoctor.evidence.records import ModalLayer
from nndoctor.recording.patches import Finish
from nndoctor.recording.sites import Place, to_sites, user_places
from nndoctor.recording.weak_table import WeakTable

MOST_MODAL = 8


class Modes:
    def __init__(self) -> None:
        self._set_at: WeakTable[tuple[Place, ...]] = WeakTable()
        self._switching = False

    def is_switching(self) -> bool:
        """A model passes the call on to each of its layers."""
        return torch.compiler.is_compiling() or self._switching

    def switching(self, module: nn.Module, /, *_: Any, **__: Any) -> Finish:
        self._set_at[module] = user_places(1)
        self._switching = True
        return lambda _: setattr(self, "_switching", False)

    def set_at(self, module: nn.Module) -> tuple[Place, ...]:
        return self._set_at.get(module) or ()


def modal_layers(model: nn.Module, place: Callable[[nn.Module], Place | None]) -> tuple[ModalLayer, ...]:
    found: dict[ModalLayer, None] = {}
    for each in model.modules():
        if isinstance(each, _DropoutNd) and each.p > 0:
            found[ModalLayer("dropout", to_sites(filter(None, [place(each)])), each.training, float(each.p))] = None
        elif isinstance(each, _BatchNorm) and each.track_running_stats and (each.training or _learns(each)):
            found[ModalLayer("batch normalisation", to_sites(filter(None, [place(each)])), each.training)] = None
    return tuple(found)[:MOST_MODAL]


def _learns(layer: nn.Module) -> bool:
    return any(each.requires_grad for each in layer.parameters())
