"""On its own training data, the model is hardly better than a constant, or is far behind a simple baseline.

## Why it matters
More data will not help a model that cannot fit what it has.

## Example
A bottleneck of one unit, or weight decay that outweighs the data.

## When it is harmless
When the data holds little signal. A model that has learned something, and that neither a linear model nor nearest
neighbours beat, is left alone.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Fit, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import GOOD_SKILL, NO_SKILL, supervised, symptom

# In accuracy, or in the share of the constant answer's error. Well beyond the noise of a few batches.
BEHIND = 0.25
ENOUGH_ROWS = 100


def _behind_linear(fit: Fit) -> str | None:
    if fit.accuracy is not None and fit.linear_accuracy is not None and fit.linear_accuracy - fit.accuracy > BEHIND:
        return f"its accuracy is {fit.accuracy:.0%}, and a linear model's is {fit.linear_accuracy:.0%}"
    if (
        fit.linear_error is not None
        and min(fit.error, fit.constant_error) - fit.linear_error > BEHIND * fit.constant_error
    ):
        return f"its error is {fit.error / fit.linear_error:.1f} times a linear model's"
    return None


@rule(needs={LossTerm}, live=False)
def underfitting(run: Run) -> Iterator[Finding]:
    for training in supervised(run):
        fit, skill = training.outcome, training.skill or 0
        if not fit or skill >= GOOD_SKILL or training.improved_since_sampled:
            continue
        behind = _behind_linear(fit)
        if not behind and (training.baseline_skill or 0) - training.final_skill > 2 * BEHIND:
            behind = "it is far behind what each row's nearest neighbours predict"
        if behind or skill < NO_SKILL:
            yield symptom(
                training,
                training.last_step,
                f"The model fits its own training data poorly: {behind or 'it does no better than a constant answer'}.",
                [
                    "a larger model",
                    "less regularisation",
                    "looking at its mistakes",
                    "another architecture",
                    "tuning the learning rate",
                    "more features",
                ],
                {"skill": skill, "error": fit.error, "constant_error": fit.constant_error},
                # Without a linear model to show that there is signal, a few rows may just have been unlucky.
                harmed=bool(behind) or (fit.rows >= ENOUGH_ROWS and skill < 0.01),
            )
