"""Turning one comparison of predictions with targets, as any adapter sees it, into a `LossTerm`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nndoctor.evidence.records import Activation, Answers, Encoding, Expects, Fit, LossKind, LossTerm, Site
from nndoctor.recording import fits
from nndoctor.recording.answers import count_answers
from nndoctor.recording.arrays import Array, corner, summarise, sums_to_one
from nndoctor.recording.baselines import MOST_COLUMNS, Seen
from nndoctor.recording.head import Stage, read_head
from nndoctor.recording.padding import measure_padding

OVER_CLASSES = ("categorical", "divergence")
# Samples taken before a linear baseline is worth its cost: a young model always fits poorly.
SETTLING_SAMPLES = 12
LEAK_SAMPLES = (3, 10)
NEIGHBOUR_SAMPLES = (6, 12, 18, 30)


@dataclass
class Comparison:
    function: str
    kind: LossKind
    expects: Expects
    sites: tuple[Site, ...]
    stages: Sequence[Stage]
    prediction: Array
    """With the classes last, and cut to `corner` of its shape."""
    target: Array
    """Class numbers whole, anything else cut like the prediction."""
    prediction_shape: Sequence[int]
    target_shape: Sequence[int]
    """As the program gave them."""
    weights: Array | None = None
    """How much each target counts in the loss, with its sign. One number, or shaped like `target` or its rows."""
    ignored: float | None = None
    sliced: bool = False
    learned_target: bool = False
    swapped: bool = False
    broadcast: bool = False
    recovers_logits: bool = False


class TermMeter:
    def __init__(self) -> None:
        self._seen: dict[tuple[int, int], Seen] = defaultdict(Seen)
        self._samples: dict[tuple[int, int], int] = defaultdict(int)

    @np.errstate(all="ignore")
    def measure(self, objective: int, index: int, step: int, call: Comparison, inputs: Sequence[Array]) -> LossTerm:
        seen = self._seen[objective, index]
        self._samples[objective, index] += 1
        head, complete = read_head(call.stages)
        predictions, targets, weights = _as_rows(call)
        counted = (weights != 0) & np.isfinite(targets).all(1)
        if call.ignored is not None:
            counted &= targets[:, 0] != call.ignored
        encoding = _encoding(call, predictions, targets[counted])
        fit = extremes = order = answers = leak = None
        scored = _scored_rows(call, len(predictions), len(targets))
        if scored is not None and (kept := counted[scored]).any() and not call.swapped:
            guesses, truths = predictions[kept], targets[scored][kept]
            features = next((each for each in inputs if each.dtype.kind == "f" and len(each) == len(targets)), None)
            seen.add(truths, None if features is None else features.reshape(len(targets), -1)[scored][kept])
            fit = _fit(call, guesses, truths, encoding, seen, self._samples[objective, index] > SETTLING_SAMPLES)
            if fit and call.kind == "squared" and truths.shape[1] <= MOST_COLUMNS // 8:
                extremes = seen.extremes(guesses, truths)
            if fit and call.kind in ("squared", "distance"):
                order = seen.class_order()
            answers = _answers(call, guesses, truths, encoding)
            if fit and self._samples[objective, index] in NEIGHBOUR_SAMPLES and truths.shape[1] <= MOST_COLUMNS:
                fit = replace(fit, neighbours_skill=seen.neighbours_skill(classes=answers is not None))
            if self._samples[objective, index] in LEAK_SAMPLES:
                leak = seen.leak()
        used = weights[counted]
        signs = np.unique(np.sign(used))
        return LossTerm(
            objective=objective,
            index=index,
            step=step,
            function=call.function,
            kind=call.kind,
            expects=call.expects,
            sites=call.sites,
            output_sites=call.stages[0].sites,
            head=head,
            head_complete=complete,
            prediction=summarise(predictions, call.prediction_shape),
            target=summarise(targets[counted], call.target_shape),
            classes=predictions.shape[1],
            encoding=encoding,
            normalised=sums_to_one(predictions) or sums_to_one(np.exp(predictions)),
            unreachable=_unreachable(head[-1], targets[counted]) if head else 0.0,
            pull=float(signs[0]) if len(signs) == 1 and np.isfinite(signs[0]) else None,
            evenly_weighted=bool(used.size and np.allclose(used, used[0], rtol=1e-3, atol=0)),
            sliced=call.sliced,
            learned_target=call.learned_target or _copies_predictions(call, predictions, targets),
            paired_rows=np.array_equal(targets[:, 0], np.arange(predictions.shape[1])),
            swapped=call.swapped,
            broadcast=call.broadcast,
            recovers_logits=call.recovers_logits,
            fit=fit,
            padding=measure_padding(inputs, targets, counted),
            extremes=extremes,
            class_order=order,
            answers=answers,
            leak=leak,
        )


def _as_rows(call: Comparison) -> tuple[Array, Array, Array]:
    """Predictions, targets and weights with one row for each sample or position."""
    prediction = np.atleast_1d(call.prediction).astype(np.float64)
    over_classes = call.kind in OVER_CLASSES or prediction.ndim > 1
    predictions = prediction.reshape(-1, prediction.shape[-1] if over_classes else 1)
    target = call.target.astype(np.float64)
    if target.size == predictions.size and np.prod(call.target_shape) == np.prod(call.prediction_shape):
        targets = target.reshape(predictions.shape)
    elif target.ndim > 1 and predictions.shape[1] == 1 and len(target) == len(predictions):
        targets = target.reshape(len(predictions), -1)
    else:
        targets = target.reshape(-1, 1)
    weights = np.zeros(1) + np.nan if call.weights is None else call.weights.astype(np.float64)
    if weights.size > 1 and weights.size % len(targets) == 0:
        by_row = weights.reshape(len(targets), -1)
        return predictions, targets, by_row[np.arange(len(by_row)), np.abs(by_row).argmax(1)]
    return predictions, targets, np.full(len(targets), weights.item() if weights.size == 1 else np.nan)


def _scored_rows(call: Comparison, predictions: int, targets: int) -> Array | None:
    """Which rows of the targets the predictions stand for, when these were cut to a corner."""
    if predictions == targets:
        return np.arange(targets)
    if call.kind not in OVER_CLASSES or call.target.size != targets:
        return None
    rows = np.arange(targets).reshape(call.target.shape)[corner((*call.target.shape, call.prediction.shape[-1]))]
    return rows.ravel() if rows.size == predictions else None


def _encoding(call: Comparison, predictions: Array, targets: Array) -> Encoding:
    if targets.shape[1] == 1:
        return "indices" if call.kind == "categorical" and predictions.shape[1] > 1 else "values"
    # A row of zeros is a sample left out, and one entry of any size is a weighted label.
    filled = targets[targets.any(1)]
    if (np.count_nonzero(filled, axis=1) == 1).all():
        return "one-hot"
    if sums_to_one(filled):
        return "distribution"
    return "multi-hot" if ((filled == 0) | (filled == 1)).all() else "values"


def _fit(
    call: Comparison, predictions: Array, targets: Array, encoding: Encoding, seen: Seen, settled: bool
) -> Fit | None:
    if call.kind in OVER_CLASSES:
        limit = predictions.shape[1] - 1 if encoding == "indices" else 1
        valid = encoding in ("indices", "one-hot", "distribution") and targets.min() >= 0 and targets.max() <= limit
        return fits.fit_classes(predictions, targets, call.expects, seen, settled) if valid else None
    if predictions.shape != targets.shape or call.kind == "other":
        return None
    if call.kind == "binary":
        valid = bool(seen.targets.min() >= 0 and seen.targets.max() <= 1)
        return fits.fit_binary(predictions, targets, call.expects, seen, settled) if valid else None
    return fits.fit_values(predictions, targets, 2 if call.kind == "squared" else 1, seen, settled)


def _answers(call: Comparison, predictions: Array, targets: Array, encoding: Encoding) -> Answers | None:
    if call.kind == "binary" and predictions.shape[1] == targets.shape[1] == 1:
        positive = predictions[:, 0] > (0 if call.expects == "logits" else 0.5)
        return count_answers((targets[:, 0] > 0.5).astype(int), positive.astype(int))
    if encoding == "indices":
        return count_answers(targets[:, 0].astype(int), predictions.argmax(1))
    return count_answers(targets.argmax(1), predictions.argmax(1)) if encoding == "one-hot" else None


def _unreachable(activation: Activation, targets: Array) -> float:
    if not targets.size:
        return 0.0
    # Noise that puts a target just past a bound costs nothing.
    margin = 0.1 * targets.std()
    return float(((targets < activation.low - margin) | (targets > activation.high + margin)).mean())


def _copies_predictions(call: Comparison, predictions: Array, targets: Array) -> bool:
    """Q-learning through `fit` copies the model's own outputs into the targets, and changes one in each row."""
    if call.expects != "values" or predictions.shape != targets.shape or predictions.shape[1] < 2:
        return False
    return bool(
        ((np.abs(predictions - targets) <= 1e-4 * np.abs(targets)) & (targets != np.rint(targets))).mean() > 0.3
    )
