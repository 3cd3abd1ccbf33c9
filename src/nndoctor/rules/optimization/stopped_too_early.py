"""The program ended with a poor fit that was still improving steadily.

## Why it matters
Nothing is wrong with the model or its rate. It has only not been trained for long enough.

## Example
```python
model.fit(x, y)  # one epoch, by default
```

## When it is harmless
In a run that was cut short, and for good results that could be a little better.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Losses, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, is_broken, learners
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import POOR_PROGRESS, NotCheckedError, rule
from nndoctor.rules.wording import number

FITS = 0.7
STEPS = 3
# Weights that have moved by more than this many times their size have had their chance.
DRIFT = 1.2
ENDINGS = (
    r"EarlyStopping\(|^\s*break\b",
    r"fit\(.*epochs\s*=",
    r"(?i)for \w+ in range\(.*(epoch|step|iter)|for (epoch|step|it)\w* in",
)


def _is_still_falling(training: Training) -> bool:
    curve = training.curve.finite
    first, middle, last = curve.part(0, 0.3), curve.part(0.35, 0.65), curve.part(0.7, 1)
    early, late = first.mean - middle.mean, middle.mean - last.mean
    return early > 0 and late > max(0.3 * early, 1.5 * curve.noise / math.sqrt(len(last)), 0.01 * abs(last.mean))


@rule(needs={Losses, LossTerm}, explains=POOR_PROGRESS, live=False, tries="more steps")
def stopped_too_early(run: Run) -> Iterator[Finding]:
    if not run.completed:
        raise NotCheckedError("the program did not run to its end")
    for training in learners(run)[-1:]:
        fit, curve = training.outcome, training.curve.finite
        if not fit or len(curve) < STEPS or is_broken(run, training) or not has_room(run, training, FITS):
            continue
        young = (training.dynamics.drift or 0) < DRIFT
        if young and (training.held_out_accuracy or 0) < 0.85 and _is_still_falling(training):
            yield Finding(
                "suspect",
                training.last_step,
                (*anywhere(run, *ENDINGS)[:1], *training.objective.sites[:1]),
                f"Training ended after {training.steps} steps, with the loss at {number(curve.part(0.9, 1).mean)} and "
                f"still falling steadily from {number(curve.values[0])}. {how_it_ended(run, training)}",
                "Train ten times as long, and compare the results.",
                {"steps": training.steps, "skill": training.final_skill},
                training.objective.id,
            )
