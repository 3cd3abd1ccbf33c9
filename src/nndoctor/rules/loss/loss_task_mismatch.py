"""The labels describe one task, and the loss or the output layer another.

## Why it matters
A categorical loss makes classes compete, so it cannot say that a sample has two tags or the value 3.7. A regression
loss on class numbers treats a 9 as nearer to 8 than to 4. Both train without an error, towards the wrong thing.

## Example
```python
keras.layers.Dense(6, activation="softmax")  # rows have several tags: use "sigmoid"
model.compile(loss="categorical_crossentropy")  # and "binary_crossentropy"
```

## When it is harmless
Soft labels, mixup and distillation give rows that sum to 1. Ratings and counts are whole numbers with an order, which
shows in their inputs: those of distant values lie farther apart.
"""

from collections.abc import Iterator, Sequence

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import distinct_targets
from nndoctor.findings import Finding, Level
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import capital, span

# On a line, distant classes are at least four times as far apart in squared distance. Digits come out near 1.
UNORDERED = 1.5
ONE_UNIT_EACH = "Give the last layer one unit for each class, and use a categorical cross-entropy."
Mismatch = tuple[Level, str, str]


def _categorical(term: Sequence[LossTerm]) -> Mismatch | None:
    first, encodings = term[0], {each.encoding for each in term}
    if first.classes == 1:
        return (
            "fault",
            "shares the chances among the output's units, and there is only one",
            f"{ONE_UNIT_EACH} For two classes, one unit with a binary cross-entropy also works.",
        )
    if "multi-hot" in encodings and "values" not in encodings:
        return (
            "fault",
            "picks one class for each sample, but the samples have several labels at once",
            "Use a binary cross-entropy, with a sigmoid in place of any softmax.",
        )
    continuous = not first.target.whole and distinct_targets(term) is None
    if ("values" in encodings and not first.learned_target) or (first.encoding == "indices" and continuous):
        return (
            "fault",
            f"expects classes or their chances, but the targets are other values, from {span(first.target)}",
            "Use a regression loss, such as the mean squared error, and no softmax.",
        )
    return None


def _binary(term: Sequence[LossTerm]) -> Mismatch | None:
    first, values = term[0], distinct_targets(term)
    if first.classes > 1 and len(first.target.shape) > 1 and first.target.shape[-1] > 1:
        competes = first.activation and first.activation.name == "softmax" and first.normalised
        if competes and any(each.encoding == "multi-hot" for each in term):
            return "fault", "is given several labels for a sample, but a softmax lets only one win", "Use a sigmoid."
        return None
    if values and len(values) > 2 and all(each.target.whole for each in term):
        return "fault", f"tells two classes apart, but the labels name {len(values)}", ONE_UNIT_EACH
    outside = any(each.target.minimum < 0 or each.target.maximum > 1 for each in term)
    if outside and (values is None or len(values) > 2):
        return (
            "fault",
            f"expects labels of 0 or 1, but the targets are a quantity, from {span(first.target)}",
            "Use a regression loss, such as the mean squared error, and no sigmoid.",
        )
    return None


def _regression(term: Sequence[LossTerm]) -> Mismatch | None:
    first, values = term[0], distinct_targets(term)
    one_number = len(first.target.shape) == 1 or first.target.shape[-1] == 1
    whole = all(each.target.whole for each in term)
    if first.classes > 1 and one_number and whole and first.activation and first.activation.name == "softmax":
        return (
            "fault",
            f"compares each of {first.classes} class chances with the class's number",
            "Use a sparse categorical cross-entropy.",
        )
    if first.classes == 1 and first.encoding == "one-hot":
        return "fault", "compares one output with every column of one-hot labels", ONE_UNIT_EACH
    orders = [each.class_order for each in term if each.class_order is not None][-3:]
    numbered = values and values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    if values and numbered and len(orders) == 3 and max(orders) < UNORDERED and not first.broadcast:
        return (
            "suspect",
            f"treats the labels {values[0]:g} to {values[-1]:g} as amounts, but they look like names: the inputs of "
            "neighbouring labels are no more alike than those of distant ones",
            f"{ONE_UNIT_EACH} If the labels do have an order, ignore this.",
        )
    return None


@rule(
    needs={LossTerm},
    explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT | {"labels-out-of-range", "output-cannot-reach-targets"},
)
def loss_task_mismatch(run: Run) -> Iterator[Finding]:
    tests = {"categorical": _categorical, "binary": _binary, "squared": _regression, "distance": _regression}
    for term in run.terms():
        first = term[0]
        if first.kind in tests and not first.swapped and (mismatch := tests[first.kind](term)):
            level, what, remedy = mismatch
            yield Finding(
                level,
                first.step,
                (*first.sites[:1], *first.head_sites),
                f"{capital(first.function)} {what}.",
                remedy,
                {
                    "loss": first.function,
                    "prediction_shape": first.prediction.shape,
                    "target_shape": first.target.shape,
                },
                first.objective,
            )
