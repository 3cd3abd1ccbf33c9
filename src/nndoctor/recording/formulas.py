"""Recognising a hand-written loss by its gradient, which no spelling, reduction or added penalty changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nndoctor.evidence.records import Expects, LossKind, Site
from nndoctor.recording.arrays import Array, corner, cosine, log_softmax, sigmoid, sums_to_one
from nndoctor.recording.head import Stage
from nndoctor.recording.terms import Comparison

HAND_WRITTEN = "the hand-written loss"
# Float32 rounding and the usual epsilons inside logarithms stay well within this.
MATCH = 1 - 1e-5


@dataclass(frozen=True)
class Formula:
    kind: LossKind
    expects: Expects
    pull: float
    swapped: bool = False

    def comparison(
        self, sites: tuple[Site, ...], stages: Sequence[Stage], prediction: Array, target: Array, gradient: Array
    ) -> Comparison:
        part = corner(prediction.shape)
        dense = target.size == prediction.size
        counted = (gradient != 0).any(-1) if self.kind == "categorical" or not dense else gradient != 0
        return Comparison(
            HAND_WRITTEN,
            self.kind,
            self.expects,
            sites,
            stages,
            prediction[part],
            target.reshape(prediction.shape)[part] if dense else target.reshape(prediction.shape[:-1]),
            prediction.shape,
            target.shape,
            weights=self.pull * (counted[part] if dense else counted),
            swapped=self.swapped,
        )


def classes_last(prediction: Array, target: Array, gradient: Array) -> tuple[Array, Array, Array]:
    """Segmentation keeps its classes on the second axis, which shows in the targets."""
    if prediction.ndim < 3 or target.ndim != prediction.ndim or target.shape[2:] != prediction.shape[2:]:
        return prediction, target, gradient
    if target.shape[1] == 1 < prediction.shape[1] or (sums_to_one(target, 1) and not sums_to_one(target)):
        return np.moveaxis(prediction, 1, -1), np.moveaxis(target, 1, -1), np.moveaxis(gradient, 1, -1)
    return prediction, target, gradient


def recognise(prediction: Array, target: Array, gradient: Array, *, entropy: bool, distance: bool) -> Formula | None:
    """The loss whose gradient at `prediction` this is a multiple of. Masked elements are left out."""
    counted = (gradient != 0) & np.isfinite(gradient)
    dense = _dense_target(prediction, target)
    if dense is None or not counted.any():
        return None
    candidates = [*_entropies(prediction, dense, gradient)] if entropy and counted.sum() > 1 else []
    distance = distance and target.size == prediction.size
    if distance:
        candidates.append((Formula("squared", "values", 1), prediction - dense))
    matches = [(cosine(gradient[counted], expected[counted]), formula) for formula, expected in candidates]
    match, formula = max(matches, key=lambda each: abs(each[0]), default=(0.0, None))
    if formula and abs(match) > MATCH:
        return Formula(formula.kind, formula.expects, float(np.sign(match)), formula.swapped)
    # Any robust or quantile loss pulls each prediction towards its own target, however hard.
    agreement = float(np.sign(gradient * (prediction - dense))[counted].mean())
    if not distance or abs(agreement) < 1:
        return None
    # Weighted and focal cross-entropies pull the same way, and nothing here tells them from a distance.
    ambiguous = entropy and dense.min() >= 0 and dense.max() <= 1
    return Formula("other" if ambiguous else "distance", "values", agreement)


def _dense_target(prediction: Array, target: Array) -> Array | None:
    if target.size == prediction.size:
        return target.reshape(prediction.shape)
    if prediction.ndim < 2 or target.size * prediction.shape[-1] != prediction.size:
        return None
    return np.asarray(target.reshape(*prediction.shape[:-1], 1) == np.arange(prediction.shape[-1]), dtype=np.float64)


def _entropies(prediction: Array, target: Array, gradient: Array) -> Iterator[tuple[Formula, Array]]:
    yield Formula("binary", "logits", 1), sigmoid(prediction) - target
    yield Formula("binary", "probabilities", 1), (prediction - target) / (prediction * (1 - prediction))
    # With the arguments swapped, the gradient is the logarithm of the clipped labels: about 16, over the count.
    steep = np.abs(gradient).max() * gradient.size > 8
    if steep and ((target == 0) | (target == 1)).all() and prediction.min() >= 0:
        yield Formula("binary", "probabilities", 1, swapped=True), 1 - 2 * target
        yield Formula("categorical", "probabilities", 1, swapped=True), 1 - target + 1e-9
    if prediction.ndim > 1 and prediction.shape[-1] > 1 and not (target < 0).any():
        mass = target.sum(-1, keepdims=True)
        yield Formula("categorical", "logits", 1), np.exp(log_softmax(prediction)) * mass - target
        yield Formula("categorical", "probabilities", 1), -target / prediction
        yield Formula("categorical", "probabilities", 1), mass / prediction.sum(-1, keepdims=True) - target / prediction
        # This one is linear, so it matches any weighted sum. The weights have to look like labels.
        if sums_to_one(target[target.any(-1)]):
            yield Formula("categorical", "log-probabilities", 1), -target
