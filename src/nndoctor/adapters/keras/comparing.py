"""The `Transcriber` for Keras, on any of its backends."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import keras
import numpy as np
from keras import ops

from nndoctor.adapters.keras.backend import Backend, Tensor, load_backend, variables
from nndoctor.adapters.keras.calls import Call, activation_name, is_float, tensors_in, to_array
from nndoctor.adapters.keras.comparing_weights import is_builtin, own_variables, settings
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
    return [each for each in tensors_in(value) if is_float(each)]


def _listed(layer: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The layers that make a step of the comparison. Only a model's own layers have unique names, hence the path."""
    inner = layer._layers if Call(layer, [], [], None).is_container else []
    if not isinstance(layer, keras.layers.InputLayer) and (not inner or own_variables(layer)[0]):
        yield path or layer.name, layer
    for each in inner:
        yield from _listed(each, f"{path}/{each.name}".lstrip("/"))


def _fused_activation(layer: Any) -> Any:
    has_kernel = isinstance(layer, keras.layers.Dense | keras.layers.EinsumDense) or hasattr(layer, "kernel_size")
    fused = has_kernel and is_builtin(layer) and not isinstance(layer, keras.layers.RNN)
    return layer.activation if fused and activation_name(layer) != "linear" else None


class _Pass:
    """One run of the model. Each value that has a gradient goes through `_mark`, in the same order on every run."""

    def __init__(self, layers: Mapping[str, Any], batch_statistics: bool, nudges: Iterator[Tensor] | None) -> None:
        self.calls: list[tuple[LayerCall, int, int]] = []
        """Each with the place of its output in `marked`, and the number of its inputs in `taken`."""
        self.marked: list[Tensor] = []
        self.taken: list[Tensor] = []
        self.inputs = self.outputs = slice(0)
        self._layers = layers
        self._batch_statistics = batch_statistics
        self._nudges = nudges

    def _mark(self, value: Any, chosen: list[Tensor]) -> Any:
        """Adding zeros changes nothing, and their gradient is the value's."""
        marked: dict[int, Tensor] = {}
        for each in chosen:
            zeros = None if self._nudges is None else ops.cast(next(self._nudges), each.dtype)
            marked[id(each)] = each if zeros is None else marked.get(id(each), each) + zeros
            self.marked.append(each)
        return keras.tree.map_structure(lambda each: marked.get(id(each), each), value)

    def run(self, model: Any, values: list[Tensor], inputs: Any) -> Any:
        state = zip(variables(model), self._mark(values, _floats(values)), strict=True)
        with undisturbed(model._flatten_layers()), keras.StatelessScope(list(state), initialize_variables=False):
            for name, layer in self._layers.items():
                # On the instance, and inside `__call__`, which still hands masks on. `undisturbed` takes it off again.
                activation = _fused_activation(layer)
                vars(layer).update({"activation": keras.activations.linear} if activation else {})
                vars(layer)["call"] = partial(self._call, name, layer, layer.call, activation)
            start = len(self.marked)
            inputs = self._mark(inputs, _floats(inputs))
            self.inputs = slice(start, len(self.marked))
            result = model(inputs, training=False) if model._call_has_training_arg else model(inputs)
        self.outputs = slice(len(self.marked), None)
        return self._mark(result, _floats(result))

    def _call(
        self, name: str, layer: Any, call: Callable[..., Any], activation: Any, /, *args: Any, **kwargs: Any
    ) -> Any:
        if self._batch_statistics and isinstance(layer, keras.layers.BatchNormalization):
            kwargs["training"] = True
        earlier = len(self.calls)
        result = call(*args, **kwargs)
        result = self._note(name, type(layer).__name__, args or kwargs, result, len(self.calls) > earlier)
        if activation:
            kind = getattr(activation, "__name__", type(activation).__name__)
            result = self._note(name, kind, result, activation(result), False)
        return result

    def _note(self, name: str, kind: str, given: Any, result: Any, encloses: bool) -> Any:
        if outputs := _floats(result):
            call = LayerCall(name, kind, [], Value(np.empty(0)), encloses=encloses)
            self.calls.append((call, len(self.marked), len(_floats(given))))
            self.taken += _floats(given)
        return self._mark(result, outputs[:1])


