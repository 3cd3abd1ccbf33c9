"""What an examination adds to each step: it feeds the replica, and keeps enough to replay a NaN."""

import math
from collections import deque
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Tensor, variables
from nndoctor.adapters.keras.calls import at_their_lines, tensors_in, to_array
from nndoctor.adapters.keras.replica import KerasReplica
from nndoctor.adapters.keras.shared import Shared
from nndoctor.recording.checking import Checking
from nndoctor.recording.operations import find_origin

# Copying more weights than this before every step would slow training down too much.
MOST_REPLAYED_WEIGHTS = 32 << 20


class CheckedSteps:
    def __init__(self, shared: Shared, checking: Checking, model: Any) -> None:
        self._shared = shared
        self._checking = checking
        self._model = model
        # A NaN in one step's gradients shows in the next step's loss.
        self._recent: deque[tuple[list[Tensor], Any]] = deque(maxlen=2)
        self._replica: KerasReplica | None = None
        self._replays = True

    def before(self, state: Any, batch: Any) -> None:
        backend, model = self._shared.backend, self._model
        if not model.built:
            model._symbolic_build(data_batch=batch)
        if self._replays:
            self._recent.append(([backend.copy(each) for each in backend.weights(model, state)], batch))
            self._replays = sum(math.prod(each.shape) for each in variables(model)) <= MOST_REPLAYED_WEIGHTS

    def after(self, objective: int, batch: Any, loss: Tensor, state: Any) -> None:
        if self._replica is None:
            self._replica = KerasReplica(self._shared, self._model, self._recent[-1][0], batch, float(to_array(loss)))
            self._checking.offer(objective, self._replica)
        self._replica.add(batch, state)
        if self._replays and not math.isfinite(to_array(loss)):
            self._replays = False
            self._shared.recorder.attempt("origin of a NaN", self._replay, objective)
        if not self._replays:
            self._recent.clear()

    def _replay(self, objective: int) -> None:
        recorder, model = self._shared.recorder, self._model
        sound = [each for each in self._recent if all(np.isfinite(to_array(value)).all() for value in each[0])]

        def loss(values: list[Tensor], batch: Any) -> Tensor:
            inputs, targets, weights = keras.utils.unpack_x_y_sample_weight(batch)
            mapping = list(zip(variables(model), values, strict=True))
            with keras.StatelessScope(mapping, collect_losses=True, initialize_variables=False), at_their_lines():
                outputs = model(inputs, training=True) if model._call_has_training_arg else model(inputs)
                return model._compute_loss(inputs, targets, outputs, weights)

        for values, batch in sound[-1:]:
            if any(to_array(each).dtype.kind in "USO" for each in tensors_in(batch)):
                return
            try:
                operations = self._shared.backend.operations(loss, values, batch, model, gradients=True)
            except MemoryError as error:
                recorder.turn_off("origin of a NaN", str(error))
                return
            step = recorder.step - (values is not self._recent[-1][0])
            if origin := find_origin(objective, step, operations):
                recorder.emit(origin)
