"""Padded positions count as targets.

## Why it matters
Padding is easy to predict. It lowers the loss and raises the accuracy without teaching anything, dilutes the gradient
of the real positions, and makes a model that generates padding.

## Example
```python
loss = F.cross_entropy(scores.flatten(0, 1), tags.flatten())  # needs ignore_index=PAD
```

## When it is harmless
Where those positions are ignored, masked or given no weight.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import capital

# Sorted or repetitive sequences also end in runs, but short ones, and not in every batch.
PADDED_SHARE = 0.1
OF_BATCHES = 0.6


@rule(needs={LossTerm}, explains=POOR_TRAINING)
def padding_in_loss(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        padded = [
            each.padding for each in term if each.padding and each.padding.counted > 0.9 and each.pull is not None
        ]
        share = sum(each.share for each in padded) / max(1, len(padded))
        if len(padded) >= OF_BATCHES * len(term) and share >= PADDED_SHARE and (len(term) > 2 or run.finished):
            first = term[0]
            yield Finding(
                "fault",
                first.step,
                first.sites,
                f"{capital(first.function)} counts padding: {share:.0%} of the positions are padded in the inputs, and "
                f"there the model is trained to predict {padded[0].target:g}.",
                "Leave those positions out: give them the loss's ignored label, a mask, or a weight of zero.",
                {"padded_share": share, "target_at_padding": padded[0].target},
                first.objective,
            )
