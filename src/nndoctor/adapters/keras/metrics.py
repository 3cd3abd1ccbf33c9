"""Metric functions of the user's own, which Keras computes on each batch and averages."""

from collections.abc import Iterator
from types import FunctionType
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend
from nndoctor.adapters.keras.calls import to_array
from nndoctor.recording.arrays import Array
from nndoctor.recording.sites import Place, is_users
from nndoctor.recording.undisturbed import undisturbed

MOST_BATCHES = 8


class MetricFunctions:
    """They are tried on the sampled batches: one by one, and all together."""

    def __init__(self, backend: Backend, model: Any) -> None:
        self._backend = backend
        self._model = model
        self._batches: list[tuple[Array, Array]] = []

    def _functions(self) -> list[Any]:
        wrapped = [getattr(each, "_fn", None) for each in getattr(self._model._compile_metrics, "metrics", ())]
        return [each for each in wrapped if isinstance(each, FunctionType) and is_users(each.__code__.co_filename)]

    def add(self, targets: Any, predictions: Array) -> None:
        if isinstance(targets, np.ndarray) and len(targets) == len(predictions) and self._functions():
            targets = (
                targets[:, None] if targets.ndim == predictions.ndim - 1 and predictions.shape[1] == 1 else targets
            )
            alike = [each for each in self._batches if each[1].shape == predictions.shape]
            self._batches = [*alike, (targets.astype(np.float32), predictions)][-MOST_BATCHES:]

    def compare(self) -> Iterator[tuple[str, Place, int, float, float]]:
        """Each one's name and line, the number of batches, the mean over them, and the value for all their rows."""
        batches, self._batches = self._batches, []
        for function in self._functions() if len(batches) == MOST_BATCHES else ():

            def both(truths: Any, predictions: Any, metric: Any = function) -> list[Any]:
                parts = zip(*(keras.ops.split(each, MOST_BATCHES) for each in (truths, predictions)), strict=True)
                each = keras.ops.stack([keras.ops.mean(metric(*part)) for part in parts])
                return [keras.ops.mean(each), keras.ops.mean(metric(truths, predictions))]

            arrays = [keras.ops.convert_to_tensor(np.concatenate(each)) for each in zip(*batches, strict=True)]
            with undisturbed([], rewind_random=False):
                mean, whole = (float(to_array(each)) for each in self._backend.compile(both, self._model)(*arrays))
            yield (
                function.__name__,
                (function.__code__.co_filename, function.__code__.co_firstlineno),
                len(batches),
                mean,
                whole,
            )
