"""The softmax normalises another axis than the one that holds the classes.

## Why it matters
Over the batch axis, samples compete with each other and classes do not. A prediction then depends on which other
samples happen to be beside it, and means nothing for a single input.

## Example
```python
F.nll_loss(F.log_softmax(scores, dim=0), labels)  # should be dim=1
```

## When it is harmless
In a symmetric contrastive loss, which normalises a square matrix both ways, and in attention pooling.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Activation, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import on_line


def _misdirected(sample: LossTerm) -> Activation | None:
    softmax = sample.activation
    if not softmax or softmax.length is None or sample.normalised or sample.swapped or sample.prediction.non_finite:
        return None
    rescaled = (softmax.low, softmax.high) not in ((0, 1), (float("-inf"), 0))
    # Some of the classes alone do not sum to one either.
    some_classes = sample.sliced and softmax.axis != 0 and softmax.length > sample.classes
    scores_classes = sample.kind in ("categorical", "divergence") or (sample.kind == "binary" and softmax.axis == 0)
    # A softmax in front of a loss that wants scores should go, whatever its axis.
    superfluous = softmax.name == "softmax" and sample.expects == "logits"
    return softmax if scores_classes and not (rescaled or some_classes or superfluous or sample.paired_rows) else None


@rule(needs={LossTerm}, explains=POOR_TRAINING | {"missing-output-activation", "batch-mixing", "input-ignored"})
def softmax_wrong_axis(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        if softmax := _misdirected(first := term[0]):
            yield Finding(
                "fault",
                first.step,
                first.head_sites,
                f"The {softmax.name} normalises axis {softmax.axis}, of length {softmax.length}, but {first.function} "
                f"takes its {first.classes} classes from another axis. The chances of a sample's classes do not "
                "sum to 1.",
                f"Give the {softmax.name}{on_line(known(softmax.sites))} the axis that holds the classes.",
                {"axis": softmax.axis, "axis_length": softmax.length, "classes": first.classes},
                first.objective,
            )
