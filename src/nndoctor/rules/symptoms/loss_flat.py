"""The loss hardly falls, and the model is no better than a constant answer.

## Why it matters
Nothing is being learned, and more steps will not change that.

## Example
A learning rate of 1e-7, or labels that were shuffled apart from their inputs.

## When it is harmless
A converged loss is flat too, but at a level that beats a constant answer.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Losses, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import supervised, symptom
from nndoctor.rules.wording import number

# A healthy regression on a faint signal, with 12% to explain, falls by 9%.
FALL = 0.03
# A little above a constant answer, because the skill of a few sampled batches is noisy.
LITTLE_SKILL = 0.1


@rule(needs={Losses, LossTerm}, explains={"underfitting", "constant-predictions", "overfitting"}, live=False)
def loss_flat(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        curve = training.curve.finite
        early, late = curve.part(0, 0.1), curve.part(0.8, 1)
        start = max(early.mean, curve.part(0, 0.02).level)
        if abs(start - late.mean) <= FALL * abs(start) and (training.skill or 0) < LITTLE_SKILL:
            yield symptom(
                training,
                training.objective.step,
                f"The loss went from {number(start)} to {number(late.mean)} in {training.steps} steps, and the model "
                "does no better than a constant answer.",
                [
                    "a learning rate ten times higher, and one ten times lower",
                    "checking that inputs and labels still belong together",
                    "fitting ten samples, which any sound model can",
                ],
                {"early": start, "late": late.mean, "skill": training.skill},
            )
