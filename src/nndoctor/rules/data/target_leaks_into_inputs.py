"""One input column is the target.

## Why it matters
The model learns to copy that column. Every score is excellent, until it meets data whose answer is not yet known.

## Example
```python
features, labels = table.values, table["outcome"]  # the outcome is still among the features
```

## When it is harmless
In autoencoders, whose targets are all of their inputs, and in forecasting, where many earlier values lie close to the
next one.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import learners
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import rule
from nndoctor.rules.settling import SMALL_GAIN, best_trial

EXACT = 0.9999
# In a smooth series, the value before the last is nearly as telling.
RUNNER_UP = 0.99


@rule(needs={LossTerm}, explains={"loss-task-mismatch"}, tries="one column shuffled")
def target_leaks_into_inputs(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        samples = [each for term in training.terms for each in term if each.leak]
        leak = samples[-1].leak if samples else None
        if leak and leak.correlation > EXACT and leak.runner_up < RUNNER_UP:
            trial = best_trial(training, "one column shuffled")
            relied_on = trial is not None and trial.program_skill - trial.skill > SMALL_GAIN
            yield Finding(
                "fault" if relied_on else "suspect",
                samples[0].step,
                upstream(run, training.fed_at, r"\.drop\(|\[\s*:\s*,[^]]*:|columns\s*=", r"stack\(|concat|cat\(|c_\["),
                f"Input column {leak.column} gives the target exactly: their correlation is {leak.correlation:.4f}."
                + (
                    f" With it shuffled, the skill falls from {trial.program_skill:.2f} to {trial.skill:.2f}."
                    if trial and relied_on
                    else ""
                ),
                f"Remove column {leak.column} from the inputs, unless it is really known before the target is.",
                {"column": leak.column, "correlation": leak.correlation},
                training.objective.id,
            )
