"""Regression targets are so large, or so far from zero, that training diverges or crawls.

## Why it matters
A new model predicts values near zero. With plain descent, an error of thousands makes the first updates explode. With
Adam, each weight moves by about the learning rate a step, and the run ends long before the output has got there.

## Example
```python
model.fit(features, prices)  # prices around 300,000: standardise them
```

## When it is harmless
When the run reaches its targets anyway, or the model rescales its own output.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import diverges, falls_short, has_room, how_it_ended, is_broken, learners
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import span

# The diabetes set's targets, around 150, are reached with ordinary settings, and stall with cautious ones.
LARGE = 50.0
REACHES = 0.7


@rule(
    needs={LossTerm},
    explains=(POOR_TRAINING | NOT_FINITE | NO_GRADIENT) - {"too-much-regularization"},
    live=False,
    tries="scaled targets",
)
def targets_not_scaled(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        for term in training.terms:
            first, last = term[0], term[-1]
            size = math.hypot(first.target.mean, first.target.std)
            rescaled = math.hypot(first.prediction.mean, first.prediction.std) > 0.2 * size and not diverges(training)
            if first.kind not in ("squared", "distance") or not size > LARGE or rescaled:
                continue
            # A NaN that comes without a blow-up has another cause.
            if is_broken(run, training) and not diverges(training):
                continue
            stuck = training.outcome and training.outcome.variation < 0.2
            lags = training.final_skill < (training.baseline_skill or 0) - 0.2
            if falls_short(run, training, -0.1) or (has_room(run, training, REACHES) and (stuck or lags)):
                yield Finding(
                    "suspect",
                    first.step,
                    training.labelled_at,
                    f"The targets run from {span(first.target)}, and the model's first predictions from "
                    f"{span(first.prediction)}. {how_it_ended(run, training)}",
                    "Standardise the targets with the training data's mean and deviation, map the predictions back, "
                    "and compare the results.",
                    {"mean": first.target.mean, "std": first.target.std, "last_prediction": last.prediction.mean},
                    first.objective,
                )
