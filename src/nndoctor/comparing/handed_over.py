"""Reading the values that NumPy code, or a person, hands over."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from nndoctor.comparing.closeness import decimals_of
from nndoctor.comparing.steps import Side, Step, tolerance_of
from nndoctor.errors import NndoctorError
from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import LayerWeights, Named

KEYS = ("output", "grad", "weights", "weight_grads")


def as_numbers(given: Any, what: str) -> Array:
    """A copy. A framework's tensor will do, also one that has a graph."""
    torch = sys.modules.get("torch")
    try:
        array = np.array(given.detach().cpu().numpy() if torch and isinstance(given, torch.Tensor) else given)
    except (TypeError, ValueError) as error:
        raise NndoctorError(f"{what} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf" or not array.size:
        raise NndoctorError(f"{what} must be an array of numbers, and is {repr(given)[:60]}")
    return array


def _floats(given: Any, what: str) -> Array:
    array = as_numbers(given, what)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def _named(given: Any, what: str) -> Named:
    if not isinstance(given, Mapping):
        parts = given if isinstance(given, list | tuple) else [given]
        given = {f"array in place {position}": each for position, each in enumerate(parts, 1)}
    return {str(name): _floats(each, what) for name, each in given.items()}


def _step(index: int, name: str, entry: Any) -> Step:
    entry = entry if isinstance(entry, Mapping) else {"output": entry}
    if "output" not in entry or not set(entry) <= set(KEYS):
        raise NndoctorError(f"{name!r} needs the key 'output' and may have {KEYS[1:]}, but has {tuple(entry)}")
    step = Step(index, name, "", _floats(entry["output"], f"the output of {name!r}"))
    if entry.get("grad") is not None:
        gradient = _floats(entry["grad"], f"the grad of {name!r}")
        if gradient.squeeze().shape != step.value.squeeze().shape:
            raise NndoctorError(
                f"the grad of {name!r} has shape {gradient.shape}, and its output {step.value.shape}: "
                "'grad' is the gradient of the loss with respect to the layer's output, not its input"
            )
        step.gradient = gradient.reshape(step.value.shape)
    values, gradients = (_named(entry.get(key, ()), f"each of the {key} of {name!r}") for key in KEYS[2:])
    if values and gradients:
        shapes = [[each.squeeze().shape for each in named.values()] for named in (values, gradients)]
        if shapes[0] != shapes[1]:
            raise NndoctorError(f"the weights of {name!r} have shapes {shapes[0]}, but its weight_grads {shapes[1]}")
        gradients = {key: x.reshape(values[key].shape) for key, x in zip(values, gradients.values(), strict=True)}
    step.weights = LayerWeights(values, None, gradients) if values or gradients else None
    return step


def read_values(given: Any, *, written: bool) -> Side:
    if isinstance(given, list | tuple):
        given = {f"layer {position}": each for position, each in enumerate(given, 1)}
    if not isinstance(given, Mapping):
        given = {"output": given}
    steps: list[Step] = []
    for name, entry in given.items():
        if name != "loss":
            steps.append(_step(len(steps), str(name), entry))
            steps[-1].sources = steps[-2:-1]
    if not steps:
        raise NndoctorError("no values were handed over: give each layer's output under its name, in their order")
    arrays = [array for each in steps for array in (each.value, each.gradient) if array is not None]
    arrays += [array for each in steps if each.weights for array in each.weights.gradients.values()]
    side = Side(steps, [], steps[-1:], tolerance_of({each.dtype.name for each in arrays}), handed_over=True)
    if "loss" in given:
        loss = _floats(given["loss"], "'loss'")
        if loss.size != 1:
            raise NndoctorError(f"'loss' must be one number, and has shape {loss.shape}")
        side.loss = loss.item()
    decimals = [decimals_of(each) for each in arrays] if written else [None]
    side.decimals = None if None in decimals else max(each or 0 for each in decimals)
    return side
