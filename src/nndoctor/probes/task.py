"""A yardstick that no change of loss, scale or optimizer can move."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nndoctor.recording.arrays import Array
from nndoctor.recording.baselines import extreme_rows
from nndoctor.recording.replica import UnfitError

FEW_ROWS = 0.15


@dataclass(frozen=True)
class Task:
    kind: Literal["classes", "binary", "values"]
    class_axis: int = -1
    one_hot: bool = False

    @classmethod
    def of(cls, predictions: Array, targets: Array, *, classifies: bool) -> "Task":
        """From the shapes of one batch's predictions and targets, and from the kind of loss."""
        if predictions.size != targets.size:
            for axis in (-1, 1) if predictions.ndim > 1 else ():
                if predictions.size == targets.size * predictions.shape[axis] and (targets == np.rint(targets)).all():
                    by_channel = predictions.ndim > 2 and np.delete(predictions.shape, 1).tolist() == [*targets.shape]
                    return cls("classes", 1 if by_channel else axis)
            raise UnfitError(f"predictions of shape {predictions.shape} could not be paired with {targets.shape}")
        for axis in (-1, 1) if classifies and targets.ndim > 1 else ():
            if targets.shape[axis] > 1 and np.allclose(targets.sum(axis), 1, atol=0.02):
                return cls("classes", axis, one_hot=True)
        return cls("binary" if classifies and np.isin(targets, (-1, 0, 1)).all() else "values")

    def answers(self, predictions: Array, targets: Array) -> Array:
        """With one row for each sample."""
        if self.kind == "classes":
            scores = predictions.reshape(targets.shape) if self.one_hot else predictions
            predictions = scores.argmax(self.class_axis)
        return predictions.reshape(len(targets), -1)

    def truths(self, targets: Array) -> Array:
        labels = targets.argmax(self.class_axis) if self.one_hot else targets > 0 if self.kind == "binary" else targets
        return labels.reshape(len(targets), -1)

    @np.errstate(all="ignore")
    def error(self, answers: Array, truths: Array) -> float:
        """The share of mistakes, or the mean squared error."""
        if not np.isfinite(answers).all():
            return math.inf
        if self.kind == "classes":
            return float((answers != truths)[truths >= 0].mean())
        if self.kind == "binary":
            probabilities = 0 <= answers.min() <= answers.max() <= 1
            # A hand-written cross-entropy meets its labels as logarithms.
            middle = 0.5 if probabilities else math.log(0.5) if answers.max() <= 0 else 0
            return float(((answers > middle) != truths).mean())
        return float(np.nanmean(np.square(answers.astype(float) - truths)))

    def constant_error(self, truths: Array) -> float:
        if self.kind == "classes":
            counts = np.unique(truths[truths >= 0], return_counts=True)[1]
            return float(1 - counts.max() / counts.sum())
        if self.kind == "binary":
            return float(np.minimum(truths.mean(0), 1 - truths.mean(0)).mean())
        return float(np.nanvar(truths, axis=0).mean())

    def skill(self, answers: Array, truths: Array) -> float:
        """Never below -1: how far a diverged run got is of no interest."""
        if self.kind == "values" and (extreme := extreme_rows(truths, truths)).mean() < FEW_ROWS:
            # A few wild targets would make up all of the variance.
            answers, truths = answers[~extreme], truths[~extreme]
        constant = self.constant_error(truths)
        return max(-1.0, 1 - self.error(answers, truths) / constant) if constant > 0 else 0.0
