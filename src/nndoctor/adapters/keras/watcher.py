"""Where the adapter joins Keras."""

import weakref
from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import load_backend
from nndoctor.adapters.keras.calls import births, tensors_in, to_array
from nndoctor.adapters.keras.sampling import Weights
from nndoctor.adapters.keras.steps import Shared, WatchedTrainFunction
from nndoctor.evidence.records import Attached, WeightsRestored
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import RAISED, Finish, Observer, Patches
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import argument_sites, user_site
from nndoctor.recording.weak_table import WeakTable

# Before this, `train_function` took its batches in other ways.
OLDEST = (3, 10)


def _watched(model: Any) -> WatchedTrainFunction | None:
    function = vars(model).get("train_function")
    return function if isinstance(function, WatchedTrainFunction) else None


class Watcher:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._models: weakref.WeakSet[Any] = weakref.WeakSet()
        self._restores = Thinning(100, 1.02)

    def making_train_function(self, model: Any, *_: Any, **__: Any) -> Finish:
        def finish(result: Any) -> None:
            if result is not RAISED and not _watched(model):
                # Past Keras's attribute tracking, which must not learn of us.
                vars(model)["train_function"] = WatchedTrainFunction(self._shared, model, model.train_function)
                self._models.add(model)

        return finish

    def let_go(self) -> None:
        for model in self._models:
            if watched := _watched(model):
                vars(model)["train_function"] = watched.function

    def alone(self, observer: Observer) -> Observer:
        """On the torch backend, the PyTorch adapter must not watch the same steps."""

        def observe(*args: Any, **kwargs: Any) -> Finish:
            inner = observer(*args, **kwargs)
            unmute = self._shared.recorder.mute()

            def finish(result: Any) -> None:
                unmute()
                if inner:
                    inner(result)

            return finish

        return observe

    def training(self, model: Any, x: Any = None, y: Any = None, *_: Any, **options: Any) -> Finish:
        given = (x, y, options.get("sample_weight"))
        in_memory = x is not None and all(
            each is None or isinstance(each, np.ndarray) for each in keras.tree.flatten(given)
        )
        self._shared.arrays = given if in_memory else None

        def finish(_: Any) -> None:
            if watched := _watched(model):
                watched.flush()
            self._shared.arrays = None

        return finish

    def evaluating(self, model: Any, *_: Any, **__: Any) -> Finish:
        def finish(result: Any) -> None:
            log = self._shared.evaluations
            if result is RAISED or not _watched(model) or not log.wanted():
                return
            scores = result if isinstance(result, dict) else {"loss": np.ravel(result)[0]}
            rows = int(to_array(model._loss_tracker.count)) or 1
            log.call(rows)
            if "loss" in scores:
                log.score("loss", float(scores["loss"]), rows, source="loss")
            for name in [name for name in scores if "acc" in name.lower()][:1]:
                log.score("accuracy", float(scores[name]), rows, source=name)

        return finish

    def predicting(self, model: Any, x: Any = None, *_: Any, **__: Any) -> None:
        if getattr(model, "compiled", False) and self._shared.evaluations.wanted():
            self._shared.evaluations.call(next((len(each) for each in tensors_in(x) if each.shape), 2))

    def resetting(self, model: Any) -> None:
        if watched := _watched(model):
            watched.metrics_were_reset = True

    def compiling(self, model: Any, *_: Any, **__: Any) -> None:
        self._shared.compiled_at[model] = argument_sites("loss", 1)

    def restoring(self, model: Any, *_: Any, **__: Any) -> None:
        if _watched(model) and self._restores():
            self._shared.recorder.emit(WeightsRestored(self._shared.recorder.step))

    def freezing(self, layer: Any, trainable: object) -> None:
        if not trainable and (site := user_site()):
            self._shared.frozen_at[layer] = site


def attach(recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> None:
    backend = load_backend() if OLDEST <= tuple(map(int, keras.__version__.split(".")[:2])) < (4, 0) else None
    if backend is None:
        recorder.turn_off("keras", f"Keras {keras.__version__} on {keras.backend.backend()} is not supported")
        return
    samples = SampleLog(recorder)
    watcher = Watcher(
        Shared(recorder, backend, samples, Weights(recorder, samples), evaluations, WeakTable(), WeakTable())
    )
    model, elsewhere = keras.Model, recorder.is_other_trainer
    observers: dict[str, Callable[..., Finish | None]] = {
        "fit": watcher.training,
        "train_on_batch": watcher.training,
        "evaluate": watcher.evaluating,
        "test_on_batch": watcher.evaluating,
        "predict": watcher.predicting,
        "predict_on_batch": watcher.predicting,
    }
    for name, observer in observers.items():
        patches.observe(model, name, f"calls of {name}", watcher.alone(observer), elsewhere)
    patches.observe(model, "make_train_function", "training steps", watcher.making_train_function, elsewhere)
    patches.observe(model, "reset_metrics", "training steps", watcher.resetting)
    patches.observe(model, "compile", "source lines", watcher.compiling)
    for name in ("set_weights", "load_weights"):
        patches.observe(model, name, "model structure", watcher.restoring)
    for owner in (keras.Operation, keras.optimizers.Optimizer):
        patches.observe(owner, "__init__", "source lines", lambda made, /, *_, **__: births.note(made))
    trainable = keras.Layer.trainable
    patches.replace(
        keras.Layer, "trainable", trainable.setter(patches.observed(trainable.fset, "source lines", watcher.freezing))
    )
    patches.on_undo(watcher.let_go)
    recorder.emit(Attached("Keras", f"{keras.__version__} on {keras.backend.backend()}"))
