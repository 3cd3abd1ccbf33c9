"""Held-out labels often meet the predictions only in `sklearn.metrics`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import sklearn.metrics

from nndoctor.recording.evaluations import EvaluationLog, Score
from nndoctor.recording.patches import Finish, Patches
from nndoctor.recording.recorder import Recorder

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


def attach(_recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> None:
    def observe(name: str, *args: Any, **_: Any) -> Finish:
        def finish(result: Any) -> None:
            score, convert = METRICS[name]
            if args and isinstance(result, float) and math.isfinite(result) and hasattr(args[0], "__len__"):
                evaluations.score(score, convert(result), len(args[0]), source=name)

        return finish

    for name in METRICS.keys() & vars(sklearn.metrics).keys():
        observed = patches.observed(getattr(sklearn.metrics, name), "evaluation", partial(observe, name))
        # Pickle finds a function by this name, and must arrive at the same object.
        observed.__module__ = "sklearn.metrics"
        patches.replace(sklearn.metrics, name, observed)
