"""The ids, sizes and movement of the models' variables."""

from collections.abc import Sequence
from typing import Any

from nndoctor.adapters.keras.backend import Tensor
from nndoctor.adapters.keras.calls import births, spread_sample, to_array
from nndoctor.adapters.keras.optimizers import OptimizerState
from nndoctor.evidence.records import Parameter
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.weak_table import WeakTable
from nndoctor.recording.weights import some_matrices


class Weights:
    """Of all models, since they can share layers."""

    def __init__(self, recorder: Recorder, samples: SampleLog) -> None:
        self._recorder = recorder
        self._samples = samples
        self._ids: WeakTable[int] = WeakTable()

    def trainable(self, model: Any) -> list[int]:
        if any(variable not in self._ids for variable in model.trainable_variables):
            for layer in model._flatten_layers():
                for variable in layer._trainable_variables:
                    if variable not in self._ids:
                        known = self._ids[variable] = self._recorder.new_id()
                        self._recorder.emit(Parameter(known, variable.path, tuple(variable.shape), births.site(layer)))
        return self.of(model.trainable_variables)

    def of(self, some: Sequence[Any]) -> list[int]:
        return [self._ids.get(variable) or 0 for variable in some]

    def id_of(self, variable: Any) -> int | None:
        return self._ids.get(variable)

    def is_still(self, variable: Any) -> bool:
        return not self._samples.has_moved(self._ids.get(variable) or 0)

    def compare(self, model: Any, step: int, values: Sequence[Tensor]) -> None:
        by_id = dict(zip(self.trainable(model), values, strict=False))
        self._samples.weights(step, by_id, lambda each: hash(to_array(by_id[each]).tobytes()))

    def measure(
        self,
        model: Any,
        objective: int,
        step: int,
        before: Sequence[Tensor] | None,
        after: Sequence[Tensor],
        optimizer: OptimizerState | None,
    ) -> None:
        """The gradients are only worked out where `optimizer` is given, and the weights from before the step."""
        variables = model.trainable_variables
        places = {known: at for at, known in enumerate(self.trainable(model))}
        chosen = some_matrices({known: tuple(variables[at].shape) for known, at in places.items()})
        samples = {known: spread_sample((before or after)[places[known]]) for known in chosen}
        gradients = {
            known: optimizer.gradient(variables[places[known]], samples[known], spread_sample(after[places[known]]))
            for known in chosen
            if optimizer and before
        }
        self._samples.matrices(objective, step, samples, {k: size for k, size in gradients.items() if size is not None})
