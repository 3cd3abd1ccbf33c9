"""Snapshots of a model that are used after the weights, whose storage they share, have moved on."""

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.tensors import can_sample, tensors_in
from nndoctor.evidence.records import StaleSnapshot
from nndoctor.recording.patches import RAISED, Finish
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import Place, to_sites, user_places
from nndoctor.recording.weak_table import WeakTable

MOST_RECORDS = 8


@dataclass
class _Taken:
    step: int
    parameter: int
    places: tuple[Place, ...]


class Snapshots:
    def __init__(self, recorder: Recorder, inventory: Inventory) -> None:
        self._recorder = recorder
        self._inventory = inventory
        self._taken: WeakTable[_Taken] = WeakTable()
        """By one tensor of the dict, so that it survives a shallow copy and not a deep one."""
        self._records = 0

    def taking(self, module: nn.Module, /, *args: Any, **kwargs: Any) -> Finish | None:
        def finish(state: Any) -> None:
            with torch._C.DisableTorchFunction():
                weights = next((each for each in module.parameters() if each.requires_grad and can_sample(each)), None)
                for tensor in tensors_in(state) if weights is not None and state is not RAISED else ():
                    if weights is not None and tensor is not weights and _shares(tensor, weights):
                        self.aliased(weights, tensor)
                        break

        # A model asks each of its layers, and tells them where to put it.
        return None if args or "destination" in kwargs else finish

    def aliased(self, weights: Tensor, alias: Tensor) -> None:
        self._taken[alias] = _Taken(self._recorder.step, self._inventory.identify(weights), user_places(1))

    def saving(self, obj: Any = None, *_: Any, **__: Any) -> None:
        self._using(obj, None)

    def loading(self, module: nn.Module, /, state_dict: Any = None, *_: Any, **__: Any) -> None:
        self._using(state_dict, module)

    def _using(self, state: Any, module: nn.Module | None) -> None:
        recorder = self._recorder
        for tensor in tensors_in(state):
            taken = self._taken.get(tensor)
            if taken is None or taken.step == recorder.step or self._records >= MOST_RECORDS:
                continue
            weights = self._inventory.tensors().get(taken.parameter)
            with torch._C.DisableTorchFunction():
                if weights is None or not _shares(tensor, weights):
                    continue
            use: Literal["saved", "loaded back", "loaded elsewhere"] = "saved"
            if module is not None:
                use = "loaded back" if any(each is weights for each in module.parameters()) else "loaded elsewhere"
            self._records += 1
            sites = to_sites((*taken.places, *user_places(1)))
            recorder.emit(StaleSnapshot(recorder.step, taken.step, taken.parameter, use, sites))
            return


def _shares(tensor: Tensor, weights: Tensor) -> bool:
    return can_sample(tensor) and tensor.data_ptr() == weights.data_ptr()
