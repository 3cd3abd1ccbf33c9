"""Most outputs of a sigmoid or tanh layer lie in its flat region.

## Why it matters
There the slope is nearly zero, so next to no gradient gets through to the layers before.

## Example
```python
torch.tanh(30 * self.layer(x))
```

## When it is harmless
In a confident output layer, in the gates of a recurrent cell, and wherever the model fits well.
"""

from collections import Counter
from collections.abc import Iterator

from nndoctor.evidence.records import Layers
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended, learners
from nndoctor.rules.lines import initialised_at
from nndoctor.rules.rule import NO_GRADIENT, POOR_PROGRESS, rule
from nndoctor.rules.wording import on_line

SATURATED = 0.7
FITS = 0.85


@rule(
    needs={Layers},
    explains=POOR_PROGRESS | NO_GRADIENT | {"vanishing-gradients", "stopped-too-early", "class-imbalance"},
    live=False,
)
def saturated_units(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        if not training.layers or not falls_short(run, training, FITS):
            continue
        last = training.layers[-1].layers
        # A cell that is unrolled by hand uses its matrices at every time step.
        uses = Counter(each.parameter for each in last)
        flat = [
            e
            for e in last
            if e.hidden and (e.saturated or 0) >= SATURATED and (uses[e.parameter] <= 2 or e.activation == "tanh")
        ]
        for layer in flat[:1]:
            onset = next(
                sample.step
                for sample in training.layers
                if any(each.depth == layer.depth and (each.saturated or 0) >= SATURATED for each in sample.layers)
            )
            sites = (*layer.activation_sites, *layer.sites)
            yield Finding(
                "suspect",
                onset,
                initialised_at(run, sites) if onset == training.objective.step else sites,
                f"{layer.saturated:.0%} of the outputs of the {layer.activation}{on_line(layer.activation_sites)} lie "
                f"in its flat region, from step {onset}. {how_it_ended(run, training)}",
                "Bring its inputs to about unit size, by smaller weights or a normalisation layer, or use a ReLU.",
                {"saturated": layer.saturated},
                training.objective.id,
            )
