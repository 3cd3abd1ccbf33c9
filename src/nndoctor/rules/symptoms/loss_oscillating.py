"""The loss keeps swinging by more than its batches explain.

## Why it matters
The weights jump across the valley and never settle, so the final model is whichever point the last step landed on.

## Example
A learning rate just below the one that diverges.

## When it is harmless
With warm restarts and cyclical rates, and with small batches, as long as the fit is good.
"""

from collections.abc import Iterator

import numpy as np

from nndoctor.evidence.records import Losses, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import GOOD_SKILL, supervised, symptom
from nndoctor.rules.wording import number

# Batch noise is independent from step to step. Overshooting alternates, and slow swings persist.
ALTERNATES = -0.5
PERSISTS = 0.5
SWING = 0.3
TURNS = 6


@rule(needs={Losses, LossTerm}, explains={"loss-flat", "loss-spike", "underfitting", "overfitting"}, live=False)
def loss_oscillating(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        late = training.curve.finite.part(0.5, 1)
        low, high = np.quantile(late.values, [0.1, 0.9])
        rows = training.outcome.rows if training.outcome else 0
        if high - low <= SWING * abs(late.level) or not rows or (training.skill or 0) >= GOOD_SKILL:
            continue
        above = late.values > late.level
        ranks = late.values.argsort().argsort()
        correlation = float(np.corrcoef(ranks[:-1], ranks[1:])[0, 1])
        # Two batches that take turns alternate too, so a swing must also cost something.
        costly = high > 1.2 * training.curve.finite.values[0] or (training.skill or 0) < 0
        if not ALTERNATES < correlation < PERSISTS and np.count_nonzero(np.diff(above)) >= TURNS and costly:
            yield symptom(
                training,
                int(late.steps[0]),
                f"In the second half of the run, the loss swings between {number(low)} and {number(high)}.",
                ["a third of the learning rate", "shuffling the data", "larger batches"],
                {"low": low, "high": high, "correlation_of_neighbours": correlation},
            )
