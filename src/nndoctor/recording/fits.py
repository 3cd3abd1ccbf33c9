"""Scoring a batch of predictions by our own formulas, beside what guessing would get."""

import math

import numpy as np

from nndoctor.evidence.records import Expects, Fit
from nndoctor.recording.arrays import Array, log_softmax, sigmoid
from nndoctor.recording.baselines import MOST_COLUMNS, Seen

TINY = 1e-7
# A linear baseline costs a millisecond or two, so it is only asked about a fit that has come less than halfway.
POOR = 0.5


def _entropy(shares: Array) -> Array:
    return np.asarray(-shares * np.log(shares.clip(TINY)))


def _noise(errors: Array) -> float:
    return float(errors.std() / math.sqrt(len(errors)) if len(errors) >= 4 else errors.mean())


def _variation(predictions: Array, target_variance: float) -> float:
    return math.sqrt(predictions.var(0).sum() / target_variance) if len(predictions) >= 4 else 1.0


def _linear_if_poor(seen: Seen, targets: Array, error: float, constant_error: float, settled: bool) -> Array | None:
    poor = error > POOR * constant_error
    return seen.linear_predictions(targets) if settled and poor and targets.shape[1] <= MOST_COLUMNS else None


def fit_classes(predictions: Array, targets: Array, expects: Expects, seen: Seen, settled: bool) -> Fit | None:
    """`targets` has one column of class numbers, or a column for each class."""
    classes = predictions.shape[1]
    logs = log_softmax(np.log(predictions.clip(TINY)) if expects == "probabilities" else predictions)
    if targets.shape[1] == 1:
        labels, known = targets[:, 0].astype(int), seen.targets[:, 0].astype(int).clip(0, classes - 1)
        errors, floor = -logs[np.arange(len(labels)), labels], 0.0
        shares = np.bincount(known, minlength=classes) / len(known)
    else:
        labels, known = targets.argmax(1), seen.targets.argmax(1)
        errors = -(targets * logs.clip(-1e4)).sum(1) - _entropy(targets).sum(1)
        floor, shares = _entropy(seen.targets).sum(1).mean(), seen.targets.mean(0)
    error = errors.mean()
    # Too few rows make the classes look rarer in number than they are, and the constant answer too good.
    sampled_well = len(known) >= 5 * np.count_nonzero(shares)
    constant_error = (_entropy(shares).sum() if sampled_well else math.log(classes)) - floor
    if not (np.isfinite(error) and constant_error > 1e-3):
        return None
    few = classes <= MOST_COLUMNS
    linear = _linear_if_poor(seen, np.eye(classes)[known], error, constant_error, settled) if few else None
    return Fit(
        rows=len(labels),
        error=float(error),
        constant_error=float(constant_error),
        uninformed_error=math.log(classes),
        variation=_variation(np.exp(logs), max(1 - (shares**2).sum(), TINY)),
        noise=_noise(errors),
        accuracy=float((logs.argmax(1) == labels).mean()),
        majority=float(np.bincount(known).max() / len(known)),
        linear_accuracy=None if linear is None else float((linear.argmax(1) == known[-len(linear) :]).mean()),
    )


def fit_binary(predictions: Array, targets: Array, expects: Expects, seen: Seen, settled: bool) -> Fit | None:
    def entropy(shares: Array) -> float:
        return float((_entropy(shares) + _entropy(1 - shares)).mean())

    chances = (sigmoid(predictions) if expects == "logits" else predictions).clip(TINY, 1 - TINY)
    errors = -(targets * np.log(chances) + (1 - targets) * np.log(1 - chances)).mean(1)
    error = errors.mean() - entropy(targets)
    constant_error = entropy(seen.targets.mean(0)) - entropy(seen.targets)
    if not (np.isfinite(error) and constant_error > 1e-3):
        return None
    positive = (seen.targets > 0.5).mean(0)
    linear = _linear_if_poor(seen, seen.targets, error, constant_error, settled)
    return Fit(
        rows=len(targets),
        error=float(error),
        constant_error=constant_error,
        uninformed_error=math.log(2),
        variation=_variation(chances, seen.targets.var(0).sum()),
        noise=_noise(errors),
        accuracy=float(((chances > 0.5) == (targets > 0.5)).mean()),
        majority=float(np.maximum(positive, 1 - positive).mean()),
        linear_accuracy=None if linear is None else float(((linear > 0.5) == (targets[: len(linear)] > 0.5)).mean()),
    )


def fit_values(predictions: Array, targets: Array, power: int, seen: Seen, settled: bool) -> Fit | None:
    def mean_error(guess: Array | float, truth: Array) -> float:
        return float((np.abs(guess - truth) ** power).mean())

    error = mean_error(predictions, targets)
    centre = seen.targets.mean(0) if power == 2 else np.median(seen.targets, axis=0)
    constant_error = mean_error(centre, seen.targets)
    if not (np.isfinite(error) and constant_error > 0):
        return None
    linear = _linear_if_poor(seen, seen.targets, error, constant_error, settled)
    return Fit(
        rows=len(targets),
        error=error,
        constant_error=constant_error,
        uninformed_error=mean_error(0.0, seen.targets),
        variation=_variation(predictions, seen.targets.var(0).sum()),
        noise=_noise((np.abs(predictions - targets) ** power).mean(1)),
        linear_error=None if linear is None else mean_error(linear, targets[: len(linear)]),
    )
