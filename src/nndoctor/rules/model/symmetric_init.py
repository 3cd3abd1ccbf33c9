"""A hidden layer's units start equal and move together.

## Why it matters
Units with equal weights get equal gradients, and stay equal. The layer acts as one unit, however wide it is.

## Example
```python
nn.init.constant_(layer.weight, 0.1)
```

## When it is harmless
For biases, output layers, and adapters or residual branches that start at zero. Their neighbours differ, so they part
with the first update.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Layer, Layers
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short
from nndoctor.rules.lines import initialised_at
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import on_line

# Rounding splits a few units off.
DISTINCT = 0.15
EARLY_SAMPLES = 4


def _is_one_unit(training: Training, layer: Layer) -> bool:
    matrix = training.dynamics.first.get(layer.parameter or 0)
    # Units that are dead or saturated give equal outputs from unequal weights.
    pinned = layer.scale == 0 or (layer.dead or 0) > 0.5 or (layer.saturated or 0) > 0.5
    alike = layer.units >= 4 and layer.distinct <= max(DISTINCT, 1 / layer.units)
    return layer.hidden and alike and matrix is not None and (matrix.uniform or not pinned)


@rule(needs={Layers}, explains=POOR_TRAINING | NO_GRADIENT | NOT_FINITE | {"bad-init-scale"}, live=False)
def symmetric_init(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        samples = training.layers[:EARLY_SAMPLES]
        if len(samples) < 3:
            continue
        alike = [[each for each in sample.layers if _is_one_unit(training, each)] for sample in samples]
        lasting = [e for e in alike[0] if all(any(o.parameter == e.parameter for o in later) for later in alike[1:3])]
        # A branch that starts at zero stays there for as long as a warm-up keeps the rate at zero.
        silent = all(each.scale == 0 for each in alike[2])
        if lasting and not (silent and not (training.supervised and falls_short(run, training, 0.3))):
            first = lasting[0]
            yield Finding(
                "fault",
                samples[0].step,
                initialised_at(run, first.sites),
                f"The {first.units} units of the {first.name}{on_line(first.sites)} give the same output at the start, "
                f"and still do at step {samples[2].step}.",
                "Draw the starting weights at random, as the default initialiser does.",
                {"layers": len(lasting), "units": first.units},
                training.objective.id,
            )
