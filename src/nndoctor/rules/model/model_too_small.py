"""A bottleneck, or too few layers, keeps the model from fitting what a small network fits.

## Why it matters
No rate and no amount of data helps a model that cannot express the answer. It is only reported when no other cause is
found.

## Example
```python
nn.Sequential(nn.Linear(64, 1), nn.ReLU(), nn.Linear(1, 10))  # ten classes through one unit
```

## When it is harmless
For a linear model that does well, and for the code of an autoencoder, which is narrow on purpose.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Trial
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.capacity import is_small, outclassed
from nndoctor.rules.rule import POOR_PROGRESS, rule


@rule(needs={Trial}, explains=POOR_PROGRESS | {"stopped-too-early"}, live=False)
def model_too_small(run: Run) -> Iterator[Finding]:
    for training, comparison in outclassed(run):
        if not is_small(training):
            continue
        layers = training.layers[-1].layers
        narrowest = min(layers, key=lambda each: (not each.hidden, each.units))
        shape = (
            f"Its narrowest hidden layer has a width of {narrowest.units}" if narrowest.hidden else "It has one layer"
        )
        yield Finding(
            "suspect",
            training.objective.step,
            (*narrowest.sites, *training.sites),
            f"{comparison} {shape}.",
            "Widen that layer, or add one, and compare the results.",
            {"units": narrowest.units},
            training.objective.id,
            last_resort=True,
        )
