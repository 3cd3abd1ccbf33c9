"""The model gives the same answer for every input.

## Why it matters
The loss can look respectable, and the accuracy equals the share of one class, but no information gets from the input
to the output.

## Example
A learning rate so high that all units of a ReLU layer die, which leaves only the last bias.

## When it is harmless
At the very start of a run, and for targets that are themselves constant.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import supervised, symptom

# Of the targets' own spread. A model that explains just 1% of the variance already varies by 0.1.
VARIATION = 0.01


@rule(needs={LossTerm}, explains={"underfitting"}, live=False)
def constant_predictions(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        fit = training.outcome
        if not fit or fit.variation > VARIATION or (training.skill or 0) > 0.2 or training.improved_since_sampled:
            continue
        samples = [each for each in training.terms[0] if each.fit]
        varied = [each.step for each in samples if each.fit and each.fit.variation > VARIATION and each.fit.rows >= 4]
        accuracy = "" if fit.accuracy is None else f" Its accuracy is {fit.accuracy:.0%}."
        yield symptom(
            training,
            next((each.step for each in samples if each.step > max(varied, default=0)), training.last_step),
            f"The model gives nearly the same answer for every input.{accuracy}",
            ["a tenth of the learning rate", "less weight decay", "checking that the inputs vary and reach the output"],
            {"variation": fit.variation, "accuracy": fit.accuracy},
        )
