"""A small network learns the same batches, and this larger one does not.

## Why it matters
The data and the loss are sound, so the trouble is in the model. It is only reported when no other cause is found. Start
from the simple model, and add one piece at a time until it stops learning.

## Example
Thirty plain layers without normalisation or residual connections, on a table of twenty columns.

## When it is harmless
For a large model early in a long run, whose loss is still falling.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Trial
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.capacity import is_small, outclassed
from nndoctor.rules.rule import POOR_PROGRESS, rule


@rule(needs={Trial}, explains=POOR_PROGRESS, live=False)
def model_too_complicated(run: Run) -> Iterator[Finding]:
    for training, comparison in outclassed(run):
        if not training.layers or is_small(training):
            continue
        hidden = [site for each in training.layers[-1].layers if each.hidden for site in each.sites[:1]]
        yield Finding(
            "suspect",
            training.objective.step,
            (*sorted(hidden, key=hidden.count, reverse=True)[:1], *training.sites),
            comparison,
            "Start from two or three layers, and add the rest piece by piece.",
            {"layers": len(training.layers[-1].layers)},
            training.objective.id,
            last_resort=True,
        )
