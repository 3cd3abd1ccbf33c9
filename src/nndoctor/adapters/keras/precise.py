"""Running a model in float64."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend, Tensor
from nndoctor.adapters.keras.calls import Call, activation_name, is_float, tapped, to_array
from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import JITTER, Part, Precise, UnfitError, require_room_for_float64


@contextlib.contextmanager
def _widened(model: Any) -> Iterator[None]:
    if not hasattr(keras.config, "set_x64_mode"):
        raise UnfitError("this version of Keras cannot be told to compute in float64")
    with contextlib.ExitStack() as undo:
        undo.callback(keras.config.set_x64_mode, keras.config.x64_mode())
        undo.callback(keras.config.set_floatx, keras.config.floatx())
        keras.config.set_x64_mode("explicit_x64")
        keras.config.set_floatx("float64")
        for layer in model._flatten_layers():
            undo.callback(vars(layer).__setitem__, "_dtype_policy", layer._dtype_policy)
            vars(layer)["_dtype_policy"] = keras.DTypePolicy("float64")
        yield


def _tensor(values: Array) -> Tensor:
    return keras.ops.convert_to_tensor(values, values.dtype.name)


@contextlib.contextmanager
def in_float64(
    backend: Backend,
    model: Any,
    output: Callable[..., Tensor],
    values: Sequence[Array],
    ids: Sequence[int | None],
    inputs: Any,
) -> Iterator[Precise]:
    """The number is a random projection of the output: Keras's losses have float32 built in."""
    require_room_for_float64(sum(each.size for each in values))
    generator = np.random.default_rng(0)
    arrays = [each.astype(np.float64) if each.dtype.kind == "f" else each for each in values]
    places = {known: at for at, known in enumerate(ids) if known}
    for at in places.values():
        arrays[at] = arrays[at] + JITTER * generator.standard_normal(arrays[at].shape)

    def project(tensors: Sequence[Tensor]) -> Tensor:
        result = output(tensors, inputs)
        if keras.backend.standardize_dtype(result.dtype) != "float64":
            raise UnfitError("the model's output stays in float32")
        return keras.ops.sum(result * _tensor(np.random.default_rng(1).standard_normal(tuple(result.shape))))

    def gradients(tensors: Sequence[Tensor]) -> list[Tensor]:
        def with_trained(trained: Sequence[Tensor]) -> Tensor:
            replaced = dict(zip(places.values(), trained, strict=True))
            return project([replaced.get(at, each) for at, each in enumerate(tensors)])

        return backend.gradients(with_trained, [tensors[at] for at in places.values()])

    with _widened(model):
        tensors, forward = list(map(_tensor, arrays)), backend.compile(project, model)

        def value(parameter: int, nudge: Array) -> float:
            at = places[parameter]
            return float(to_array(forward([*tensors[:at], _tensor(arrays[at] + nudge), *tensors[at + 1 :]])))

        def parts() -> list[Part]:
            with tapped(None) as made:
                output(tensors, inputs)
            own = [each for each in made.calls if _is_users(each.layer) and len(each.inputs) == 1]
            return [_part(backend, partial(output, tensors), each) for each in own if is_float(each.inputs[0])]

        found = dict(zip(places, map(to_array, backend.compile(gradients, model)(tensors)), strict=True))
        yield Precise(dict(reversed(found.items())), value, parts)


def _is_users(layer: Any) -> bool:
    own_activation = hasattr(layer, "activation") and activation_name(layer) is None
    return own_activation or isinstance(layer, keras.layers.Lambda) or not type(layer).__module__.startswith("keras.")


def _part(backend: Backend, run: Callable[..., Tensor], call: Call) -> Part:
    given = to_array(call.inputs[0]).astype(np.float64)

    def backward(incoming: Array) -> Array:
        def project(tensors: Sequence[Tensor]) -> Tensor:
            return keras.ops.sum(run(tensors[0], layer=call.layer) * _tensor(incoming))

        return to_array(backend.gradients(project, [_tensor(given)])[0])

    def forward(values: Array) -> Array:
        return to_array(run(_tensor(values), layer=call.layer))

    composite = bool(call.layer._layers or call.layer.weights)
    return Part(type(call.layer).__name__, call.sites, given, forward, backward, composite)
