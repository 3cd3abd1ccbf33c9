"""A rare class is never predicted, and the accuracy only matches the share of the common one.

## Why it matters
With 97% negatives, answering "no" every time scores 97%. The rare class is usually the one that the model is for.

## Example
A fraud detector trained with plain cross-entropy, without class weights or resampling.

## When it is harmless
When the model does find the rare class.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import added
from nndoctor.findings import Finding
from nndoctor.rules.harm import detailed, learners
from nndoctor.rules.rule import POOR_PROGRESS, rule

MAJORITY = 0.8
# Fewer could be missed by chance.
RARE_ROWS = 5
FOUND = 0.15


@rule(needs={LossTerm}, explains=POOR_PROGRESS | {"stopped-too-early"}, live=False)
def class_imbalance(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        halfway = training.last_step - 0.7 * training.steps
        late = [each.answers for term in training.terms[:1] for each in term if each.answers and each.step >= halfway]
        scored = [
            each.answers
            for each in detailed(training)
            if each.answers and each.answers.predicted and each.step >= halfway
        ]
        labels, predicted = added(late + scored), added(late + scored, "predicted")
        if len(labels) < 2 or training.steps < 30:
            continue
        common, count = labels.most_common(1)[0]
        rare, found = labels.total() - count, predicted.total() - predicted[common]
        if count >= MAJORITY * labels.total() and rare >= RARE_ROWS and found <= FOUND * rare:
            yield Finding(
                "suspect",
                training.last_step,
                training.labelled_at,
                f"Class {common} makes up {count / labels.total():.0%} of the labels. Late in the run, {rare} sampled "
                f"rows had another class, and {found} were predicted to.",
                "Weight the classes in the loss or resample them, and judge by recall or F1 in place of accuracy.",
                {"majority": count / labels.total(), "rare_rows": rare, "predicted_rare": found},
                training.objective.id,
            )
