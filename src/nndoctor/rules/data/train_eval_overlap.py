"""The same rows are trained on and evaluated.

## Why it matters
The score then measures memory. It is higher than new data will give, and hides overfitting.

## Example
```python
x, y = oversample(x, y)  # copies of one row now land on both sides: split first
x_train, x_test, y_train, y_test = train_test_split(x, y)
```

## When it is harmless
When the training set is scored on purpose, when inputs have so few possible values that they must repeat, and for one
graph whose nodes are split by masks.
"""

import math
import re
from collections.abc import Iterator

from nndoctor.evidence.records import Batches, Evaluation
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import detailed, learners
from nndoctor.rules.lines import SPLITTING, upstream
from nndoctor.rules.rule import rule
from nndoctor.rules.wording import listed, on_line

# Real tables have a few duplicates of their own.
SHARE = 0.05
NEARLY_ALL = 0.9
# With this many bits beyond what it takes to number the rows, a chance repeat has odds of 1 in 256.
SPARE_BITS = 8
HELD_OUT = r"(?i)(?<![a-z])(val|valid|validation|test|dev|held|holdout|te|va)(?![a-z])"


def _is_meant_as_held_out(run: Run, training: Training, evaluation: Evaluation) -> bool:
    """Only names can tell a leak of every row from scoring the training data on purpose."""
    others = [each for each in detailed(training) if each.feed and each.feed.overlap < NEARLY_ALL]
    return not others and any(re.search(HELD_OUT, each.text) for each in run.program.statements_at(evaluation.sites))


@rule(needs={Batches, Evaluation}, live=False)
def train_eval_overlap(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        batches = training.batches
        for evaluation in detailed(training) if batches else ():
            feed = evaluation.feed
            if not batches or not feed or feed.overlap < SHARE or feed.overlap * feed.rows < 3 or evaluation.repeated:
                continue
            few_values = batches.given.whole and feed.duplicates > 0.1 and batches.bits < 64
            if few_values or batches.bits < math.log2(batches.distinct_rows) + SPARE_BITS:
                continue
            partial = batches.complete and feed.overlap < NEARLY_ALL and feed.coverage < NEARLY_ALL
            if not (partial or _is_meant_as_held_out(run, training, evaluation)):
                continue
            by_class = [f"{share:.0%} of class {label}" for label, share in feed.overlap_by_class]
            yield Finding(
                "fault" if partial else "suspect",
                evaluation.step,
                upstream(run, evaluation.sites, r"resample|\.repeat\(|np\.tile", SPLITTING),
                f"{feed.overlap:.0%} of the {feed.rows:,} rows evaluated{on_line(evaluation.sites)} were also "
                "trained on" + (f": {listed(by_class)}." if by_class else "."),
                "Split the data once, before any copying or augmenting, and keep duplicates on one side.",
                {"overlap": feed.overlap, "by_class": dict(feed.overlap_by_class)},
                training.objective.id,
            )
