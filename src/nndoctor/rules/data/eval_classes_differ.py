"""Evaluation has classes that training lacks, or numbers its classes in another way.

## Why it matters
The model cannot be right about a class that it has never seen, or under another name. The score is far too low, and no
change to the model will mend it.

## Example
```python
model.fit(x, y, validation_split=0.3)  # takes the last rows, and the data is sorted by class
```

## When it is harmless
In retrieval and few-shot tests, which score new classes by distance and get them right.
"""

from collections import Counter
from collections.abc import Iterator

from nndoctor.evidence.records import Evaluation, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import added
from nndoctor.findings import Finding
from nndoctor.rules.harm import detailed, learners, scores_worse
from nndoctor.rules.lines import SPLITTING, upstream
from nndoctor.rules.rule import rule
from nndoctor.rules.wording import listed

UNSEEN = 0.1
# A class with this share would be missed in so many sampled rows about once in a thousand runs.
TRAINED_ROWS = 64
RENUMBERED_GAIN = 0.25


@rule(
    needs={LossTerm, Evaluation}, explains={"overfitting", "eval-preprocessing-differs", "metric-disagrees"}, live=False
)
def eval_classes_differ(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        trained = added(each.answers for term in training.terms[:1] for each in term if each.answers)
        for evaluation in detailed(training) if trained.total() >= max(TRAINED_ROWS, 8 * len(trained)) else ():
            if not evaluation.answers or scores_worse(training, evaluation) is False:
                continue
            labels, accuracy = Counter(dict(evaluation.answers.labels)), evaluation.accuracy
            # With a label for each position, padding shows as a class that training ignores.
            if labels.total() > evaluation.rows:
                continue
            unseen = sorted(labels.keys() - trained.keys())
            share = sum(labels[each] for each in unseen) / labels.total()
            renumbered = evaluation.renumbered_accuracy or 0
            majority = max(labels.values()) / labels.total()
            if share >= UNSEEN and (accuracy or 0) <= 1.05 - share:
                sites = upstream(run, evaluation.sites, "validation_split", SPLITTING)
                summary = (
                    f"{share:.0%} of the evaluation's labels are of a class that was not seen in training: "
                    f"{listed(list(map(str, unseen)))}."
                )
                remedy = "Shuffle the data before splitting it, or split each class alike."
            elif (
                accuracy is not None and renumbered - max(accuracy, majority) > RENUMBERED_GAIN and labels.total() >= 20
            ):
                sites = upstream(run, evaluation.sites, r"unique\(|enumerate\(|factorize|Encoder\(|\.index\(|set\(")
                summary = (
                    f"The evaluation's accuracy is {accuracy:.0%}, and would be about {renumbered:.0%} with its "
                    "classes "
                    "numbered in another way."
                )
                remedy = "Number the classes once, and use that table for training and evaluation."
            else:
                continue
            evidence = {"unseen": unseen, "share": share, "accuracy": accuracy, "renumbered_accuracy": renumbered}
            yield Finding("fault", evaluation.step, sites, summary, remedy, evidence, training.objective.id)
