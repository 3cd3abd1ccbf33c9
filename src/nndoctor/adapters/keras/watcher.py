"""Where the adapter joins Keras."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import load_backend
from nndoctor.adapters.keras.calls import births
from nndoctor.adapters.keras.evaluating import Evaluating, WatchedTestFunction
from nndoctor.adapters.keras.footprint import measure_footprint
from nndoctor.adapters.keras.shared import Shared
from nndoctor.adapters.keras.steps import WatchedTrainFunction
from nndoctor.adapters.keras.weights import Weights
from nndoctor.evidence.records import Accuracy, Attached, Site, WeightsRestored
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.footprint import is_out_of_memory
from nndoctor.recording.patches import RAISED, Finish, Observer, Patches
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import argument_sites, user_site
from nndoctor.recording.weak_table import WeakTable

# Before this, `train_function` took its batches in other ways.
OLDEST = (3, 10)
_STAND_INS = (WatchedTrainFunction, WatchedTestFunction)
_ACCURACIES = ("Accuracy", "BinaryAccuracy", "CategoricalAccuracy", "SparseCategoricalAccuracy")


def _watched(model: Any) -> WatchedTrainFunction | None:
    function = vars(model).get("train_function")
    return function if isinstance(function, WatchedTrainFunction) else None


class Watcher:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._models: weakref.WeakSet[Any] = weakref.WeakSet()
        self._metrics_at: WeakTable[tuple[Site, ...]] = WeakTable()
        self._training: Any = None
        """The model whose `fit` is running. An examination may stop it."""
        self._comparisons = Thinning(1, 4)
        self._accuracies = Thinning(100, 1.02)
        self._restores = Thinning(100, 1.02)

    def making(self, name: str, stand_in: Callable[..., object], model: Any, *_: Any, **__: Any) -> Finish:
        def finish(result: Any) -> None:
            if result is not RAISED and not isinstance(vars(model).get(name), _STAND_INS):
                # Past Keras's attribute tracking, which must not learn of us.
                vars(model)[name] = stand_in(self._shared, model, getattr(model, name))
                self._models.add(model)

        return finish

    def let_go(self) -> None:
        for model in self._models:
            vars(model).update(
                {name: each.function for name, each in vars(model).items() if isinstance(each, _STAND_INS)}
            )

    def finish(self) -> None:
        if self._training is not None:
            self._compare_metrics(self._training)
        recorder, (model, rows) = self._shared.recorder, self._shared.latest_step or (lambda: None, None)
        if recorder.failure and is_out_of_memory(recorder.failure) and model() is not None:
            recorder.emit(measure_footprint(recorder, recorder.failure, model(), rows))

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
        self._training = model

        def finish(result: Any) -> None:
            self._training = None
            if watched := _watched(model):
                watched.flush()
            self._shared.arrays = None
            if isinstance(result, keras.callbacks.History):
                self._note_accuracy(model, result.history)
                self._compare_metrics(model)

        return finish

    def _compare_metrics(self, model: Any) -> None:
        if (watched := _watched(model)) and self._comparisons():
            self._shared.recorder.attempt(
                "metrics", watched.sampling.compare_metrics, self._metrics_at.get(model) or ()
            )

    def _note_accuracy(self, model: Any, history: dict[str, list[float]]) -> None:
        recorder = self._shared.recorder
        metrics = getattr(model._compile_metrics, "metrics", ())
        for name in [each.name for each in metrics if type(each).__name__ in _ACCURACIES and history.get(each.name)]:
            if self._accuracies():
                sites = self._metrics_at.get(model) or ()
                recorder.emit(Accuracy(recorder.objective, recorder.step, sites, float(history[name][-1])))

    def resetting(self, model: Any) -> None:
        if watched := _watched(model):
            watched.metrics_were_reset = True

    def compiling(self, model: Any, *_: Any, **__: Any) -> None:
        self._shared.compiled_at[model] = argument_sites("loss", 1)
        self._metrics_at[model] = argument_sites("metrics", 3)

    def restoring(self, model: Any, *_: Any, **__: Any) -> None:
        if _watched(model) and self._restores():
            self._shared.recorder.emit(WeightsRestored(self._shared.recorder.step))

    def freezing(self, layer: Any, trainable: object) -> None:
        if not trainable and (site := user_site()):
            self._shared.frozen_at[layer] = site


def attach(recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> Callable[[], None] | None:
    backend = load_backend() if OLDEST <= tuple(map(int, keras.__version__.split(".")[:2])) < (4, 0) else None
    if backend is None:
        recorder.turn_off("keras", f"Keras {keras.__version__} on {keras.backend.backend()} is not supported")
        return None
    samples = SampleLog(recorder)
    shared = Shared(recorder, backend, samples, Weights(recorder, samples), evaluations)
    watcher, evaluating = Watcher(shared), Evaluating(shared, _watched)
    model, elsewhere = keras.Model, recorder.is_other_trainer
    observers: dict[str, Callable[..., Finish | None]] = {
        "fit": watcher.training,
        "train_on_batch": watcher.training,
        "evaluate": evaluating.evaluating,
        "test_on_batch": evaluating.evaluating,
        "predict": evaluating.predicting,
        "predict_on_batch": evaluating.predicting,
    }
    for name, observer in observers.items():
        patches.observe(model, name, f"calls of {name}", watcher.alone(observer), elsewhere)
    for name, stand_in in zip(("train_function", "test_function"), _STAND_INS, strict=True):
        patches.observe(model, f"make_{name}", "training steps", partial(watcher.making, name, stand_in), elsewhere)
    for layer in (keras.layers.Dropout, keras.layers.BatchNormalization):
        patches.observe(layer, "call", "model modes", shared.modes.calling, shared.modes.is_idle)
    for schedule in keras.optimizers.schedules.LearningRateSchedule.__subclasses__():
        patches.observe(schedule, "__init__", "source lines", lambda made, /, *_, **__: births.note(made))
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
    return watcher.finish
