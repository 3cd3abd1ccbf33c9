"""The real labels are no easier to learn than permuted ones.

## Why it matters
A model can only memorise such labels, and is at chance on anything new. The usual cause is that inputs and labels were
shuffled, sorted or sampled apart.

## Example
```python
np.random.shuffle(x)
np.random.shuffle(y)  # another permutation
```

## When it is harmless
In a task that is only hard, such as parity. So this is never more than a `suspect`.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Replicated, Trial
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import is_broken, is_under_way, learners, scores_worse
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import POOR_TRAINING, NotCheckedError, rule
from nndoctor.rules.settling import best_trial

FEWEST_ROWS = 100
# In skill. The best of several models gets this much by chance on a few hundred rows, and less on more.
CHANCE = 0.15
# Beyond this share of one class, accuracy can be blind to a real signal.
LOPSIDED = 0.7
REORDERING = (r"shuffle\(", r"sort\w*\(", r"permutation\(|randperm\(|\.sample\(|choice\(", r"split\(")


@rule(needs={Trial}, explains=POOR_TRAINING | {"loss-task-mismatch"}, live=False)
def labels_unrelated_to_inputs(run: Run) -> Iterator[Finding]:
    tried = [each for each in learners(run) if best_trial(each, "a small network")]
    if not tried:
        raise NotCheckedError("no baseline was fitted to compare with")
    for training in tried:
        trials, rows = training.all(Trial), training.all(Replicated)[0].rows
        chance, fit = min(CHANCE, 4 / math.sqrt(rows)), training.outcome
        if fit and (fit.majority or 0) > LOPSIDED:
            continue
        held_out = max(each.held_out_skill for each in trials if each.held_out_skill is not None)
        real, permuted = best_trial(training, "nothing"), best_trial(training, "permuted labels")
        easier = real and permuted and real.skill - permuted.skill > 2 * CHANCE
        memorised = any(scores_worse(training, line[-1]) for line in training.evaluations)
        learns = (training.final_skill > CHANCE and not memorised) or is_under_way(run, training)
        if rows < FEWEST_ROWS or held_out > chance or easier or learns or is_broken(run, training):
            continue
        scored = training.held_out_accuracy
        if fit and fit.majority and scored and (scored - fit.majority) > CHANCE * (1 - fit.majority):
            continue
        yield Finding(
            "suspect",
            training.objective.step,
            upstream(run, training.labelled_at, *REORDERING),
            f"On {rows:,} rows, neither this model nor a linear one nor a small network predicts held-out labels: the "
            f"best skill is {held_out:.2f}, where a constant answer has 0.",
            "Look at a few samples beside their labels. Reorder inputs and labels with one permutation.",
            {"held_out_skill": held_out, "permuted_skill": permuted and permuted.skill, "skill": real and real.skill},
            training.objective.id,
        )
