"""Most of a rectified layer is silent for every sample, and learning suffers.

## Why it matters
A ReLU that never fires passes no gradient, so it never recovers. What is left of the layer may be too little.

## Example
```python
nn.init.constant_(layer.bias, -3.0)
```

## When it is harmless
With ordinary sparsity, and in sparse autoencoders: the model fits well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Layers
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, learners
from nndoctor.rules.lines import initialised_at
from nndoctor.rules.rule import NO_GRADIENT, POOR_PROGRESS, rule
from nndoctor.rules.wording import on_line

# Healthy layers in the zoo reach 0.8 in runs that fit well.
DEAD = 0.8
FITS = 0.8


@rule(
    needs={Layers},
    explains=POOR_PROGRESS | NO_GRADIENT | {"vanishing-gradients", "stopped-too-early", "class-imbalance"},
    live=False,
)
def dead_units(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        if not training.layers or not has_room(run, training, FITS):
            continue
        dead = [each for each in training.layers[-1].layers if each.hidden and (each.dead or 0) >= DEAD]
        for layer in [each for each in dead if each.units * (1 - (each.dead or 0)) <= 16][:1]:
            seen = [(s.step, each.dead) for s in training.layers for each in s.layers if each.depth == layer.depth]
            measured = [(step, share) for step, share in seen if share is not None]
            onset = next(step for step, share in measured if share >= DEAD)
            born_dead = onset == measured[0][0]
            sites = (*layer.sites, *layer.activation_sites)
            yield Finding(
                "suspect",
                training.objective.step if born_dead else onset,
                initialised_at(run, sites, bias=True) if born_dead else sites,
                f"{layer.dead:.0%} of the units of the {layer.name}{on_line(layer.sites)} never fire, "
                f"{'from the start' if born_dead else f'from step {onset}'}. {how_it_ended(run, training)}",
                "Start the biases at zero and the weights at their default."
                if born_dead
                else "Try a lower learning rate, then a leaky ReLU.",
                {"dead": layer.dead, "units": layer.units},
                training.objective.id,
            )
