"""The program's metric is not what its own predictions and labels give.

## Why it matters
The model may be fine, and the number that it is judged by is wrong.

## Example
```python
accuracy = (predictions == labels).float().mean()  # (N, 1) against (N,) compares every pair
```

## When it is harmless
Metrics of the program's own design are not judged.
"""

import math
from collections import Counter
from collections.abc import Iterator

from nndoctor.evidence.records import Accuracy, Evaluation, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding, known
from nndoctor.rules.harm import detailed, is_broken, learners
from nndoctor.rules.rule import rule

APART = 0.25
FITS = 0.6


def _flaw(metric: Accuracy) -> tuple[str, str] | None:
    if metric.flaw == "broadcast" and metric.actual is not None and abs(metric.actual - metric.reported) > 0.02:
        return (
            f"Predictions of shape {metric.shapes[0]} are compared with labels of shape {metric.shapes[1]}, which "
            f"pairs each with all. That gives {metric.reported:.0%}, and the real accuracy is {metric.actual:.0%}.",
            "Give both the same shape.",
        )
    if metric.flaw == "one column":
        return "The largest of a single output column is always the first.", "Compare the output with a threshold."
    if metric.flaw == "continuous" and metric.reported < 0.5:
        return (
            f"Continuous predictions are tested for equality, which holds for {metric.reported:.0%}.",
            "For classes, apply a threshold first. For a regression, use an error in place of accuracy.",
        )
    return None


def _trainers_own(training: Training, metric: Accuracy) -> tuple[str, str] | None:
    fit, last = training.outcome, training.terms[0][-1]
    if len(training.terms) > 1 or not fit:
        return None
    if last.kind in ("squared", "distance") and not last.target.whole and last.classes == 1:
        return f"Accuracy is reported for a regression, as {metric.reported:.0%}.", "Use the mean absolute error."
    if (
        fit.accuracy is not None
        and fit.accuracy - metric.reported > APART
        and training.steps > 30
        and last.classes * (last.kind == "binary") <= 1
    ):
        return (
            f"The training accuracy is reported as {metric.reported:.0%}, and the predictions give {fit.accuracy:.0%}.",
            'Use the accuracy that suits the outputs and labels, as `metrics=["accuracy"]` does.',
        )
    return None


def _out_of_order(training: Training, evaluation: Evaluation) -> bool:
    """The predictions have the labels' own mix of classes, and match them only by chance."""
    answers, feed = evaluation.answers, evaluation.feed
    if not (answers and feed and answers.predicted) or evaluation.accuracy is None or training.final_skill < FITS:
        return False
    labels, predicted = Counter(dict(answers.labels)), Counter(dict(answers.predicted))
    rows = labels.total()
    chance = sum(count * predicted[each] for each, count in labels.items()) / rows**2
    same_mix = (labels - predicted).total() < 0.1 * rows
    return rows >= 50 and same_mix and chance < 0.7 and abs(evaluation.accuracy - chance) < 1.5 / math.sqrt(rows)


@rule(needs={LossTerm}, explains={"overfitting"}, live=False)
def metric_disagrees(run: Run) -> Iterator[Finding]:
    for training in (each for each in learners(run) if not is_broken(run, each)):
        for metric in {each.sites: each for each in training.all(Accuracy)}.values():
            if found := _flaw(metric) if metric.flaw else _trainers_own(training, metric):
                evidence = {"reported": metric.reported, "actual": metric.actual}
                yield Finding("fault", metric.step, metric.sites, *found, evidence, training.objective.id)
        for evaluation in detailed(training):
            if _out_of_order(training, evaluation):
                yield Finding(
                    "suspect",
                    evaluation.step,
                    known((evaluation.scored_at, *evaluation.sites[:1])),
                    f"The accuracy is {evaluation.accuracy:.0%}, which is chance, although the model fits its training "
                    "data and predicts each class as often as it occurs. The labels seem to be in another order.",
                    "Take the labels from the same batches as the predictions, and do not shuffle for evaluation.",
                    {"reported": evaluation.accuracy},
                    training.objective.id,
                )
