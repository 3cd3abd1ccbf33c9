"""Probabilities enter a loss that expects raw scores and applies the activation itself.

## Why it matters
The second softmax or sigmoid sees scores between 0 and 1, so it can never be confident. The loss has a floor, 1.46 for
10 classes, and the gradients fade for just those samples that are most wrong.

## Example
```python
model = nn.Sequential(nn.Linear(64, 10), nn.Softmax(dim=1))  # remove the Softmax
loss = F.cross_entropy(model(x), y)
```

## When it is harmless
A log-softmax before cross-entropy changes nothing. Keras on TensorFlow reads the scores behind the last activation, so
there it is only a `suspect`: the same program goes wrong on the other backends.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Activation, LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import capital, number, on_line

SQUASHING = ("softmax", "sigmoid")
EXPECTING_SCORES = ("softmax", "log_softmax", "sigmoid", "log_sigmoid")


def _first_of_two(sample: LossTerm) -> tuple[Activation, str] | None:
    """The activation that squashes, and what then takes its output for scores."""
    takers = [each.name if each.name in EXPECTING_SCORES else None for each in sample.head[1:]]
    takers.append(sample.function if sample.expects == "logits" else None)
    for activation, taker in zip(sample.head, takers, strict=False):
        if taker and activation.name in SQUASHING and activation.high - activation.low <= 1.001:
            return activation, taker
    return None


@rule(needs={LossTerm}, explains=POOR_TRAINING | {"softmax-wrong-axis"})
def activation_applied_twice(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        first = term[0]
        if first.swapped or not (found := _first_of_two(first)):
            continue
        activation, taker = found
        summary = (
            f"{capital(taker)} expects raw scores, but it is given the probabilities that a {activation.name} made."
        )
        evidence: dict[str, object] = {"activation": activation.name, "taken_by": taker}
        undone = first.recovers_logits and taker == first.function
        if undone:
            summary += " TensorFlow reads the scores behind it, but JAX and torch would train on the wrong loss."
        elif first.kind == "categorical":
            evidence["floor"] = floor = math.log(math.e + first.classes - 1) - 1
            summary += f" With {first.classes} classes, the loss cannot fall below {number(floor)}."
        elif first.kind == "binary":
            summary += " The chance that it then works with is never below 0.5 or above 0.73."
        yield Finding(
            "suspect" if undone else "fault",
            first.step,
            known((*activation.sites[:1], *first.head_sites)),
            summary,
            f"Remove the {activation.name}{on_line(activation.sites)}.",
            evidence,
            first.objective,
        )
