"""The first loss is far above what a uniform guess would get.

## Why it matters
A new classifier should be unsure: its first loss should be near ln 10 = 2.3 for 10 classes. One that starts confidently
wrong has inputs or weights that are too large, and spends its first steps undoing them with huge gradients.

## Example
Weights drawn from `randn` without dividing by the square root of the layer's width.

## When it is harmless
When the run recovers and fits well. That gets a `note`.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule
from nndoctor.rules.trends import supervised, symptom
from nndoctor.rules.wording import number

# Default initialisers start within 1.5 times the uniform guess, in cross-entropy.
TIMES = {"categorical": 4.0, "binary": 4.0, "squared": 100.0, "distance": 10.0}
RECOVERED = 0.75


@rule(needs={LossTerm}, explains={"loss-flat", "underfitting", "constant-predictions", "loss-oscillating"}, live=False)
def initial_loss_too_high(run: Run) -> Iterator[Finding]:
    for training in supervised(run, steps=1):
        for first, *_ in training.terms:
            fit = first.fit
            if not fit or first.step != training.objective.step or first.kind not in TIMES:
                continue
            guess = max(fit.uninformed_error, fit.constant_error)
            if fit.error > TIMES[first.kind] * guess:
                yield symptom(
                    training,
                    first.step,
                    f"The first loss is {number(fit.error)}, where an uninformed guess would get {number(guess)}.",
                    ["the default initialiser, or smaller starting weights", "scaling the inputs"],
                    {"first": fit.error, "uninformed": guess},
                    harmed=(training.skill or 0) < RECOVERED,
                )
