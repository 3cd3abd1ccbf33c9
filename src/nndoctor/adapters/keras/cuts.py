"""Finding where the gradient stops: before layers whose weights have not moved, and in the terms of `add_loss`."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend, Tensor
from nndoctor.adapters.keras.calls import Call, Pass, is_float, stateless_pass, tensors_in, to_array
from nndoctor.evidence.records import Site
from nndoctor.recording.sites import to_sites

MOST_CALLS = 512
MOST_ADDED_LOSSES = 4
UNNAMED = "an operation without a gradient"
# Inline code is not seen operation by operation. This only chooses among the few lines that the cut must lie on.
_WITHOUT_GRADIENT = re.compile(r"stop_gradient|detach|argmax|argmin|round|floor|ceil|sign|numpy|item\b|cast|[<>]")


class Nudged:
    """A model with a number added to each call's result, which makes that result something to take a gradient by."""

    def __init__(self, backend: Backend, model: Any, values: Sequence[Tensor], inputs: Any) -> None:
        self.latest: Pass
        self._backend = backend
        self._model = model
        self._values = values
        self._inputs = inputs
        self._count = min(MOST_CALLS, 4 * len(model._flatten_layers()) + len(getattr(model, "operations", ())))

    def _function(self, read: Callable[[Pass], Any]) -> Callable[[Sequence[Tensor]], Tensor]:
        def function(nudges: Sequence[Tensor]) -> Tensor:
            def nudge(index: int, result: Any) -> Any:
                if index >= self._count or not (keras.ops.is_tensor(result) and is_float(result)):
                    return result
                return result + keras.ops.cast(nudges[index], result.dtype)

            self.latest = stateless_pass(self._model, self._values, self._inputs, nudge)
            # The sine keeps a softmax from summing to a constant.
            parts = [keras.ops.sin(keras.ops.cast(each, "float32")) for each in tensors_in(read(self.latest))]
            return sum(map(keras.ops.sum, parts))

        return function

    def _nudges(self, pushed: Collection[int] = ()) -> list[Tensor]:
        return [keras.ops.convert_to_tensor(np.float32(index in pushed)) for index in range(self._count)]

    def gradient_reaches(self, read: Callable[[Pass], Any]) -> dict[int, bool]:
        """For each call that has one floating-point result, by its position."""
        connected = self._backend.connected(self._function(read), self._nudges(), self._model)
        calls = enumerate(self.latest.calls[: self._count])
        return {
            index: connected[index] for index, call in calls if len(call.outputs) == 1 and is_float(call.outputs[0])
        }

    def depends_on(self, read: Callable[[Pass], Any], calls: Collection[int]) -> bool:
        run = self._backend.compile(self._function(read), self._model)
        return bool(to_array(run(self._nudges())) != to_array(run(self._nudges(calls))))


def _trainable(call: Call) -> list[Any]:
    return list(getattr(call.layer, "trainable_weights", ()))


def find_cut(nudged: Nudged, is_still: Callable[[Any], bool]) -> tuple[list[Any], str, tuple[Site, ...]] | None:
    """The variables whose layers shape the output and get no gradient from it, and the name and lines of the cut."""

    def outputs(made: Pass) -> Any:
        return made.outputs

    cut_off = [index for index, reached in nudged.gradient_reaches(outputs).items() if not reached]
    calls = nudged.latest.calls
    reached = {id(call.layer) for index, call in enumerate(calls) if index not in cut_off}
    still = [at for at in cut_off if id(calls[at].layer) not in reached and any(map(is_still, _trainable(calls[at])))]
    # An unused branch has no gradient either, but then its values do not matter.
    if not still or not nudged.depends_on(outputs, still):
        return None
    lost = [variable for index in still for variable in _trainable(calls[index])]
    before, after = calls[cut_off[-1]], calls[cut_off[-1] + 1]
    if not (after.weighted or after.is_container) and any(each is before.outputs[0] for each in after.inputs):
        return lost, type(after.layer).__name__, after.sites
    if not (before.caller and after.caller and before.caller[0] == after.caller[0]):
        return lost, UNNAMED, after.sites
    between = to_sites((after.caller[0], line) for line in range(before.caller[1], after.caller[1] + 1))
    likely = [site for site in between if _WITHOUT_GRADIENT.search(site.text)]
    return lost, UNNAMED, (*likely[:1], *to_sites([after.caller]))


def find_detached_terms(nudged: Nudged, added_losses: int) -> Iterator[tuple[Site, ...]]:
    """The lines that add a loss which depends on trainable layers, and whose gradient reaches none."""
    for position in range(min(added_losses, MOST_ADDED_LOSSES)):

        def term(made: Pass, at: int = position) -> Any:
            return made.added_losses[at][0]

        reaches = nudged.gradient_reaches(term)
        trainable = [index for index in reaches if _trainable(nudged.latest.calls[index])]
        if not any(reaches.values()) and nudged.depends_on(term, trainable):
            yield to_sites(nudged.latest.added_losses[position][1])
