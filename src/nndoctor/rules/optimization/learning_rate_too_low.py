"""The updates are tiny, and the weights end about where they began.

## Why it matters
The loss creeps down so slowly that the run is over before the model has learned.

## Example
```python
model.compile(optimizer="adadelta")  # Keras gives it a rate of 0.001, where the method expects 1
```

## When it is harmless
During a warm-up, at the end of a decay, and in fine-tuning that starts from a good model.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Rate, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import skill
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, is_broken, learners
from nndoctor.rules.lines import rate_sites
from nndoctor.rules.rule import POOR_PROGRESS, rule
from nndoctor.rules.settling import shown_by_sweep
from nndoctor.rules.wording import number

# The share of its size by which a matrix changes in one step. Adam at 0.001 gives about 0.01.
SLOW = 1e-3
DRIFT = 0.15
FITS = 0.75
STEPS = 20


@rule(
    needs={Weights},
    explains=POOR_PROGRESS | {"stopped-too-early", "class-imbalance", "no-nonlinearity", "weights-never-updated"},
    live=False,
    tries="a higher rate",
)
def learning_rate_too_low(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        dynamics, optimizer = training.dynamics, training.optimizer
        if training.steps < STEPS or not dynamics.pace or dynamics.pace > SLOW or (dynamics.drift or 0) > DRIFT:
            yield from shown_by_sweep(run, training, "a higher rate")
            continue
        rates = [each for each in run.all(Rate) if optimizer and each.optimizer == optimizer.id]
        warming = len(rates) > 1 and rates[-1].rate > rates[-2].rate
        # Fine-tuning is slow on purpose, and starts from a model that has learned something.
        first = training.terms[0][0].fit
        if first and skill(first) > 0.3 and first.error < 0.8 * first.constant_error:
            continue
        if warming or is_broken(run, training) or not has_room(run, training, FITS):
            continue
        rate = max((each.rate for each in rates), default=None)
        yield Finding(
            "suspect",
            training.objective.step + 1,
            rate_sites(run, training),
            f"In {dynamics.samples[-1].step - dynamics.samples[0].step} "
            f"steps{f' at a rate of {number(rate)}' if rate else ''}, the "
            f"weights moved by {number(100 * (dynamics.drift or 0))}% of their size. {how_it_ended(run, training)}",
            "Try ten and a hundred times the learning rate, and compare the results.",
            {"update_to_weight": dynamics.pace, "drift": dynamics.drift, "rate": rate},
            training.objective.id,
            independent=bool(optimizer and optimizer.adaptive and rate and rate <= 2e-5),
        )
