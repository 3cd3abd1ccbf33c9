"""The prediction is a softmax over a single unit, so it is always 1.

## Why it matters
Softmax shares a total of 1 among the units of an axis, and one unit gets all of it. Every input is given the same
answer. Keras on TensorFlow hides this: its loss reads the scores behind the softmax, and still falls.

## Example
```python
keras.layers.Dense(1, activation="softmax")  # should be "sigmoid"
```

## When it is harmless
In attention over a single key. Only the activations that make the prediction are examined.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Activation, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import on_line

HEAD_FAULTS = {
    "loss-arguments-swapped",
    "activation-applied-twice",
    "loss-task-mismatch",
    "missing-output-activation",
    "output-cannot-reach-targets",
    "softmax-wrong-axis",
}


def _single_unit(sample: LossTerm) -> Activation | None:
    # Over the rows of a batch of one, the length is 1 too. That is the wrong axis, not a missing unit.
    over_rows = sample.classes > 1
    return next((each for each in sample.head if each.length == 1 and not (over_rows and each.axis == 0)), None)


@rule(needs={LossTerm}, explains=POOR_TRAINING | {"input-ignored"} | NOT_FINITE | NO_GRADIENT | HEAD_FAULTS)
def softmax_over_one_unit(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        softmax = _single_unit(first := term[0])
        if softmax and all(map(_single_unit, term)):
            constant = 1 if softmax.name == "softmax" else 0
            instead = {"binary": "a sigmoid", "categorical": "one unit for each class"}.get(first.kind, "no activation")
            if first.kind == "binary" and first.expects == "logits":
                instead = "no activation"
            yield Finding(
                "fault",
                first.step,
                known((*softmax.sites[:1], *first.sites)),
                f"The prediction is a {softmax.name} over an axis of length 1, so it is {constant} for every input.",
                f"Use {instead} in place of the {softmax.name}{on_line(softmax.sites)}.",
                {"activation": softmax.name, "prediction_shape": first.prediction.shape},
                first.objective,
            )
