"""A NaN or an infinity in the data reaches the loss.

## Why it matters
One such value makes the gradient NaN, and one update later all the weights are. Missing cells and standardising a
constant column are the usual sources.

## Example
```python
x = (x - x.mean(0)) / x.std(0)  # 0 / 0 for a constant column: add an epsilon
```

## When it is harmless
Where missing targets are masked before they reach the loss.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Losses, NonFiniteData
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import prepared_at
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule

# Lines that write a missing value, that can make one, and that read a file which may hold one.
SOURCES = (
    r"\bnan\b|\binf\b|\.get\(\w+\).*float",
    r"\blog(2|10)?\(|sqrt\(|/ *\(?\w*std",
    r"read_(csv|excel|parquet|json|sql)\(|genfromtxt|loadtxt|merge\(",
)


@rule(needs={Losses}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT)
def non_finite_data(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for bad in training.all(NonFiniteData)[-1:] if training.broken_from(run.finished) else ():
            field = (
                f"{bad.field}, at row {bad.row} of the batch" if bad.in_batch else f"`{bad.field}`, at row {bad.row}"
            )
            yield Finding(
                "fault",
                bad.step,
                prepared_at(run, bad.sites or training.sites, *SOURCES, targets="target" in bad.field),
                f"There is a {bad.value} in {field}, column {bad.column}, and it has spread to the loss.",
                "Fill in or drop the non-finite values before training, or mend the step that makes them.",
                {"field": bad.field, "row": bad.row, "column": bad.column, "value": bad.value},
                bad.objective,
            )
