"""Gradients grow without bound, through the layers or from step to step.

## Why it matters
One huge gradient throws the weights far away, which makes the next one larger still.

## Example
A recurrent layer with ReLU over a long sequence, or a deep residual stack without normalisation.

## When it is harmless
On steps that a loss scaler skips, and for spikes that clipping takes care of: the run ends well.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Site, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended, learners
from nndoctor.rules.lines import rate_sites
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number

# A first gradient beside its weights. With scaled data and default initialisers it is below 10.
HUGE = 300.0
GROWTH = 1e3
FITS = 0.5
# An orthogonal matrix gives 1, and PyTorch's default 0.6.
CARRY = 1.15


def _from_the_start(training: Training) -> tuple[str, tuple[Site, ...]] | None:
    layers = training.layers[0].layers if training.layers else ()
    for layer in layers:
        if layer.carry and layer.carry > CARRY and layer.time_steps * math.log(layer.carry) > math.log(GROWTH):
            summary = f"Each of {layer.time_steps} steps back in time multiplies the gradient by {number(layer.carry)}."
            return summary, layer.sites
    ratios = [each.gradient / each.size for each in training.dynamics.first.values() if each.gradient and each.size]
    swelling = len(layers) > 3 and max(each.scale for each in layers) > 30 * layers[0].scale
    if swelling and max(ratios, default=0) > HUGE:
        summary = f"Over {layers[-1].depth} layers, the gradient grows to {number(max(ratios))} times its weights."
        return summary, (*training.objective.sites[:1], *layers[len(layers) // 2].sites)
    return None


@rule(needs={Weights}, explains=(POOR_TRAINING | NOT_FINITE | NO_GRADIENT) - {"targets-not-scaled"}, live=False)
def exploding_gradients(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        gradients, step = training.dynamics.gradients, training.objective.step
        if not (falls_short(run, training, FITS) or (training.dynamics.growth or 0) > GROWTH):
            continue
        found = _from_the_start(training)
        grown = [(at, size) for at, size in gradients if size > GROWTH * gradients[0][1] > 0]
        if grown and not found:
            # Later than the update that caused it, which is therefore ranked first.
            (at, size), step = grown[0], grown[0][0] + 1
            summary = f"The gradient grew from {number(gradients[0][1])} to {number(size)} by step {at}."
            found = summary, (*training.objective.sites[:1], *rate_sites(run, training))
        if found:
            yield Finding(
                "suspect",
                step,
                found[1],
                f"{found[0]} {how_it_ended(run, training)}",
                "Clip the gradients' norm. If that is not enough, add normalisation or gates, and lower the rate.",
                {"largest": max((size for _, size in gradients), default=None)},
                training.objective.id,
            )
