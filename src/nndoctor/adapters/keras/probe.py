"""Looking into a model on one batch: where data meets the first weights, its layers, and how the output is made."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import keras
import numpy as np
from keras.src.backend.common.masking import get_keras_mask

from nndoctor.adapters.keras.backend import Backend, Tensor, variables
from nndoctor.adapters.keras.calls import Call, activation_name, births, is_float, stateless_pass, tensors_in, to_array
from nndoctor.adapters.keras.layers import NORMALISATIONS, channel_axis, cut, find_layers
from nndoctor.recording.arrays import Array, corner
from nndoctor.recording.head import NORMALISING, RANGES, Stage, elementwise_activation
from nndoctor.recording.inputs import MOST_ENTRIES, Entry, leading_rows
from nndoctor.recording.layers import LayerOutput
from nndoctor.recording.sites import to_sites

LONGEST_HEAD = 8


@dataclass
class Output:
    values: Array
    """Cut to `corner` of its shape."""
    shape: tuple[int, ...]
    mask: Array | None
    stages: list[Stage]
    keeps_logits: bool


@dataclass
class Observation:
    entries: list[Entry]
    outputs: list[Output]
    added_losses: int
    layers: list[LayerOutput]


class Probe:
    """For inputs of one shape. A compiled pass hands back only tensors, so tracing leaves a plan to read them by."""

    def __init__(self, backend: Backend, model: Any, identify: Callable[[Any], int | None]) -> None:
        self._identify = identify
        self._plan: Callable[[list[Array]], Observation]
        self._run = backend.compile(lambda values, inputs: self._trace(model, values, inputs), model)

    def observe(self, values: Sequence[Tensor], inputs: Any) -> Observation:
        tensors = self._run(list(values), inputs)
        return self._plan([to_array(each) for each in tensors])

    def _trace(self, model: Any, values: Sequence[Tensor], inputs: Any) -> list[Tensor]:
        made = stateless_pass(model, values, inputs)
        result, calls, added_losses = made.outputs, made.calls, len(made.added_losses)
        wanted: list[Tensor] = []

        def fetch(tensor: Tensor) -> int:
            wanted.append(tensor)
            return len(wanted) - 1

        def part(tensor: Tensor) -> int:
            return fetch(tensor[corner(tensor.shape)] if math.prod(tensor.shape) > 1 << 15 else tensor)

        entries = [(entry, fetch(tensor[: leading_rows(tensor.shape)])) for entry, tensor in _entries(calls)]
        outputs = []
        for tensor in tensors_in(result):
            mask = get_keras_mask(tensor)
            stages = [(stage, None if each is None else part(each)) for stage, each in _stages(tensor, calls)]
            blank = Output(np.empty(0), tuple(tensor.shape), None, [], hasattr(tensor, "_keras_logits"))
            outputs.append((blank, part(tensor), None if mask is None else fetch(mask), stages))

        layers = [
            (
                each.layer,
                fetch(cut(each.output)),
                None if each.inline is None else fetch(cut(each.inline)),
                next(
                    (fetch(values[at]) for at, own in enumerate(variables(model)) if own is each.recurrent_matrix), None
                )
                if each.recurrent_matrix is not None
                else None,
            )
            for each in find_layers(calls, self._identify)
        ]

        def plan(arrays: list[Array]) -> Observation:
            def read(at: int | None) -> Array | None:
                return None if at is None else arrays[at]

            return Observation(
                [
                    replace(entry, values=arrays[at].astype(int if entry.tokens else np.float32))
                    for entry, at in entries
                ],
                [
                    replace(
                        blank,
                        values=arrays[at],
                        mask=read(mask),
                        stages=[replace(stage, values=read(each)) for stage, each in stages],
                    )
                    for blank, at, mask, stages in outputs
                ],
                added_losses,
                [_measured(layer, arrays[at], read(inline), read(matrix)) for layer, at, inline, matrix in layers],
            )

        self._plan = plan
        return wanted


def _measured(layer: LayerOutput, values: Array, inline: Array | None, matrix: Array | None) -> LayerOutput:
    if inline is not None and (name := elementwise_activation(values, inline)):
        return replace(layer, values=inline, activation=name, activation_sites=layer.sites)
    return replace(layer, values=values, recurrent_matrix=matrix)


def _entries(calls: Sequence[Call]) -> Iterator[tuple[Entry, Tensor]]:
    """The weighted layers whose input has been through no weights."""
    modelled: dict[int, bool] = {id(each): False for each in calls[-1].inputs}
    any_weights = False
    found = 0
    for call in calls:
        # A tensor that no layer made comes from inline code, which may have used anything before it.
        through = [modelled.get(id(each), any_weights) for each in call.inputs]
        if call.weighted and through and not through[0] and found < MOST_ENTRIES and len(call.inputs[0].shape):
            found += 1
            data = call.inputs[0]
            looks_up = hasattr(call.layer, "embeddings") or (call.is_container and not is_float(data))
            normalised = any(
                type(later.layer).__name__ in NORMALISATIONS and later.inputs[0] is call.outputs[0] for later in calls
            )
            sites = to_sites(filter(None, [births.place(call.layer)]))
            name, axis = type(call.layer).__name__, None if call.is_container else channel_axis(call.layer)
            yield Entry(name, sites, np.empty(0), tuple(data.shape), looks_up, normalised, axis), data
        any_weights = any_weights or call.weighted
        for each in call.outputs:
            modelled.setdefault(id(each), any_weights if call.is_container else call.weighted or any(through))


def _stages(tensor: Tensor, calls: Sequence[Call]) -> list[tuple[Stage, Tensor | None]]:
    stages: list[tuple[Stage, Tensor | None]] = []
    earlier = list(calls)
    while earlier and len(stages) < LONGEST_HEAD:
        made = [index for index, call in enumerate(earlier) if any(each is tensor for each in call.outputs)]
        if not made:
            break
        call, earlier = earlier[made[0]], earlier[: made[0]]
        if call.weighted:
            return [*_last_layer(call, tensor), *stages]
        stages.insert(0, (_activation_stage(call, tensor), tensor))
        # A container made this in inline code, presumably from the latest result that it had.
        sources = earlier[-1].outputs if call.is_container and earlier else call.inputs
        if not sources:
            break
        tensor = sources[0]
    return [(Stage(None, stages[0][0].sites if stages else ()), None), *stages]


def _activation_stage(call: Call, tensor: Tensor) -> Stage:
    layer = getattr(call.layer, "layer", call.layer)
    name = None if call.is_container else activation_name(layer)
    if name in NORMALISING:
        return Stage(None, call.sites, name, len(tensor.shape) - 1, tensor.shape[-1])
    return Stage(None, call.sites, name if name in RANGES else None, rearranges=name == "linear")


def _last_layer(call: Call, tensor: Tensor) -> list[tuple[Stage, Tensor | None]]:
    """A layer with weights applies its activation inside, where the scores cannot be had."""
    unknown = Stage(None, call.sites)
    function = None if call.is_container else getattr(getattr(call.layer, "layer", call.layer), "activation", None)
    stage = _activation_stage(call, tensor)
    if not call.is_container and (function is None or stage.rearranges):
        return [(unknown, tensor)]
    if stage.activation or function is None:
        return [(unknown, None), (stage, tensor)]
    # The user's own function is tried on made-up scores instead.
    shape = [min(size, 64) for size in tensor.shape]
    scores = keras.ops.convert_to_tensor(np.sin(np.arange(1, math.prod(shape) + 1)).reshape(shape) * 8, "float32")
    return [(unknown, scores), (unknown, function(scores)), (Stage(None, call.sites, rearranges=True), tensor)]
