"""The loss ends well above where it began.

## Why it matters
Training is making the model worse.

## Example
A learning rate beyond the point where steps overshoot.

## When it is harmless
For adversarial and reinforcement-learning losses, and when a curriculum or a growing penalty raises the loss while the
predictions stay good.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Losses, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_PROGRESS, rule
from nndoctor.rules.trends import NO_SKILL, supervised, symptom
from nndoctor.rules.wording import number

RISE = 0.5


@rule(needs={Losses, LossTerm}, explains=POOR_PROGRESS, live=False)
def loss_rising(run: Run) -> Iterator[Finding]:
    for training in supervised(run, steps=10):
        curve = training.curve.finite
        early, late = curve.part(0, 0.1), curve.part(0.8, 1)
        rise = late.level - early.level
        if rise > max(RISE * abs(early.level), 3 * late.uncertainty) and (training.skill or 0) < NO_SKILL:
            yield symptom(
                training,
                int(curve.steps[(curve.values > early.level + rise / 2).argmax()]),
                f"The loss rose from {number(early.level)} to {number(late.level)}.",
                ["a tenth of the learning rate", "less momentum", "clipping the gradients"],
                {"early": early.level, "late": late.level},
            )
