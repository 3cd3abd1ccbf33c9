"""Held-out labels often meet the predictions only in `sklearn.metrics`."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import sklearn.metrics

from nndoctor.evidence.records import BatchMetric
from nndoctor.recording.answers import as_classes
from nndoctor.recording.arrays import Array
from nndoctor.recording.evaluations import EvaluationLog, Score, Tally
from nndoctor.recording.patches import Finish, Patches
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import Place, to_sites, user_places
from nndoctor.recording.variables import is_array

METRICS: dict[str, tuple[Score, Callable[[float], float]]] = {
    "accuracy_score": ("accuracy", float),
    "balanced_accuracy_score": ("accuracy", float),
    "f1_score": ("accuracy", float),
    "roc_auc_score": ("accuracy", float),
    "log_loss": ("loss", float),
    "mean_absolute_error": ("loss", float),
    "mean_squared_error": ("loss", float),
    "root_mean_squared_error": ("loss", float),
    "r2_score": ("loss", lambda explained: 1 - explained),
}
NOT_ADDITIVE = frozenset(
    {
        "average_precision_score",
        "balanced_accuracy_score",
        "cohen_kappa_score",
        "f1_score",
        "fbeta_score",
        "jaccard_score",
        "matthews_corrcoef",
        "precision_score",
        "r2_score",
        "recall_score",
        "roc_auc_score",
    }
)
MOST_VALUES = 1 << 18


@dataclass
class _Series:
    """One line's calls of one metric, each after another call of the model."""

    compute: Callable[..., Any]
    calls: int = 0
    parts: list[tuple[Array, Array, float]] = field(default_factory=list)


def _copy(value: Any) -> Array | None:
    """scikit-learn has just read it in the same way, so this is safe."""
    if hasattr(value, "detach"):
        value = value.detach().clone().numpy()
    small = (is_array(value) or type(value) is list) and len(value) <= MOST_VALUES
    return np.array(value) if small else None


class Metrics:
    def __init__(self, recorder: Recorder, evaluations: EvaluationLog) -> None:
        self._recorder = recorder
        self._evaluations = evaluations
        self._series: dict[tuple[str, tuple[Place, ...]], _Series] = {}

    def observe(self, name: str, function: Callable[..., Any], /, *args: Any, **options: Any) -> Finish | None:
        tally = self._evaluations.latest
        if tally is None or not args or not hasattr(args[0], "__len__"):
            return None

        def finish(result: Any) -> None:
            if not isinstance(result, float):
                return
            if name in METRICS and math.isfinite(result):
                score, convert = METRICS[name]
                self._evaluations.score(score, convert(result), len(args[0]), source=name)
            if tally.detailed and len(args) == 2 and "sample_weight" not in options:
                self._detail(name, partial(function, **options), tally, _copy(args[0]), _copy(args[1]), result)

        return finish

    def _detail(
        self,
        name: str,
        compute: Callable[..., Any],
        tally: Tally,
        truth: Array | None,
        said: Array | None,
        value: float,
    ) -> None:
        if truth is None or said is None:
            return
        if METRICS.get(name, ("accuracy",))[0] == "accuracy" and name != "r2_score":
            tally.add_answers(as_classes(truth), as_classes(said), source=name)
        if name in NOT_ADDITIVE:
            series = self._series.setdefault((name, user_places(2)), _Series(compute))
            # A loop over classes or bootstrap samples calls the metric again without calling the model.
            if tally.calls == series.calls + 1 and len(series.parts) < 1024:
                series.parts.append((truth, said, value))
            series.calls += 1

    def flush(self) -> None:
        pending, self._series = self._series, {}
        for (name, places), series in pending.items():
            shapes = {(truth.shape[1:], said.shape[1:]) for truth, said, _ in series.parts}
            if len(series.parts) < 2 or len(series.parts) != series.calls or len(shapes) > 1:
                continue
            truths, predictions, values = zip(*series.parts, strict=True)
            with warnings.catch_warnings(action="ignore"):
                whole = float(series.compute(np.concatenate(truths), np.concatenate(predictions)))
                mean = float(np.nanmean(values))
            recorder = self._recorder
            recorder.emit(
                BatchMetric(recorder.objective, recorder.step, name, to_sites(places), len(values), mean, whole)
            )


def attach(recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> None:
    metrics = Metrics(recorder, evaluations)
    evaluations.on_flush.append(metrics.flush)
    for name in (METRICS.keys() | NOT_ADDITIVE) & vars(sklearn.metrics).keys():
        function = getattr(sklearn.metrics, name)
        observed = patches.observed(function, "evaluation", partial(metrics.observe, name, function))
        # Pickle finds a function by this name, and must arrive at the same object.
        observed.__module__ = "sklearn.metrics"
        patches.replace(sklearn.metrics, name, observed)
