"""The loss jumped far above its level, and the run lost what it had learned.

## Why it matters
One huge update can undo a whole run, and leave dead units or a spoiled optimizer state behind.

## Example
A corrupt batch without gradient clipping, or a schedule that jumps to a high rate.

## When it is harmless
When the loss comes back to its level, as after a warm restart or a hard batch. That gets a `note`.
"""

from collections.abc import Iterator

import numpy as np

from nndoctor.evidence.records import Losses, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import supervised, symptom
from nndoctor.rules.wording import number

BEFORE = 20
HEIGHT = 5.0
# The share of the run's progress that is still lost at its end.
LOST = 0.1


@rule(
    needs={Losses, LossTerm}, explains={"constant-predictions", "overfitting", "underfitting", "loss-flat"}, live=False
)
def loss_spike(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        curve = training.curve.finite
        earlier = np.lib.stride_tricks.sliding_window_view(curve.peaks[:-1], BEFORE)
        levels, peaks, start = np.median(earlier, axis=1), curve.peaks[BEFORE:], curve.part(0, 0.01).level
        # Near zero, a loss multiplies many times over without meaning anything.
        jumps = (levels > 0) & (peaks > HEIGHT * levels) & (peaks > 2 * earlier.max(1)) & (peaks > start)
        if not jumps.any():
            continue
        at, end = int(jumps.argmax()), curve.part(0.9, 1).level
        level = float(levels[at])
        lasting = min(start, end) > 2 * level and end - level > LOST * (start - level)
        yield symptom(
            training,
            int(curve.steps[BEFORE + at]),
            f"The loss jumped from {number(level)} to {number(peaks[at])}, and ends at {number(end)}.",
            ["clipping the gradients", "looking at that step's batch", "a lower learning rate at that point"],
            {"before": level, "peak": peaks[at], "end": end},
            harmed=lasting,
        )
