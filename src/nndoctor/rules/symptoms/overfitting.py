"""Held-out quality got worse while the training loss went on falling.

## Why it matters
The model is memorising its training data, and an earlier checkpoint was better than the final one.

## Example
A wide network, two hundred rows and a thousand epochs.

## When it is harmless
When the program restores its best weights, or when the held-out loss rises while the accuracy holds: the model has only
grown more confident. Both get a `note`.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nndoctor.evidence.records import Evaluation, Losses, WeightsRestored
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import NotCheckedError, rule
from nndoctor.rules.trends import supervised
from nndoctor.rules.wording import number

EVALUATIONS = 5
LOSS_RISE = 1.25
ACCURACY_DROP = 0.03


def _best_and_last(values: Sequence[float]) -> tuple[int, float, float]:
    """The least and the last of a series, by medians of three: one lucky evaluation is no peak."""
    smooth = np.median(np.lib.stride_tricks.sliding_window_view(values, 3), axis=1)
    return int(smooth.argmin()) + 1, float(smooth.min()), float(smooth[-1])


def _decline(series: Sequence[Evaluation]) -> tuple[int, str, bool] | None:
    """The best step, what has happened since, and whether the task itself suffers."""
    losses = [each.loss for each in series if each.loss is not None]
    errors = [1 - each.accuracy for each in series if each.accuracy is not None]
    if len(errors) == len(series):
        at, best, last = _best_and_last(errors)
        if last - best > max(ACCURACY_DROP, 1.5 * math.sqrt(last * (1 - last) / max(1, series[-1].rows))):
            return series[at].step, f"accuracy fell from {1 - best:.1%} to {1 - last:.1%}", True
    if len(losses) == len(series):
        at, best, last = _best_and_last(losses)
        if best > 0 and last > LOSS_RISE * best:
            # A loss near zero wanders by large factors, so the rise must also undo a real part of the progress.
            matters = last - best > 0.1 * (losses[0] - best)
            harmed = last > losses[0] if errors else matters
            return series[at].step, f"loss rose from {number(best)} to {number(last)}", harmed
    return None


@rule(needs={Losses, Evaluation}, live=False)
def overfitting(run: Run) -> Iterator[Finding]:
    checked = False
    for training in supervised(run, steps=EVALUATIONS):
        scored = [[e for e in line if e.loss is not None or e.accuracy is not None] for line in training.evaluations]
        curve = training.curve.finite
        for series in (each for each in scored if len(each) >= EVALUATIONS):
            checked = True
            if not (decline := _decline(series)):
                continue
            step, what, harmed = decline
            share = (step - curve.steps[0]) / max(1, curve.steps[-1] - curve.steps[0])
            then, now = curve.part(share - 0.02, share + 0.02).mean, curve.part(0.9, 1).mean
            restored = any(each.step >= series[-2].step for each in run.all(WeightsRestored))
            if now < then - 0.1 * abs(then):
                yield Finding(
                    "suspect" if harmed and not restored else "note",
                    step,
                    (*training.objective.sites[:1], *series[0].sites[:1]),
                    f"After step {step}, the held-out {what}, while the training loss fell from {number(then)} "
                    f"to {number(now)}.",
                    f"Stop at step {step}, or keep that checkpoint. Then try, in this order: more data; normalisation; "
                    "augmentation; regularisation; looking at its mistakes; another model; tuning.",
                    {"best_step": step, "restores_best_weights": restored},
                    training.objective.id,
                )
    if not checked:
        raise NotCheckedError(f"it takes {EVALUATIONS} evaluations whose labels are seen")
