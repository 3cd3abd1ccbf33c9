"""The modes in which dropout and batch normalisation are really called, in training and in evaluation."""

import sys
from typing import Any, Literal

import keras

from nndoctor.adapters.keras.calls import births
from nndoctor.evidence.records import ModalLayer
from nndoctor.recording.sites import to_sites
from nndoctor.recording.weak_table import WeakTable

Phase = Literal["training", "evaluation"]
MOST_MODAL = 8


class Modes:
    """A compiled step calls its layers only while it is traced, which is enough."""

    def __init__(self) -> None:
        self.phase: Phase | None = None
        self._active: dict[Phase, WeakTable[bool]] = {"training": WeakTable(), "evaluation": WeakTable()}

    def is_idle(self) -> bool:
        torch = sys.modules.get("torch")
        return bool(torch and torch.compiler.is_compiling()) or self.phase is None

    def calling(self, layer: Any, /, *args: Any, training: Any = None, **_: Any) -> None:
        """Building a model calls it in inference mode too, so any call in training mode counts."""
        if self.phase and not (active := self._active[self.phase]).get(layer):
            active[layer] = training is True or (len(args) > 1 and args[1] is True)

    def of(self, model: Any, phase: Phase) -> tuple[ModalLayer, ...]:
        # A model inside another is often held in inference mode on purpose, to fine-tune it.
        inner = [each for each in model._flatten_layers(include_self=False) if isinstance(each, keras.Model)]
        nested = {id(layer) for each in inner for layer in each._flatten_layers()}
        found: dict[ModalLayer, None] = {}
        for layer in model._flatten_layers():
            active, rate = self._active[phase].get(layer), float(getattr(layer, "rate", 0))
            if active is None or not layer.trainable or (not active and id(layer) in nested):
                continue
            sites, by_call = to_sites(filter(None, [births.place(layer)])), active != (phase == "training")
            if isinstance(layer, keras.layers.BatchNormalization):
                found[ModalLayer("batch normalisation", sites, active, by_call=by_call)] = None
            elif rate:
                found[ModalLayer("dropout", sites, active, rate, by_call)] = None
        return tuple(sorted(found, key=lambda each: (not each.by_call, -each.rate)))[:MOST_MODAL]
