"""The loss that enters the backward pass is NaN or infinite.

## Why it matters
The update writes it into the weights, and nothing is learned afterwards. Some trainers hide it in their logs.

## Example
A learning rate so high that each step overshoots farther than the last, until the numbers overflow.

## When it is harmless
On a few steps that leave the weights sound, as when a loss scaler skips them.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Losses, NonFiniteUntraced, Probed
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_PROGRESS, rule
from nndoctor.rules.wording import number

DIVERGED = 100.0


@rule(needs={Losses}, explains=POOR_PROGRESS | {"weights-never-updated"})
def loss_not_finite(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        if (step := training.broken_from(run.finished)) is None:
            continue
        curve = training.curve
        before = curve.finite.values[curve.finite.steps < step]
        summary = f"The loss is {curve.values[curve.steps >= step][0]} at step {step}."
        remedy = "Look for a logarithm, root or division that can meet zero, then try a tenth of the learning rate."
        sites = training.sites
        if len(before) > 1 and abs(before[-1]) > DIVERGED * abs(before[0]):
            summary += f" It had grown from {number(before[0])} to {number(before[-1])}."
            remedy = (
                "Try a tenth of the learning rate, then scaling the inputs and targets, then clipping the gradients."
            )
        elif untraced := training.all(NonFiniteUntraced):
            summary += f" The operation that made it was not found: {untraced[0].reason}."
            if not (run.cut_short or training.all(Probed)):
                remedy = f"`nndoctor check --steps {2 * step}` replays that step, and names the operation. {remedy}"
            sites = known((*untraced[0].sites[:2], *sites))
        yield Finding(
            "fault",
            step,
            sites,
            summary,
            remedy,
            {"last_finite": before[-1] if len(before) else None},
            training.objective.id,
        )
