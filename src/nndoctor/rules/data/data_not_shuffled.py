"""The batches hold one class after another.

## Why it matters
The model learns to answer with the class of the moment, and unlearns the one before. The loss looks low, with a jump at
each new class, and the final model favours whichever class came last.

## Example
```python
DataLoader(dataset, batch_size=32)  # sorted by class: add shuffle=True
```

## When it is harmless
For time series, whose classes come back, for samplers that draw a few classes for each batch, and for full batches. It
is only a `note` if held-out accuracy is good all the same.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import mean

from nndoctor.evidence.records import Answers, Loader, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import added
from nndoctor.findings import Finding
from nndoctor.rules.harm import learners
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import listed

# The chance that two rows have different classes, within a batch as a share of across the run. Shuffled data gives 1.
MIXED = 0.5
COPES = 0.93


def _mixing(counts: Sequence[int]) -> float:
    total = sum(counts)
    return 1 - sum(each * (each - 1) for each in counts) / (total * (total - 1)) if total > 1 else 0.0


def _is_sorted(samples: Sequence[tuple[int, Answers]]) -> bool:
    """Each class is one stretch of a batch, which the next batch goes on with."""
    whole = all(len(each.runs) == len(each.labels) for _, each in samples)
    joins = [one.runs[-1] == other.runs[0] for (step, one), (then, other) in pairwise(samples) if then == step + 1]
    return whole and len(joins) >= 2 and sum(joins) >= max(2, 0.6 * len(joins))


@rule(needs={LossTerm}, explains=POOR_TRAINING | {"eval-classes-differ", "eval-preprocessing-differs"}, live=False)
def data_not_shuffled(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        for term in training.terms[:1]:
            samples = [(each.step, each.answers) for each in term if each.answers and len(each.prediction.shape) <= 2]
            totals = added(each for _, each in samples)
            if len(samples) < 6 or totals.total() < 24 or not _is_sorted(samples):
                continue
            within = mean(_mixing([count for _, count in each.labels]) for _, each in samples)
            if within >= MIXED * _mixing(list(totals.values())):
                continue
            order = [label for label, _ in groupby(label for _, each in samples for label in each.runs)]
            accuracy = training.held_out_accuracy
            in_order = order[: len(totals)] in (sorted(totals), sorted(totals, reverse=True)) or order[:3] == [0, 1, 2]
            loaders = [each.site for each in run.all(Loader)]
            yield Finding(
                "fault" if (in_order if accuracy is None else accuracy < COPES) else "note",
                term[0].step,
                upstream(
                    run,
                    (*loaders[:1], *training.fed_at),
                    r"shuffle\s*=\s*False",
                    r"DataLoader\(|\.batch\(",
                    r"for .*range\(0,",
                ),
                f"The batches hold one class after another: {listed(list(map(str, order)), 5)}.",
                "Shuffle the training data before each epoch.",
                {"classes_in_order": order, "held_out_accuracy": accuracy},
                training.objective.id,
            )
