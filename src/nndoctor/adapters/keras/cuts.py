"""Finding where the gradient stops, for layers whose weights have not moved."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend, Tensor
from nndoctor.adapters.keras.calls import Call, is_float, stateless_pass, tensors_in, to_array
from nndoctor.evidence.records import Site
from nndoctor.recording.sites import to_sites

MOST_CALLS = 512


def find_cut(
    backend: Backend, model: Any, values: Sequence[Tensor], inputs: Any, is_still: Callable[[Any], bool]
) -> tuple[list[Any], str, tuple[Site, ...]] | None:
    """The variables whose layers shape the output and get no gradient from it, and the name and lines of the cut."""
    calls: list[Call] = []
    count = min(MOST_CALLS, 4 * len(model._flatten_layers()) + len(getattr(model, "operations", ())))

    def output(nudges: Sequence[Tensor]) -> Tensor:
        """Adding a number to each call's result makes that result something to take a gradient by."""

        def nudged(index: int, result: Any) -> Any:
            if index >= count or not (keras.ops.is_tensor(result) and is_float(result)):
                return result
            return result + keras.ops.cast(nudges[index], result.dtype)

        result, calls[:] = stateless_pass(model, values, inputs, nudged)
        # The sine keeps a softmax from summing to a constant.
        return sum(keras.ops.sum(keras.ops.sin(keras.ops.cast(each, "float32"))) for each in tensors_in(result))

    zeros = [keras.ops.convert_to_tensor(np.float32(0)) for _ in range(count)]
    connected = backend.connected(output, zeros, model)
    single = [len(call.outputs) == 1 and is_float(call.outputs[0]) for call in calls]
    cut_off = [index for index in range(min(count, len(calls))) if single[index] and not connected[index]]
    reached = {id(call.layer) for index, call in enumerate(calls) if index not in cut_off}
    still = [
        index
        for index in cut_off
        if id(calls[index].layer) not in reached
        and any(map(is_still, getattr(calls[index].layer, "trainable_weights", ())))
    ]
    if not still:
        return None
    layers = [calls[index].layer for index in still]
    after = calls[cut_off[-1] + 1]
    is_cut = not after.weighted and not after.is_container
    sites = (
        after.sites
        if is_cut or not after.caller
        else to_sites([calls[cut_off[-1]].caller or after.caller, after.caller])
    )
    # An unused branch has no gradient either, but then its values do not matter.
    run = backend.compile(output, model)
    pushed = [keras.ops.convert_to_tensor(np.float32(index in still)) for index in range(count)]
    if to_array(run(zeros)) == to_array(run(pushed)):
        return None
    operation = type(after.layer).__name__ if is_cut else "an operation without a gradient"
    return [variable for layer in layers for variable in layer.trainable_weights], operation, sites
