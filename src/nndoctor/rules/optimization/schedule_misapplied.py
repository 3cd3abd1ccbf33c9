"""A learning-rate schedule ticks in the wrong unit, never ticks, or starts again on resuming.

## Why it matters
A schedule that counts epochs and is advanced on every batch kills the rate within the first epoch. One that counts
batches and is advanced once an epoch never gets through its warm-up.

## Example
```python
scheduler = StepLR(optimizer, step_size=10)  # meant as epochs
for batch in loader:
    ...
    scheduler.step()
```

## When it is harmless
In a run that was cut short, and for a schedule that lowers the rate because the loss has levelled off.
"""

from collections.abc import Iterator, Sequence

from nndoctor.evidence.records import Rate
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short
from nndoctor.rules.lines import anywhere, rate_sites
from nndoctor.rules.rule import POOR_TRAINING, NotCheckedError, rule
from nndoctor.rules.wording import number

STEPS = 30
# Of the peak rate, and of the run.
DEAD = 0.01
EARLY = 0.4


def _misfit(run: Run, training: Training, rates: Sequence[Rate]) -> tuple[str, str] | None:
    last, schedule = rates[-1], rates[-1].schedule
    peak = max(rates, key=lambda each: each.rate)
    ticks, planned = (schedule.ticks, schedule.planned) if schedule else (None, None)
    rare = ticks is not None and ticks < last.updates / 4
    alive = max(each.updates for each in rates if each.rate >= DEAD * peak.rate)
    dead = next((each for each in rates if each.updates > alive), None)
    if schedule and ticks == 0:
        return "It is never advanced.", "Call its `step()` after each epoch or update, whichever it counts."
    if dead and alive < EARLY * last.updates and dead.updates < 0.6 * last.updates:
        return (
            (
                f"The rate fell from {number(peak.rate)} to {number(dead.rate)} within {dead.updates} of "
                f"{last.updates} updates.",
                "Give its length in the unit in which it is advanced.",
            )
            if (schedule and not rare) or falls_short(run, training, 0.9)
            else None
        )
    if planned and ticks and not rare and ticks > 4 * planned and last.rate != rates[-2].rate:
        return f"It is planned for {planned} ticks, and was advanced {ticks} times.", "Advance it once an epoch."
    warming = schedule and schedule.base and peak is last and rates[0].rate < last.rate < schedule.base / 2
    if rare and ticks and (warming or (planned and ticks < planned / 4 and planned >= last.updates / 2)):
        return (
            f"It was advanced {ticks} times in {last.updates} updates, and did not get past its start.",
            "Advance it after every update.",
        )
    if last.resumed_at and peak.rate > 2 * last.resumed_at and schedule and (ticks or 0) <= last.updates:
        return (
            f"The run resumed at a rate of {number(last.resumed_at)}, and the schedule took it back to "
            f"{number(peak.rate)}.",
            "Save and load the scheduler's state with the optimizer's.",
        )
    return None


@rule(needs={Rate}, explains=POOR_TRAINING - {"learning-rate-too-high"}, live=False)
def schedule_misapplied(run: Run) -> Iterator[Finding]:
    if not run.completed:
        raise NotCheckedError("the program did not run to its end")
    for training in run.trainings:
        optimizer = training.optimizer
        rates = [each for each in run.all(Rate) if optimizer and each.optimizer == optimizer.id]
        if len(rates) < 3 or rates[-1].updates < STEPS or not max(each.rate for each in rates) > 0:
            continue
        schedule = rates[-1].schedule
        adapts = (
            schedule.adapts and not (schedule.ticks or 0) > rates[-1].updates / 2
            if schedule
            else bool(anywhere(run, "Plateau"))
        )
        if not adapts and (found := _misfit(run, training, rates)):
            made = (
                [schedule.site]
                if schedule and schedule.site
                else anywhere(run, r"Scheduler|\[.lr.\]\s*\*?=|learning_rate(\.assign| \*?=)")[:1]
            )
            yield Finding(
                "fault" if schedule else "suspect",
                training.objective.step,
                (*made, *rate_sites(run, training)),
                f"The {schedule.kind if schedule else 'learning-rate'} schedule does not fit the run. {found[0]}",
                found[1],
                {"updates": rates[-1].updates, "ticks": schedule and schedule.ticks, "last_rate": rates[-1].rate},
                training.objective.id,
            )
