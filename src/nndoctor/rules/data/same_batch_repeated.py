"""Step after step is trained on one batch, although there is a larger data set.

## Why it matters
The loss falls quickly, because the model memorises those few rows. The rest of the data is never seen.

## Example
```python
for step in range(1000):
    x, y = next(iter(loader))  # a new iterator starts from the first batch again
```

## When it is harmless
In full-batch training, with a few labelled rows where the rest is for testing, and for several updates on one rollout.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Batches, Loader
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import learners
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import quoted

STEPS = 16
# A training split is rarely less than a quarter of its data set.
LARGER = 4
RESEEDING = r"^\s+\S*seed\(|^\s+\w+ = \S*(default_rng|RandomState)\([^)]*\)(\s*$|\.(choice|integers|randint))"


@rule(
    needs={Batches},
    explains=POOR_TRAINING | {"eval-classes-differ", "data-not-shuffled", "train-eval-overlap"},
    live=False,
)
def same_batch_repeated(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        batches = training.batches
        if not batches or batches.count < STEPS or batches.repeats < 0.9 * (batches.count - 1):
            continue
        # Rows that are all alike make any two batches equal.
        if not batches.bits:
            continue
        loaders = [each for each in run.all(Loader) if each.step <= batches.step and each.length][-1:]
        larger = ("The loader's data set", loaders[0].length or 0) if loaders else batches.larger
        scored = max((each[-1].rows for each in training.evaluations), default=0)
        if larger and larger[1] >= LARGER * batches.distinct_rows and (loaders or scored < larger[1] / 2):
            yield Finding(
                "fault" if loaders else "suspect",
                training.objective.step + 1,
                upstream(run, training.fed_at, r"next\(iter\(", RESEEDING, r"\byield\b"),
                f"{batches.repeats + 1} of the first {batches.count} steps trained on the same {batches.rows} rows as "
                f"their neighbours. {quoted(larger[0])} has {larger[1]:,}.",
                "Move on through the data: make the iterator once for each epoch, and let the index advance.",
                {"rows": batches.distinct_rows, "available": larger[1]},
                training.objective.id,
            )
