"""AUC, F1 or the like is computed on each batch, and the mean of those differs from the value for the whole set.

## Why it matters
These metrics do not add up over batches. Small batches, and those with few of a class, bias the mean.

## Example
```python
scores = [f1_score(y, predict(x)) for x, y in loader]
print(np.mean(scores))
```

## When it is harmless
For the loss and the accuracy on equal batches, and when the two values agree. That gets a `note`.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import BatchMetric, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule

# Results are compared in their second decimal.
DIFFERS = 0.01


@rule(needs={LossTerm})
def metric_averaged_over_batches(run: Run) -> Iterator[Finding]:
    for sites in dict.fromkeys(each.sites for each in run.all(BatchMetric)):
        series = [
            each for each in run.all(BatchMetric) if each.sites == sites and math.isfinite(each.mean - each.whole)
        ]
        for worst in sorted(series, key=lambda each: abs(each.mean - each.whole))[-1:]:
            yield Finding(
                "suspect" if abs(worst.mean - worst.whole) > DIFFERS else "note",
                worst.step,
                sites,
                f"`{worst.name}` is computed on each of {worst.batches} batches. Their mean is {worst.mean:.3f}, and "
                f"the value for all their rows together is {worst.whole:.3f}.",
                "Collect the predictions and labels of all batches, and compute it once.",
                {"mean_of_batches": worst.mean, "whole": worst.whole},
                worst.objective,
            )
