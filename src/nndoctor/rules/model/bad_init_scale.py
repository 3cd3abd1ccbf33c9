"""The starting weights make activations grow or shrink by orders of magnitude from layer to layer.

## Why it matters
Each layer multiplies the size of its input by the deviation of its weights times the square root of its fan-in. Unless
that is about 1, a few layers give huge, confident outputs or none at all. A normalisation layer hides this, and still
leaves the updates far too small or too large for the weights.

## Example
```python
nn.init.normal_(layer.weight)  # a deviation of 1, where 0.09 suits a fan-in of 256
```

## When it is harmless
For pretrained weights, and for residual branches that are scaled down by depth. It is only a `note` if the run does
well all the same.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Layer, Layers, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, learners
from nndoctor.rules.lines import initialised_at
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number, on_line

# For each layer, PyTorch's default gives 0.58, Glorot about 1 and He 1.41.
USUAL = (0.25, 2.5)
GROWTH = 10.0
SHRINKAGE = 3e-3
DOES_WELL = 0.85
# Transformers start with small weights on purpose, behind normalisation and residual connections.
STALLS = 0.3


def _gains(run: Run, training: Training) -> list[tuple[Layer, float]]:
    """Of each new matrix once. One that starts at zero does so on purpose, or is symmetric."""
    layers = {each.parameter: each for each in training.layers[0].layers if each.kind in ("dense", "convolution")}
    return [
        (layers[known], matrix.size * math.sqrt(layers[known].fan_in))
        for known, matrix in training.dynamics.first.items()
        if known in layers and matrix.size > 0 and not (known in run.parameters and run.parameters[known].loaded)
    ]


@rule(needs={Layers, Weights}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT, live=False, tries="rescaled weights")
def bad_init_scale(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        trained_before = any(run.moved.get(each, math.inf) < training.objective.step for each in training.reached)
        if trained_before or not training.layers:
            continue
        gains = _gains(run, training)
        odd = [(layer, gain) for layer, gain in gains if not USUAL[0] < gain < USUAL[1]]
        factor = math.exp(max(-99, min(99, sum(math.log(gain) for _, gain in odd))))
        if 2 * len(odd) < len(gains) or SHRINKAGE < factor < GROWTH:
            continue
        fit = training.terms[0][0].fit
        loud = fit is not None and factor > 1 and fit.error > 4 * max(fit.uninformed_error, fit.constant_error)
        layer, gain = max(odd, key=lambda pair: abs(math.log(pair[1])))
        hidden = " Normalisation hides this from the activations." if layer.normalised else ""
        yield Finding(
            "suspect" if loud or has_room(run, training, DOES_WELL if factor > 1 else STALLS) else "note",
            training.objective.step,
            initialised_at(run, layer.sites),
            f"At the start, the {layer.name}{on_line(layer.sites)} multiplies the size of its input by about "
            f"{number(gain)}, and all layers together by {number(factor)}.{hidden} {how_it_ended(run, training)}",
            "Use the default initialiser, or He's, and compare the results.",
            {"gain": gain, "factor": factor},
            training.objective.id,
        )
