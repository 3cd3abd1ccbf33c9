"""Predictions and targets have different shapes, so every prediction is compared with every target.

## Why it matters
A column of shape (N, 1) minus a row of shape (N,) is an N by N table. Its average is least when every prediction is the
mean of the targets, and that is what the model learns.

## Example
```python
loss = ((model(x) - y) ** 2).mean()  # (64, 1) against (64,): use model(x).squeeze(-1)
```

## When it is harmless
Pairwise, quantile and contrastive losses build such tables on purpose. They expand one side only, compare predictions
with each other, or mask the table before they average it.
"""

from collections.abc import Iterator

import numpy as np

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import capital


@rule(needs={LossTerm}, explains=POOR_TRAINING | {"loss-dominated-by-outliers"})
def loss_broadcasts(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        if sample := next((each for each in term if each.broadcast), None):
            shapes = sample.prediction.shape, sample.target.shape
            table = np.broadcast_shapes(*shapes)
            expands = np.prod(table) > np.prod(shapes[0])
            yield Finding(
                "fault",
                sample.step,
                sample.sites,
                f"{capital(sample.function)} compares every prediction with every target"
                + (f": shapes {shapes[0]} and {shapes[1]} broadcast to {table}." if expands else ".")
                + " The best answer to that is the targets' average.",
                "Give both the same shape where they meet: squeeze the last axis of the one that has it.",
                {"prediction_shape": shapes[0], "target_shape": shapes[1]},
                sample.objective,
            )
