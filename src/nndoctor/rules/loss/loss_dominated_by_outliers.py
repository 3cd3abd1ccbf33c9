"""A few extreme targets make up most of a squared loss.

## Why it matters
A target that is a hundred times too large counts ten thousand times as much. Typing errors and placeholders such as
9999 then steer the gradient, and the ordinary rows are fitted badly.

## Example
```python
model.compile(loss="mse")  # with 2% of the prices in cents: use "huber", or mend those rows
```

## When it is harmless
Late in training, when a few hard examples are all that is left of the loss and the rest is fitted well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import number

FEW_ROWS = 0.15
MOST_OF_LOSS = 0.75
# The unexplained share of the ordinary targets' variance. The zoo's twins end below 0.2.
POOR_FIT = 0.3


@rule(needs={LossTerm}, explains=POOR_TRAINING, live=False, tries="no extreme targets")
def loss_dominated_by_outliers(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for term in training.terms if training.supervised else ():
            samples = [(each.extremes, each.fit.rows) for each in term if each.extremes and each.fit]
            extreme = sum(each.rows for each, _ in samples)
            if len(samples) < 3 or not extreme:
                continue
            late = samples[-max(2, len(samples) // 4) :]
            row_share = extreme / sum(rows for _, rows in samples)
            loss_share = sum(each.error for each, _ in samples) / sum(
                each.error + each.rest_error for each, _ in samples
            )
            rest_error = sum(each.rest_error for each, _ in late) / max(1, sum(rows - each.rows for each, rows in late))
            unexplained = rest_error / late[-1][0].rest_variance
            if row_share > FEW_ROWS or loss_share < MOST_OF_LOSS or unexplained < POOR_FIT:
                continue
            worst = max((each for each, _ in samples), key=lambda each: abs(each.largest - each.median))
            yield Finding(
                "suspect",
                next(each.step for each in term if each.extremes and each.extremes.rows),
                term[0].sites,
                f"{row_share:.1%} of the targets make up {loss_share:.0%} of the squared error, and the rest "
                "are fitted "
                f"poorly. They reach {number(worst.largest)}, where the median is {number(worst.median)}.",
                "Look at those rows. If they are real, try the Huber loss or the absolute error.",
                {"row_share": row_share, "loss_share": loss_share, "unexplained_share_of_rest": unexplained},
                term[0].objective,
            )
