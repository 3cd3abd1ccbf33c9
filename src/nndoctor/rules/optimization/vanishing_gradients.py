"""Gradients shrink by orders of magnitude towards the input or back through time, and the model stalls.

## Why it matters
The early layers, or the early time steps, get no signal to learn from.

## Example
Ten sigmoid layers, each of which divides the gradient by four or more; or a plain RNN over a hundred steps.

## When it is harmless
When the model has converged. Biases, and rows of an embedding that were not looked up, are not counted.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nndoctor.evidence.records import Layer, Layers, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, is_broken, learners
from nndoctor.rules.rule import NO_GRADIENT, POOR_PROGRESS, rule
from nndoctor.rules.wording import number

# The first layer's gradient as a share of the last's. Healthy networks of up to six layers stay above 0.01.
FADED = 2e-3
FITS = 0.7
LONG = 16
SLOPES = {"sigmoid": 0.25, "tanh": 1.0}
STALLED = 0.3


def _through_depth(training: Training) -> tuple[Layer, str, float] | None:
    gradients = {known: each.gradient for known, each in training.dynamics.first.items() if each.gradient is not None}
    layers = [each for each in training.layers[0].layers if each.parameter in gradients and each.kind != "lookup"]
    if len({each.parameter for each in layers}) < 3 or not (last := gradients[layers[-1].parameter or 0]) > 0:
        return None
    share = gradients[layers[0].parameter or 0] / last
    # A matrix that starts at zero blocks the first gradient only.
    if share > FADED or any(each.size == 0 for each in training.dynamics.first.values()):
        return None
    summary = f"Over {layers[-1].depth} layers, the gradient shrinks to {number(share)} times its size."
    return layers[len(layers) // 2], summary, share


def _through_time(training: Training) -> tuple[Layer, str, float] | None:
    layers = training.layers[0].layers
    uses = Counter(each.parameter for each in layers)
    for layer in layers:
        carry, steps = layer.carry, layer.time_steps
        matrix = training.dynamics.first.get(layer.parameter or 0)
        # A cell that is unrolled by hand. With gates, it would have more matrices or wider ones.
        plain = layer.fan_in >= layer.units and sum(each >= LONG for each in uses.values()) <= 2
        if matrix and plain and uses[layer.parameter] >= LONG and layer.activation in SLOPES:
            carry, steps = matrix.size * math.sqrt(layer.fan_in) * SLOPES[layer.activation], uses[layer.parameter]
        if carry is not None and steps >= LONG and carry < 1.05:
            summary = f"The {layer.name} has no gates to carry a gradient back over {steps} time steps."
            return replace(layer, kind="recurrent"), summary, carry**steps
    return None


@rule(
    needs={Layers, Weights},
    explains=POOR_PROGRESS | NO_GRADIENT | {"learning-rate-too-low", "stopped-too-early", "class-imbalance"},
    live=False,
)
def vanishing_gradients(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        if not training.layers or is_broken(run, training) or not has_room(run, training, FITS):
            continue
        found = _through_depth(training) or (_through_time(training) if has_room(run, training, STALLED) else None)
        if found:
            layer, summary, share = found
            yield Finding(
                "suspect",
                training.objective.step,
                (*layer.activation_sites, *layer.sites),
                f"{summary} {how_it_ended(run, training)}",
                "Use an LSTM or a GRU."
                if layer.kind == "recurrent"
                else "Use ReLU with He's initialiser, or add normalisation layers or residual connections.",
                {"share": share},
                training.objective.id,
            )
