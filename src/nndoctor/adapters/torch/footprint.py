"""What took the memory of a run that ran out of it."""

import contextlib
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from nndoctor.adapters.torch.inventory import Inventory, births, owned
from nndoctor.adapters.torch.tensors import is_readable, main_input, tensors_in
from nndoctor.evidence.records import OutOfMemory
from nndoctor.recording.footprint import failing_sites, loaded_data
from nndoctor.recording.memory import size_of
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.undisturbed import undisturbed


@dataclass(slots=True)
class FedCall:
    module: weakref.ref[nn.Module]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    with_gradients: bool


def device_memory() -> tuple[int, int] | None:
    if not (torch.cuda.is_initialized() and (used := torch.cuda.memory_allocated())):
        return None
    return used, torch.cuda.get_device_properties(torch.cuda.current_device()).total_memory - used


def _total(tensors: Iterable[Tensor]) -> int:
    return sum({each.data_ptr(): each.nbytes for each in tensors if is_readable(each)}.values())


def measure_footprint(recorder: Recorder, error: BaseException, call: FedCall, inventory: Inventory) -> OutOfMemory:
    model = call.module() or nn.Module()
    inputs = main_input(tensors_in((call.args, call.kwargs)))
    on_cpu = inputs is None or inputs.is_cpu
    own = _total(model.parameters())
    alike = [each for each in births.living() if type(each) is type(model) and _total(each.parameters()) == own]
    state = 0
    for optimizer, _ in inventory.optimizers():
        # Before the first update there is no state yet: Adam will keep two numbers for each weight.
        settings = optimizer.param_groups[0]
        copies = 2 if "betas" in settings else int(bool(settings.get("momentum") or "eps" in settings))
        state += (1 + copies) * _total(each for each in owned(optimizer) if each.requires_grad)
    return OutOfMemory(
        recorder.step,
        failing_sites(error),
        recorder.memory.capacity(),
        weights=own,
        optimizer=state,
        duplicates=_total(each for copy in (model, *alike) for each in copy.parameters()) - own,
        data=sum(size_of(each) for each in loaded_data(error) if getattr(each, "is_cpu", True) == on_cpu),
        rows=len(inputs) if inputs is not None and inputs.ndim else None,
        activations=_activations(model, call),
        with_gradients=call.with_gradients,
    )


def _activations(model: nn.Module, call: FedCall) -> int | None:
    """From a pass on tensors that have shapes and no values. A model that reads its values cannot make one."""

    def without_values(tensor: Tensor) -> Tensor:
        return torch.empty_like(tensor, device="meta", requires_grad=tensor.requires_grad)

    state = {name: without_values(each) for name, each in (*model.named_parameters(), *model.named_buffers())}
    weights = {each.untyped_storage()._cdata for each in state.values()}
    saved: dict[int, Tensor] = {}

    def save(tensor: Tensor) -> Tensor:
        saved[tensor.untyped_storage()._cdata] = tensor
        return tensor

    with contextlib.suppress(Exception), undisturbed(model.modules()), torch.enable_grad(), torch.device("meta"):
        with torch.autograd.graph.saved_tensors_hooks(save, lambda tensor: tensor):
            inputs = tree_map_only(Tensor, without_values, (call.args, call.kwargs))
            for output in tensors_in(torch.func.functional_call(model, state, *inputs)):
                save(output)
        sizes = [each.untyped_storage().nbytes() for key, each in saved.items() if key not in weights]
        # An operation needs room for its result beside its operand, and the backward pass for their gradients.
        return 2 * max(sizes) + (sum(sizes) if call.with_gradients else 0)
    return None
