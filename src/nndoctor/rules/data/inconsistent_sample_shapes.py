"""Images have another size or aspect ratio in evaluation than in training.

## Why it matters
Adaptive pooling lets a model take any size, but its filters have learned patterns of one size only.

## Example
Training on images resized to 16 by 16, and evaluating at 28 by 28.

## When it is harmless
With random crops and multi-scale training, and for text of any length. It is a `note` unless the evaluation scores far
below the training data.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Evaluation
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import detailed, learners, scores_worse
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import POOR_PROGRESS, rule
from nndoctor.rules.wording import listed


@rule(needs={Evaluation}, explains=POOR_PROGRESS | {"eval-preprocessing-differs", "metric-disagrees"}, live=False)
def inconsistent_sample_shapes(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        for evaluation in detailed(training):
            feed = evaluation.feed
            if not feed or len(shape := feed.stats.shape[1:]) != 3 or shape in feed.trained_shapes:
                continue
            yield Finding(
                "suspect" if scores_worse(training, evaluation) else "note",
                evaluation.step,
                upstream(run, evaluation.sites, r"interpolate|[Rr]esiz|pool2d|zoom|[Cc]rop"),
                f"Samples have the shape {shape} in evaluation, and {listed(list(map(str, feed.trained_shapes)))} "
                "in training.",
                "Resize both in the same way.",
                {"evaluation": shape, "training": feed.trained_shapes},
                training.objective.id,
            )
