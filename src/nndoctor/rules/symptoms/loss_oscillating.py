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
from nndoctor.evidence.training import added
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import GOOD_SKILL, supervised, symptom
from nndoctor.rules.wording import number

# Shuffled batches at a steady fit give about 1.
TIMES_BATCH_NOISE = 3.0
SWING = 0.3
TURNS = 6
# Rare hard rows make a wide spread too, with no pattern from step to step. Then the noisiest batch seen is the measure.
PATTERN = 0.2
# Between its 10th and 90th percentiles, a normal distribution is this many deviations wide.
DECILES_APART = 2.56


@rule(needs={Losses, LossTerm}, explains={"loss-flat", "loss-spike", "underfitting", "overfitting"}, live=False)
def loss_oscillating(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        late, fit = training.curve.finite.part(0.5, 1), training.outcome
        if not fit or fit.error <= 0 or late.level <= 0 or (training.skill or 0) >= GOOD_SKILL:
            continue
        # Class weights, which our own measure of noise leaves out, make the loss swing with the rare rows in a batch.
        counts = added(each.answers for each in training.terms[0] if each.answers)
        if not training.terms[0][-1].evenly_weighted or (counts and max(counts.values()) > 0.85 * counts.total()):
            continue
        around_trend = late.values - np.polynomial.Polynomial.fit(late.steps, late.values, 2)(late.steps)
        low, high = np.quantile(around_trend, [0.1, 0.9]) + late.level
        swing = (high - low) / max(late.level, late.mean)
        turns = np.count_nonzero(np.diff(around_trend > 0))
        ranks = around_trend.argsort().argsort()
        patterned = abs(np.corrcoef(ranks[:-1], ranks[1:])[0, 1]) > max(PATTERN, 3 / np.sqrt(len(ranks)))
        noises = [each.fit.noise / each.fit.error for each in training.terms[0] if each.fit and each.fit.error > 0]
        noise = fit.noise / fit.error if patterned else max(noises, default=np.inf)
        if swing > max(SWING, TIMES_BATCH_NOISE * DECILES_APART * noise) and turns >= TURNS:
            yield symptom(
                training,
                int(late.steps[0]),
                f"In the second half of the run, the loss swings between {number(low)} and {number(high)}, far more "
                "than the differences between batches explain.",
                ["a third of the learning rate", "shuffling the data", "larger batches"],
                {"low": low, "high": high, "batch_noise": late.level * noise},
            )
