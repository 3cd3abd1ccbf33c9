"""Following `evaluate` and `predict`, and the batches that they are given."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.calls import read_labels, read_rows, tensors_in, to_array
from nndoctor.adapters.keras.shared import Shared
from nndoctor.recording.evaluations import Tally
from nndoctor.recording.patches import RAISED, Finish, hide_own_frames


class WatchedTestFunction:
    def __init__(self, shared: Shared, model: Any, function: Callable[..., Any]) -> None:
        self.function = function
        self._shared = shared
        self._steps = model.steps_per_execution

    def __call__(self, *args: Any) -> Any:
        recorder, tally = self._shared.recorder, self._shared.evaluations.latest
        try:
            if tally and tally.wants_inputs and self._steps == 1 and not recorder.is_other_trainer():
                args, batch = self._shared.backend.take_batch(self.function, args, 1)
                recorder.attempt("evaluation data", _keep, tally, batch)
            return self.function(*args)
        except BaseException as error:
            hide_own_frames(error)
            raise


def _keep(tally: Tally, batch: Any) -> None:
    if batch is not None:
        inputs, targets, _ = keras.utils.unpack_x_y_sample_weight(batch)
        if rows := read_rows(inputs):
            tally.batches.append(rows)
            tally.add_answers(read_labels(targets), None, source="batches")


class Evaluating:
    def __init__(self, shared: Shared, is_trained: Callable[[Any], object]) -> None:
        self._shared = shared
        self._is_trained = is_trained

    def _begin(self, model: Any, followed: bool, more: Callable[[Tally, Any], None]) -> Finish:
        modes, log = self._shared.modes, self._shared.evaluations
        tally = log.latest = log.begin() if followed else None
        outer, modes.phase = modes.phase, "evaluation"

        def finish(result: Any) -> None:
            modes.phase = outer
            if tally and result is not RAISED:
                tally.calls += 1
                if tally.detailed and tally.calls == 1:
                    tally.in_training_mode = tuple(each for each in modes.of(model, "evaluation") if each.training)
                more(tally, result)

        return finish

    def evaluating(self, model: Any, *_: Any, **__: Any) -> Finish:
        def score(tally: Tally, result: Any) -> None:
            log = self._shared.evaluations
            scores = result if isinstance(result, dict) else {"loss": np.ravel(result)[0]}
            names = ["loss", *(each.name for each in getattr(model._compile_metrics, "metrics", ()))]
            if isinstance(result, list) and len(names) == len(result):
                scores = dict(zip(names, result, strict=True))
            rows = int(to_array(model._loss_tracker.count)) or 1
            tally.rows += rows
            if "loss" in scores:
                log.score("loss", float(scores["loss"]), rows, source="loss")
            for name in [name for name in scores if "acc" in name.lower()][:1]:
                log.score("accuracy", float(scores[name]), rows, source=name)

        return self._begin(model, bool(self._is_trained(model)), score)

    def predicting(self, model: Any, x: Any = None, *_: Any, **__: Any) -> Finish:
        def count(tally: Tally, _: Any) -> None:
            tally.rows += next((len(each) for each in tensors_in(x) if each.shape), 2)
            if tally.wants_inputs and self._is_trained(model) and (rows := read_rows(x)):
                tally.batches.append(rows)

        return self._begin(model, getattr(model, "compiled", False), count)
