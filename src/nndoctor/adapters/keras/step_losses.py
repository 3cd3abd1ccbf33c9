"""Each step's loss, read without waiting for the device, and the batch to blame if it is not finite."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import keras

from nndoctor.adapters.keras.backend import Backend, Tensor
from nndoctor.adapters.keras.calls import tensors_in, to_array
from nndoctor.evidence.records import NonFiniteUntraced
from nndoctor.recording.arrays import Array
from nndoctor.recording.bad_data import first_bad_value, in_whole_data
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import to_sites, user_places

# JAX queues 32 steps. A batch is kept until its loss is read, so a device that cannot be asked is waited for sooner.
MOST_UNREAD = {"jax": 40}
MOST_UNREAD_ELSEWHERE = 2


@dataclass
class StepLoss:
    objective: int
    step: int
    running_mean: Tensor
    restarted: bool
    """The mean began anew with this step."""
    batch: Any


class StepLosses:
    def __init__(self, recorder: Recorder, backend: Backend) -> None:
        self._recorder = recorder
        self._backend = backend
        self._most_unread = MOST_UNREAD.get(keras.backend.backend(), MOST_UNREAD_ELSEWHERE)
        self._unread: deque[StepLoss] = deque()
        self._previous: StepLoss | None = None
        self._total, self._rows = 0.0, 0
        self._broken = False

    def add(self, loss: StepLoss, whole_data: Any) -> None:
        unread = self._unread
        unread.append(loss)
        while unread and (len(unread) > self._most_unread or self._backend.is_ready(unread[0].running_mean)):
            self._read(unread.popleft(), whole_data)

    def flush(self, whole_data: Any) -> None:
        while self._unread:
            self._read(self._unread.popleft(), whole_data)
        self._previous = None

    def _read(self, loss: StepLoss, whole_data: Any) -> None:
        """Keras logs the mean since the epoch began. Undoing it gives the step's own loss."""
        if loss.restarted:
            self._total, self._rows = 0.0, 0
        first = loss.batch
        while isinstance(first, tuple | list | dict) and first:
            first = next(iter(first.values() if isinstance(first, dict) else first))
        rows = (getattr(first, "shape", None) or (1,))[0] or 1
        self._rows += rows
        mean = loss.running_mean
        total = float(mean.item() if hasattr(mean, "item") else mean) * self._rows
        value, self._total = (total - self._total) / rows, total
        self._recorder.curves.add(loss.objective, loss.step, value)
        if not math.isfinite(value) and not self._broken:
            self._broken = True
            self._recorder.attempt("origin of a NaN", self._trace, loss, whole_data)
        self._previous = loss

    def _trace(self, loss: StepLoss, whole_data: Any) -> None:
        # A NaN input can spoil only the gradients, and show in the loss a step later.
        for suspect in filter(None, (self._previous, loss)):
            inputs, targets, _ = keras.utils.unpack_x_y_sample_weight(suspect.batch or whole_data or (None,))
            for field, part in (("the inputs", inputs), ("the targets", targets)):
                for tensor in tensors_in(part):
                    if bad := first_bad_value(field, to_array(tensor)):
                        bad = in_whole_data(bad, _read_table)
                        self._recorder.emit(bad.record(loss.objective, suspect.step, to_sites(user_places(1))))
                        return
        reason = "Keras has updated the weights by the time that a NaN shows"
        self._recorder.emit(NonFiniteUntraced(loss.objective, loss.step, reason))


def _read_table(value: Any) -> Array | None:
    return value.to_numpy() if type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy") else None
