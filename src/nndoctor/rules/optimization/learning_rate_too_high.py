"""The updates are large beside the weights, and training suffers.

## Why it matters
A step that rewrites the weights overshoots. The loss jumps or diverges, units die, and what is left fits poorly.

## Example
```python
torch.optim.Adam(model.parameters(), lr=0.3)  # a rate for plain descent
```

## When it is harmless
At warm restarts and the peak of a cycle, and in the first steps, as long as the run ends well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Weights
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import diverges, falls_short, has_room, how_it_ended, learners
from nndoctor.rules.lines import rate_sites
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.settling import shown_by_sweep
from nndoctor.rules.wording import number

# The share of its size by which a matrix changes in one step.
LARGE = 0.5
DRASTIC = 2.0
FITS = 0.85
OVERSHOOT = 2.0


@rule(
    needs={Weights},
    explains=(POOR_TRAINING | NOT_FINITE | NO_GRADIENT | {"loss-dominated-by-outliers"}) - {"targets-not-scaled"},
    live=False,
    tries="a lower rate",
)
def learning_rate_too_high(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        dynamics, curve, optimizer = training.dynamics, training.curve.finite, training.optimizer
        if not len(curve):
            continue
        start, pace = abs(curve.values[0]), dynamics.pace or 0
        # Single small batches reach twice the first loss by chance.
        overshoots = curve.peaks.max() > OVERSHOOT * start + 5 * curve.part(0.5, 1).noise or diverges(training)
        drastic = pace >= DRASTIC and overshoots and falls_short(run, training, FITS)
        large = (pace >= (LARGE if overshoots else DRASTIC) or diverges(training)) and has_room(run, training, FITS)
        if not (drastic or large):
            yield from shown_by_sweep(run, training, "a lower rate")
            continue
        rate = f", at a rate of {number(optimizer.rate)}" if optimizer and optimizer.rate else ""
        rise = f" The loss went from {number(start)} up to {number(curve.peaks.max())}." if overshoots else ""
        updates = "The updates overshoot"
        if pace >= LARGE:
            updates = f"One update changes the weights by {number(pace)} times their starting size"
        yield Finding(
            "suspect",
            next((step for step, each in dynamics.paces if each >= LARGE), training.objective.step + 1),
            rate_sites(run, training),
            f"{updates}{rate}.{rise} {how_it_ended(run, training)}",
            "Try a tenth and a hundredth of the learning rate, and compare the results.",
            {"update_to_weight": dynamics.pace, "rate": optimizer.rate if optimizer else None},
            training.objective.id,
            independent=bool(optimizer and optimizer.adaptive and (optimizer.rate or 0) >= 0.1),
        )
