"""The labels lie outside what the loss accepts.

## Why it matters
Binary cross-entropy with labels of 1 and 2, or -1 and 1, has no minimum: the loss goes below zero and the scores grow
without end. A class number past the last unit is an error in some frameworks, and is silently dropped in others.

## Example
```python
model.compile(loss="binary_crossentropy")
model.fit(x, y)  # y is 1 or 2: subtract 1
```

## When it is harmless
Hinge losses take -1 and 1. Smoothed labels lie between 0 and 1.
"""

from collections.abc import Iterator, Sequence

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import distinct_targets
from nndoctor.findings import Finding
from nndoctor.rules.lines import CONVERTING, prepared_at
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import capital, listed, number

ROUNDING = 1e-3
# One-sided smoothing in GANs draws labels from up to 1.2, or down to -0.2.
NOISY_LABELS = 0.3
# Labels divided by 255, along with the pixels, are at most 9 / 255.
SHRUNK = 0.05
RENUMBERING = r"=.*([-+*/] *\(?\d|\d *[-+*]|sign\(|where\()"


def _problem(term: Sequence[LossTerm], low: float, high: float) -> tuple[str, str] | None:
    """What the loss accepts, and how to get there."""
    first, values = term[0], distinct_targets(term)
    if first.kind == "binary":
        slack = NOISY_LABELS if values is None else ROUNDING
        shrunk = values is not None and len(values) > 1 and low >= 0 and high < SHRUNK
        if low < -slack or high > 1 + slack or shrunk:
            return "labels from 0 to 1", "Map the two classes to 0 and 1." if values else "Scale the targets into 0..1."
    elif first.encoding == "indices":
        accepted = f"the whole numbers from 0 to {first.classes - 1}"
        if not all(each.target.whole for each in term if each.target.values):
            return accepted, "Pass the class numbers as they are: scale only the inputs."
        if low < 0 or high >= first.classes:
            return accepted, "Number the classes from 0, and give the last layer one unit for each."
    elif first.kind == "categorical" and first.encoding == "one-hot" and values and len(values) == 2 and high < SHRUNK:
        return "rows that sum to 1", "Pass the one-hot labels as they are: scale only the inputs."
    return None


@rule(needs={LossTerm}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT | {"loss-sign-flipped"})
def labels_out_of_range(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for term in training.terms:
            term = [each for each in term if each.target.minimum <= each.target.maximum and not each.swapped]
            if not term:
                continue
            low, high = min(each.target.minimum for each in term), max(each.target.maximum for each in term)
            if problem := _problem(term, low, high):
                values = distinct_targets(term)
                few = values is not None and len(values) <= 4
                given = listed([number(each) for each in values or ()]) if few else f"{number(low)} to {number(high)}"
                yield Finding(
                    "fault",
                    term[0].step,
                    (*prepared_at(run, training.labelled_at, RENUMBERING, CONVERTING, targets=True), *training.sites),
                    f"{capital(term[0].function)} accepts {problem[0]}, but it is given {given}.",
                    problem[1],
                    {"minimum": low, "maximum": high, "classes": term[0].classes},
                    term[0].objective,
                )
