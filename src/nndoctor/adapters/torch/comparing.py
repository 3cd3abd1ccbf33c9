"""The `Transcriber` for PyTorch."""

import contextlib
from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from nndoctor.adapters.torch.comparing_weights import arrangement, settings
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.tensors import tensors_in, to_array
from nndoctor.errors import NndoctorError
from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import (
    Backward,
    LayerCall,
    LayerWeights,
    Named,
    Transcript,
    Value,
    require_one_number,
)
from nndoctor.recording.undisturbed import undisturbed


def _floats(value: object) -> list[Tensor]:
    return [each for each in tensors_in(value) if each.is_floating_point()]


class _Listener:
    """Hooks for every module, and the calls that they saw."""

    def __init__(self) -> None:
        self.calls: list[LayerCall] = []
        self.dtypes: set[str] = set()
        self.hooks = contextlib.ExitStack()
        self._open: list[tuple[int, list[Value]]] = []

    def value(self, tensor: Tensor) -> Value:
        # Copied and hooked at once, because an in-place operation may follow.
        value = Value(to_array(tensor))
        self.dtypes.add(str(tensor.dtype).removeprefix("torch."))
        if tensor.requires_grad:
            self.hooks.enter_context(tensor.register_hook(partial(self._receive, value)))
        return value

    def _receive(self, value: Value, gradient: Tensor | None) -> None:
        value.gradient = None if gradient is None else to_array(gradient)

    def listen(self, name: str, module: nn.Module) -> None:
        self.hooks.enter_context(module.register_forward_pre_hook(self._before, with_kwargs=True))
        self.hooks.enter_context(module.register_forward_hook(partial(self._after, name)))

    def _before(self, module: nn.Module, args: Any, kwargs: Any) -> None:
        self._open.append((len(self.calls), [self.value(each) for each in _floats(args) or _floats(kwargs)]))

    def _after(self, name: str, module: nn.Module, args: Any, result: Any) -> Any:
        earlier, inputs = self._open.pop()
        if not (outputs := _floats(result)):
            return None
        first = output = outputs[0]
        if first._is_view():
            # The hook of a view never fires once the view has been changed in place.
            output = first.clone()
            result = tree_map_only(Tensor, lambda each: output if each is first else each, result)
        call = LayerCall(name, type(module).__name__, inputs, self.value(output), settings=settings(module))
        call.encloses = len(self.calls) > earlier
        self.calls.append(call)
        return result


def transcribe(
    model: nn.Module, inputs: Any, weights: Mapping[str, Named], backward: Backward, *, batch_statistics: bool
) -> Transcript:
    model = getattr(model, "_orig_mod", model)
    own = dict(chain(model.named_parameters(remove_duplicate=False), model.named_buffers(remove_duplicate=False)))
    if any(map(nn.parameter.is_lazy, own.values())):
        raise NndoctorError("a lazy layer has no weights yet, and comparing would make them: call the model once first")
    modules = {name: each for name, each in model.named_modules() if "parametrizations" not in name.split(".")}
    like = next(iter(_floats(list(own.values())[:64])), None)
    devices = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    listener = _Listener()
    with (
        undisturbed(model.modules()),
        torch.random.fork_rng(devices=devices),
        torch.inference_mode(False),
        torch.enable_grad(),
        listener.hooks,
    ):
        state = _private_state(own, weights)
        for name, module in modules.items():
            module.training = batch_statistics and isinstance(module, nn.modules.batchnorm._BatchNorm)
            listener.listen(name, module)
        leaves = tree_map_only((np.ndarray, Tensor), partial(_as_input, like), inputs)
        given = tree_map_only(Tensor, Tensor.clone, leaves)
        taken = [listener.value(each) for each in _floats(given)]
        args, kwargs = ((), given) if isinstance(given, dict) else (given, {})
        result = torch.func.functional_call(model, state, args, kwargs)
        outputs = _floats(result)
        made = Transcript(taken, listener.calls, [listener.value(each) for each in outputs], listener.dtypes)
        owned = _owned(state, {call.name for call in made.calls}, outputs)
        gradients = {} if backward is None else _backward(made, result, backward, state, _floats(leaves))
    for call in made.calls:
        if tensors := owned.pop(call.name, None):
            call.weights = LayerWeights(
                {name: to_array(each) for name, each in tensors.items()},
                arrangement(modules[call.name], tensors),
                {name: gradients[id(each)] for name, each in tensors.items() if id(each) in gradients},
            )
        call.name = call.name or "model"
    made.calls = [call for call in made.calls if call.weights or not call.encloses]
    return made


def _as_input(like: Tensor | None, given: Array | Tensor) -> Tensor:
    tensor = given.detach().clone() if isinstance(given, Tensor) else torch.from_numpy(given.copy())
    if not tensor.is_floating_point():
        return tensor if like is None else tensor.to(like.device)
    return (tensor if like is None else tensor.to(like)).requires_grad_()


def _private_state(own: Mapping[str, Tensor], weights: Mapping[str, Named]) -> dict[str, Tensor]:
    """Copies, so that the model's gradients and running statistics stay as they are. Tied weights stay tied."""
    copies = {id(each): each.detach().clone() for each in own.values()}
    for layer, values in weights.items():
        for name, value in values.items():
            original = own[f"{layer}.{name}"] if f"{layer}.{name}" in own else own[name]
            copies[id(original)].copy_(torch.from_numpy(value))
    for each in own.values():
        copies[id(each)].requires_grad_(isinstance(each, nn.Parameter) and each.is_floating_point())
    return {name: copies[id(each)] for name, each in own.items()}


def _owned(state: Mapping[str, Tensor], called: set[str], outputs: list[Tensor]) -> dict[str, dict[str, Tensor]]:
    """Each weight belongs to the nearest module above it that ran. Those of unused layers belong to none."""
    graph = LiveGraph(*(each for each in outputs if each.grad_fn))
    used = set(map(id, graph.leaves))
    owned: dict[str, dict[str, Tensor]] = {}
    for path, tensor in state.items():
        owner = path.rpartition(".")[0]
        is_weight = tensor.requires_grad or path.endswith(("running_mean", "running_var"))
        if is_weight and (owner in called or id(tensor) in used):
            while owner and owner not in called:
                owner = owner.rpartition(".")[0]
            owned.setdefault(owner, {})[path.removeprefix(owner).lstrip(".")] = tensor
    return owned


def _backward(
    made: Transcript, result: Any, backward: Backward, state: Mapping[str, Tensor], inputs: list[Tensor]
) -> dict[int, Array]:
    """Fill in the gradients of the values, and give those of the weights by the tensor's id."""
    if callable(backward):
        loss = backward(result)
        require_one_number(loss.shape if isinstance(loss, Tensor) else None)
        made.loss = float(loss.detach())
    else:
        seeds = zip(_floats(result), backward or (), strict=True)
        loss = sum((each * torch.from_numpy(seed.copy()).to(each)).sum() for each, seed in seeds)
    # What no gradient reaches has one of zero, which must not pass for one that was not measured.
    for value in (*made.inputs, *(call.output for call in made.calls)):
        value.gradient = np.zeros_like(value.array)
    leaves = [*(each for each in state.values() if each.requires_grad), *inputs]
    found = torch.autograd.grad(loss, leaves, materialize_grads=True) if loss.requires_grad else None
    return {
        id(leaf): to_array(each.to_dense())
        for leaf, each in zip(leaves, found or map(torch.zeros_like, leaves), strict=True)
    }
