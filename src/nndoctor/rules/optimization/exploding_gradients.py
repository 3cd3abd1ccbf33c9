"""Gradients grow without bound, through the layers or from step to step.

## Why it matters
One huge gradient throws the weights far away, which makes the next one larger still.

## Example
A recurrent layer with ReLU over a long sequence, or a deep residual stack without normalisation.

## When it is harmless
On steps that a loss scaler skips, and for spikes that clipping takes care of: the run ends well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Weights
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended, learners
from nndoctor.rules.lines import rate_sites
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number

# A first gradient beside its weights. With scaled data and default initialisers it is below 10.
HUGE = 300.0
GROWTH = 1e3
FITS = 0.5


@rule(
    needs={Weights},
    explains=(POOR_TRAINING | NOT_FINITE | NO_GRADIENT) - {"targets-not-scaled"},
    live=False,
)
def exploding_gradients(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        dynamics = training.dynamics
        if not dynamics.gradients or not falls_short(run, training, FITS):
            continue
        layers = training.layers[0].layers if training.layers else ()
        start = max(
            (each.gradient / each.size for each in dynamics.first.values() if each.gradient and each.size), default=0
        )
        first = dynamics.gradients[0][1]
        grown = [(step, size) for step, size in dynamics.gradients if size > GROWTH * first > 0]
        recurrent = [each for each in layers if each.kind == "recurrent" and each.activation == "relu"]
        swelling = len(layers) > 3 and max(each.scale for each in layers) > 30 * layers[0].scale
        if start > HUGE and (recurrent or swelling):
            step, summary = (
                training.objective.step,
                f"The first gradient is {number(start)} times the size of its weights.",
            )
        elif grown:
            step, summary = (
                grown[0][0],
                f"The gradient grew from {number(first)} to {number(grown[0][1])} by step {grown[0][0]}.",
            )
        else:
            continue
        culprit = recurrent[0].sites if recurrent else layers[len(layers) // 2].sites if swelling else ()
        yield Finding(
            "suspect",
            training.objective.step if recurrent else step,
            (*culprit, *rate_sites(run, training)),
            f"{summary} {how_it_ended(run, training)}",
            "Clip the gradients' norm. If that is not enough, add normalisation or gates, and lower the learning rate.",
            {"first_to_weights": start, "largest": max(size for _, size in dynamics.gradients)},
            training.objective.id,
        )
