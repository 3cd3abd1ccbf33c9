"""What took the memory of a run that ran out of it."""

import math
from typing import Any

import keras

from nndoctor.adapters.keras.calls import births
from nndoctor.evidence.records import OutOfMemory
from nndoctor.recording.footprint import failing_sites, loaded_data
from nndoctor.recording.memory import size_of
from nndoctor.recording.recorder import Recorder


def _size(shape: Any, dtype: str) -> int:
    bits = "".join(filter(str.isdigit, dtype.partition("_")[0]))
    return math.prod(each or 1 for each in shape) * int(bits or 8) // 8


def _total(variables: Any) -> int:
    return sum({id(each): _size(each.shape, each.dtype) for each in variables}.values())


def measure_footprint(recorder: Recorder, error: BaseException, model: Any, rows: int | None) -> OutOfMemory:
    weights = _total(model.weights)
    models = [each for each in births.living() if isinstance(each, keras.Model) and _total(each.weights) == weights]
    # Only a model that was built from symbolic tensors knows the sizes of its layers' outputs.
    nodes = [
        layer._inbound_nodes[-1] for layer in model._flatten_layers() if layer._inbound_nodes and not layer._layers
    ]
    outputs = [_size(each.shape[1:], each.dtype) for node in nodes for each in node.outputs]
    return OutOfMemory(
        recorder.step,
        failing_sites(error),
        recorder.memory.capacity(),
        weights=weights,
        optimizer=_total(model.trainable_weights) + _total(model.optimizer.variables),
        duplicates=_total(each for copy in (model, *models) for each in copy.weights) - weights,
        data=sum(map(size_of, loaded_data(error))),
        rows=rows,
        activations=rows * (sum(outputs) + 2 * max(outputs)) if rows and outputs else None,
    )
