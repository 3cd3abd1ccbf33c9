"""Standing in for one model's `train_function`: each batch and each loss passes through here."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras

from nndoctor.adapters.keras.backend import Backend, Tensor, UnsafeError, variables
from nndoctor.adapters.keras.calls import births, tensors_in, to_array
from nndoctor.adapters.keras.sampling import Sampling, Weights
from nndoctor.evidence.records import NonFiniteUntraced, Site
from nndoctor.recording.arrays import Array
from nndoctor.recording.bad_data import first_bad_value, in_whole_data
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import RAISED, hide_own_frames
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import to_sites, user_places
from nndoctor.recording.weak_table import WeakTable

# A sample uses a copy of the weights from before its step. A larger model is sampled with those from after.
MOST_COPIED_WEIGHTS = 8 << 20
# A NaN input can spoil only the gradients, and show in the loss a step later.
RECENT_BATCHES = 3


@dataclass
class Shared:
    recorder: Recorder
    backend: Backend
    samples: SampleLog
    weights: Weights
    evaluations: EvaluationLog
    compiled_at: WeakTable[tuple[Site, ...]]
    frozen_at: WeakTable[Site]
    arrays: tuple[Any, ...] | None = None
    """What the running `fit` was given, unless it reads a stream."""


@dataclass
class _Loss:
    objective: int
    step: int
    running_mean: Tensor
    rows: int
    restarted: bool


class WatchedTrainFunction:
    def __init__(self, shared: Shared, model: Any, function: Callable[..., Any]) -> None:
        self.function = function
        self.metrics_were_reset = True
        self._shared = shared
        self._model = model
        self._id = shared.recorder.new_id()
        self._standard = type(model).train_step is keras.Model.train_step and "train_step" not in vars(model)
        self._sampling = Sampling(
            shared.recorder, shared.backend, shared.samples, shared.weights, model, shared.compiled_at.get(model) or ()
        )
        self._batches: deque[tuple[int, Any]] = deque(maxlen=RECENT_BATCHES)
        self._pending: _Loss | None = None
        self._total, self._rows = 0.0, 0
        self._broken = False

    def __call__(self, *args: Any) -> Any:
        recorder = self._shared.recorder
        begun, batch, result = None, None, RAISED
        try:
            if not (recorder.is_off("training steps") or recorder.is_other_trainer()):
                args, batch = self._shared.backend.take_batch(args, self._model.steps_per_execution)
                begun = recorder.attempt("training steps", self._before, args)
            result = self.function(*args)
        except BaseException as error:
            hide_own_frames(error)
            begun = begun if isinstance(error, Exception) and not isinstance(error, StopIteration) else None
            raise
        finally:
            if begun:
                recorder.attempt("training steps", self._after, *begun, batch, result)
        return result

    def _before(self, args: tuple[Any, ...]) -> tuple[bool, list[Tensor] | None]:
        shared, model = self._shared, self._model
        shared.evaluations.flush()
        if not self._rows and not self._pending:
            shared.recorder.sampler.restart()
        if not shared.recorder.sampler.due:
            return False, None
        if not model.built or sum(math.prod(each.shape) for each in variables(model)) > MOST_COPIED_WEIGHTS:
            return True, None
        state = args[0] if len(args) > 1 else None
        return True, [shared.backend.copy(each) for each in shared.backend.weights(model, state)]

    def _after(self, sampled: bool, before: list[Tensor] | None, batch: Any, result: Any) -> None:
        recorder = self._shared.recorder
        first = recorder.step + 1
        key = (self._id, user_places(1))
        for _ in range(self._model.steps_per_execution):
            objective = recorder.begin_pass(key, lambda: (self._model.name, to_sites(user_places(2))))
        if objective is None:
            return
        logs, state = result if isinstance(result, tuple) else (result, None)
        self._batches.append((recorder.step, batch))
        # Each loss is read one step late, so that JAX and accelerators are never waited for.
        self.read_loss()
        if isinstance(logs, dict) and "loss" in logs:
            rows = next((len(each) for each in tensors_in(batch)[:1] if each.shape), 1)
            self._pending = _Loss(objective, recorder.step, logs["loss"], rows, self.metrics_were_reset)
            self.metrics_were_reset = not self._standard
        if sampled:
            step = min(first, recorder.step)
            recorder.attempt("model structure", self._sample, objective, step, before, batch, state, result is RAISED)
        recorder.end_pass()

    def _sample(
        self, objective: int, step: int, before: list[Tensor] | None, batch: Any, state: Any, failed: bool
    ) -> None:
        """Always after the step, so that whatever the model makes on first use is made by the program."""
        shared, model = self._shared, self._model
        if not self._standard:
            shared.recorder.turn_off("loss wiring", "the model has a train_step of its own")
            return
        after = None if failed else shared.backend.weights(model, state)
        before = before if before is not None and len(before) == len(variables(model)) else None
        for values, at in ((before, step - 1), (after, shared.recorder.step)):
            if values is not None:
                shared.weights.compare(model, at, values)
        values = after if before is None else before
        batch = self._from_arrays(step) if batch is None else batch
        if values is not None and batch is not None:
            shared.recorder.attempt("loss wiring", self._wiring, objective, step, values, batch, failed)
        frozen = next(filter(None, map(shared.frozen_at.get, model._flatten_layers())), None)
        self._sampling.structure(objective, frozen or births.site(model))

    def _wiring(self, objective: int, step: int, values: list[Tensor], batch: Any, failed: bool) -> None:
        try:
            self._sampling.wiring(objective, step, values, batch, streamed=self._shared.arrays is None)
        except UnsafeError as error:
            self._shared.recorder.turn_off("loss wiring", str(error))
        except Exception:
            # A model that has just failed in the program's step is expected to fail in ours.
            if not failed:
                raise

    def _from_arrays(self, step: int) -> Any:
        """Where the batch cannot be had, rows from all over the training data stand in for it."""
        arrays = self._shared.arrays
        if arrays is None:
            return None
        length = len(tensors_in(arrays)[0])
        stride = max(1, length // 64)
        rows = slice(step % stride, step % stride + stride * min(64, length), stride)
        return keras.tree.map_structure(lambda each: None if each is None else each[rows], arrays)

    def read_loss(self) -> None:
        """Keras logs the mean since the epoch began. Undoing it gives the step's own loss."""
        loss, self._pending = self._pending, None
        if loss is None:
            return
        if loss.restarted:
            self._total, self._rows = 0.0, 0
        self._rows += loss.rows
        total = (
            float(loss.running_mean.detach() if hasattr(loss.running_mean, "detach") else loss.running_mean)
            * self._rows
        )
        value, self._total = (total - self._total) / loss.rows, total
        self._shared.recorder.curves.add(loss.objective, loss.step, value)
        if not math.isfinite(value) and not self._broken:
            self._broken = True
            self._shared.recorder.attempt("origin of a NaN", self._trace_non_finite, loss.objective, loss.step)

    def _trace_non_finite(self, objective: int, step: int) -> None:
        recorder, sites = self._shared.recorder, to_sites(user_places(1))
        for at, batch in self._batches:
            inputs, targets, _ = keras.utils.unpack_x_y_sample_weight(batch or self._shared.arrays or (None,))
            for field, part in (("the inputs", inputs), ("the targets", targets)):
                for tensor in tensors_in(part) if at <= step else ():
                    if bad := first_bad_value(field, to_array(tensor)):
                        recorder.emit(in_whole_data(bad, _read_data).record(objective, at, sites))
                        return
        recorder.emit(NonFiniteUntraced(objective, step, "the data is finite, and Keras updates before a NaN shows"))


def _read_data(value: object) -> Array | None:
    is_table = type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy")
    return value.to_numpy() if is_table else None  # type: ignore[attr-defined]
