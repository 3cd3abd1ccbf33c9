"""The model cannot memorise ten samples, with Adam at any of four rates and without regularisation.

## Why it matters
Any sound network can. If this one cannot, more data and more tuning will not help: the fault is in the code.

## Example
An output activation that cannot reach the targets, or equal inputs with different labels.

## When it is harmless
For a model with fewer weights than samples, such as a linear one on noisy data. It is a `note` if the run does well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import TinyFit
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import GOOD_SKILL, symptom
from nndoctor.rules.wording import number

FEW = 10


@rule(needs={TinyFit}, explains={"underfitting"}, live=False)
def cannot_fit_tiny_set(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for fit in (each for each in training.all(TinyFit) if each.stalled and 1 < each.rows <= FEW):
            twins = (
                f" {fit.conflicts} of them have the inputs of another, and a different target." if fit.conflicts else ""
            )
            yield symptom(
                training,
                training.objective.step,
                f"On {fit.rows} samples, the loss stops at {number(fit.loss)} without fitting them.{twins}",
                ["looking at those samples", "checking that the output can reach the targets", "a simpler model"],
                {"rows": fit.rows, "loss": fit.loss, "conflicts": fit.conflicts},
                harmed=has_room(run, training, GOOD_SKILL),
            )