def transcribe(
    model: Any, inputs: Any, weights: Mapping[str, Named], backward: Backward, *, batch_statistics: bool
) -> Transcript:
    backend = load_backend()
    if backend is None:
        raise NndoctorError(f"Keras's {keras.backend.backend()} backend has no gradients: use another")
    if not model.built:
        raise NndoctorError(f"{model.name} has no weights yet, and comparing would make them: call it once first")
    # A layer that is shared keeps one name.
    layers = dict({id(layer): (name, layer) for name, layer in _listed(model)}.values())
    owned = {name: own_variables(layer) for name, layer in layers.items()}
    given = {id(owned[name][0][key]): each for name, values in weights.items() for key, each in values.items()}
    values = [
        ops.convert_to_tensor(given[id(each)], each.dtype) if id(each) in given else own
        for each, own in zip(variables(model), backend.weights(model, None), strict=True)
    ]
    inputs = keras.tree.map_structure(partial(_as_input, model.variable_dtype), inputs)
    inputs = list(inputs) if isinstance(inputs, tuple) else inputs
    new_pass = partial(_Pass, layers, batch_statistics)
    passes = []

    def forward(values: list[Tensor], inputs: Any) -> Any:
        passes.append(seen := new_pass(None))
        result = seen.run(model, values, inputs)
        return seen.marked, seen.taken, [_loss(backward, result)] if callable(backward) else []

    tensors, taken, losses = backend.compile(forward, model)(values, inputs)
    seen, marked = passes[-1], [Value(to_array(each)) for each in tensors]
    if backward is not None:
        found = _gradients(backend, model, new_pass, values, inputs, backward, [each.array for each in marked])
        for value, gradient in zip(marked, found, strict=True):
            value.gradient = gradient
    by_variable = dict(zip((id(each) for each in variables(model) if is_float(each)), marked, strict=False))
    inputs_taken = (Value(to_array(each)) for each in taken)
    for call, place, count in seen.calls:
        call.inputs, call.output = [next(inputs_taken) for _ in range(count)], marked[place]
        own, arrange = owned.pop(call.name, ({}, None))
        if own:
            held = {key: by_variable[id(each)] for key, each in own.items()}
            gradients = {key: each.gradient for key, each in held.items() if each.gradient is not None}
            call.weights = LayerWeights({key: each.array for key, each in held.items()}, arrange, gradients)
        call.settings = settings(layers[call.name])
    dtypes = {keras.backend.standardize_dtype(each.dtype) for each in tensors}
    loss = to_array(losses[0]).item() if losses else None
    return Transcript(marked[seen.inputs], [each[0] for each in seen.calls], marked[seen.outputs], dtypes, loss)


def _as_input(dtype: str, given: Any) -> Tensor:
    array = given if isinstance(given, np.ndarray) else to_array(given)
    return ops.convert_to_tensor(array.copy(), dtype if array.dtype.kind == "f" else None)


def _loss(backward: Backward, result: Any) -> Tensor:
    if callable(backward):
        loss = backward(result)
        require_one_number(loss.shape if ops.is_tensor(loss) else None)
        return ops.sum(loss)
    seeds = zip(_floats(result), backward or (), strict=True)
    return sum(ops.sum(each * ops.convert_to_tensor(seed.copy(), each.dtype)) for each, seed in seeds)


def _gradients(
    backend: Backend,
    model: Any,
    new_pass: Callable[[Iterator[Tensor]], _Pass],
    values: list[Tensor],
    inputs: Any,
    backward: Backward,
    marked: list[Array],
) -> list[Array]:
    """All at once, as the parts of one vector: a backend gives the gradient of one tensor."""
    ends = np.cumsum([0, *(math.prod(each.shape) for each in marked)]).tolist()

    def parts(vector: Any) -> Iterator[Any]:
        reshape = np.reshape if isinstance(vector, np.ndarray) else ops.reshape
        return (reshape(vector[ends[at] : ends[at + 1]], each.shape) for at, each in enumerate(marked))

    def gradient(zeros: Tensor, values: list[Tensor], inputs: Any) -> Tensor:
        return backend.gradients(
            lambda at: _loss(backward, new_pass(parts(at[0])).run(model, values, inputs)), [zeros]
        )[0]

    dtype = "float64" if any(each.dtype == np.float64 for each in marked) else "float32"
    return list(parts(to_array(backend.compile(gradient, model)(ops.zeros(ends[-1], dtype), values, inputs))))
