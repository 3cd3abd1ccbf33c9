"""Standing in for one model's `train_function`: each batch and each loss passes through here."""

import math
import weakref
from collections.abc import Callable
from typing import Any

import keras

from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables
from nndoctor.adapters.keras.calls import births, read_labels, read_rows, tensors_in
from nndoctor.adapters.keras.checking import CheckedSteps
from nndoctor.adapters.keras.sampling import Sampling
from nndoctor.adapters.keras.shared import Shared
from nndoctor.adapters.keras.step_losses import StepLoss, StepLosses
from nndoctor.recording.patches import RAISED, hide_own_frames
from nndoctor.recording.sites import to_sites, user_places

# A sample uses a copy of the weights from before its step. A larger model is sampled with those from after.
MOST_COPIED_WEIGHTS = 8 << 20


class WatchedTrainFunction:
    def __init__(self, shared: Shared, model: Any, function: Callable[..., Any]) -> None:
        self.function = function
        self.metrics_were_reset = True
        self._shared = shared
        self._model = model
        self._id = shared.recorder.new_id()
        step = getattr(model.train_step, "func", None) or getattr(model.train_step, "__func__", None)
        self._standard = step is keras.Model.train_step
        self.sampling = Sampling(shared, model)
        self._losses = StepLosses(shared.recorder, shared.backend)
        self._started = False
        checking = shared.recorder.checking
        self._checked = CheckedSteps(shared, checking, model) if checking and model.steps_per_execution == 1 else None

    def __call__(self, *args: Any) -> Any:
        recorder = self._shared.recorder
        begun, batch, result = None, None, RAISED
        try:
            if not (recorder.is_off("training steps") or recorder.is_other_trainer()):
                args, batch = self._shared.backend.take_batch(self.function, args, self._model.steps_per_execution)
                if self._checked and batch is not None:
                    recorder.attempt("replica", self._checked.before, args[0] if len(args) > 1 else None, batch)
                if recorder.sampler.due:
                    self._shared.backend.wait(args[0])
                begun = recorder.attempt("training steps", self._before, args)
            self._shared.modes.phase = "training"
            result = self.function(*args)
            if begun and begun[0]:
                self._shared.backend.wait(result)
        except BaseException as error:
            hide_own_frames(error)
            begun = begun if isinstance(error, Exception) and not isinstance(error, StopIteration) else None
            raise
        finally:
            self._shared.modes.phase = None
            if begun:
                recorder.attempt("training steps", self._after, *begun, batch, result)
        return result

    def _before(self, args: tuple[Any, ...]) -> tuple[bool, list[Tensor] | None]:
        shared, model = self._shared, self._model
        shared.evaluations.flush()
        if not self._started:
            self._started = True
            shared.recorder.sampler.restart()
        if not shared.recorder.sampler.due:
            return False, None
        if not model.built or sum(math.prod(each.shape) for each in variables(model)) > MOST_COPIED_WEIGHTS:
            return True, None
        state = args[0] if len(args) > 1 else None
        return True, [shared.backend.copy(each) for each in shared.backend.weights(model, state)]

    def _after(self, sampled: bool, before: list[Tensor] | None, batch: Any, result: Any) -> None:
        recorder = self._shared.recorder
        if sampled or result is RAISED:
            rows = next((len(each) for each in tensors_in(batch) if len(each.shape)), None)
            self._shared.latest_step = weakref.ref(self._model), rows
        first = recorder.step + 1
        key = (self._id, user_places(1))
        for _ in range(self._model.steps_per_execution):
            objective = recorder.begin_pass(key, lambda: (self._model.name, to_sites(user_places(2))))
        if objective is None:
            return
        logs, state = result if isinstance(result, tuple) else (result, None)
        if isinstance(logs, dict) and "loss" in logs:
            if self._checked:
                self._shared.backend.wait(logs)
            loss = StepLoss(objective, recorder.step, logs["loss"], self.metrics_were_reset, batch)
            self._losses.add(loss, self._shared.arrays)
            self.metrics_were_reset = not self._standard
        if (
            batch is not None
            and self._model.steps_per_execution == 1
            and self._shared.evaluations.feeds.wanted(objective)
        ):
            recorder.attempt("batches", self._note_batch, objective, batch)
        if sampled:
            step = min(first, recorder.step)
            recorder.attempt("model structure", self._sample, objective, step, before, batch, state, result is RAISED)
        if self._checked and batch is not None and isinstance(logs, dict) and "loss" in logs:
            recorder.attempt("replica", self._checked.after, objective, batch, logs["loss"], state)
        recorder.end_pass()

    def _note_batch(self, objective: int, batch: Any) -> None:
        inputs, targets, _ = keras.utils.unpack_x_y_sample_weight(batch)
        if rows := read_rows(inputs):
            self._shared.evaluations.feeds.add(objective, rows, read_labels(targets), read_rows)

    def _sample(
        self, objective: int, step: int, before: list[Tensor] | None, batch: Any, state: Any, failed: bool
    ) -> None:
        """Always after the step, so that whatever the model makes on first use is made by the program."""
        shared, model = self._shared, self._model
        if not self._standard:
            shared.recorder.turn_off("loss wiring", "the model has a train_step of its own")
            shared.recorder.attempt("layers", self.sampling.layers, objective, step, standard=False)
            return
        before = before if before is not None and len(before) == len(variables(model)) else None
        # Once everything has moved and the first gradients are known, the weights from before the step will do.
        settled = before is not None and self.sampling.is_settled()
        after = None if failed else before if settled else shared.backend.weights(model, state)
        for values, at in () if settled else ((before, step - 1), (after, shared.recorder.step)):
            if values is not None:
                shared.weights.compare(model, at, values)
        values = after if before is None else before
        batch = self._from_arrays(step) if batch is None else batch
        if values is not None and batch is not None:
            shared.recorder.attempt("loss wiring", self._wiring, objective, step, values, batch, failed)
        if after is not None:
            shared.recorder.attempt("weights", self.sampling.updates, objective, step, before, after, state)
        shared.recorder.attempt("layers", self.sampling.layers, objective, step, standard=True)
        frozen = next(filter(None, map(shared.frozen_at.get, model._flatten_layers())), None)
        self.sampling.structure(objective, frozen or births.site(model))

    def _wiring(self, objective: int, step: int, values: list[Tensor], batch: Any, failed: bool) -> None:
        try:
            self.sampling.wiring(objective, step, values, batch, streamed=self._shared.arrays is None)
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

    def flush(self) -> None:
        self._losses.flush(self._shared.arrays)
