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

from nndoctor.evidence.records import LoopEvent, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended, learners
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import span

# The diabetes set's targets, around 150, are reached with ordinary settings, and stall with cautious ones.
LARGE = 50.0
REACHES = 0.25


@rule(
    needs={LossTerm},
    explains=(POOR_TRAINING | NOT_FINITE | NO_GRADIENT) - {"too-much-regularization"},
    live=False,
)
def targets_not_scaled(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        for term in training.terms:
            first, last = term[0], term[-1]
            size = math.hypot(first.target.mean, first.target.std)
            rescaled = math.hypot(first.prediction.mean, first.prediction.std) > 0.2 * size
            if first.kind not in ("squared", "distance") or not size > LARGE or rescaled:
                continue
            fit = training.outcome
            # On noisy data a sound model has little skill too, but then a linear one has no more.
            behind = bool(fit and fit.linear_error is not None and fit.linear_error < 0.6 * fit.error)
            if (
                falls_short(run, training, 0.0)
                or (behind and falls_short(run, training, 0.8))
                or (falls_short(run, training, REACHES) and fit and fit.variation < 0.2)
            ):
                yield Finding(
                    "suspect",
                    first.step,
                    training.sites if run.all(LoopEvent) else (*training.fed_at[:1], *training.sites),
                    f"The targets run from {span(first.target)}, and the model's first predictions from "
                    f"{span(first.prediction)}. {how_it_ended(run, training)}",
                    "Standardise the targets with the training data's mean and deviation, map the predictions back, "
                    "and compare the results.",
                    {"mean": first.target.mean, "std": first.target.std, "last_prediction": last.prediction.mean},
                    first.objective,
                )
