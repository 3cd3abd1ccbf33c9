"""An asymmetric loss is given the prediction in the place of the target.

## Why it matters
Cross-entropy takes the logarithm of one argument and weights it by the other. Swapped, it takes the logarithm of the
labels and is linear in the prediction, so it no longer punishes confident mistakes. PyTorch puts the prediction first,
and Keras the target.

## Example
```python
loss = F.binary_cross_entropy(labels, model(x))  # should be (model(x), labels)
```

## When it is harmless
In a reverse KL divergence, and in symmetric losses such as the mean squared error.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import capital


def _is_reversed_on_purpose(sample: LossTerm) -> bool:
    """Each argument has the form that its place asks for."""
    prediction, other = sample.prediction, sample.target
    if prediction.minimum < 0 or prediction.maximum > 1:
        return False
    if sample.expects == "log-probabilities":
        return other.minimum < 0 and other.maximum <= 0
    return sample.learned_target or other.minimum < 0 or other.maximum > 1


@rule(needs={LossTerm}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT | {"loss-sign-flipped"})
def loss_arguments_swapped(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        # A symmetric cross-entropy adds the swapped form to the usual one.
        usual = {term[0].kind for term in training.terms if not term[0].swapped}
        for first, *_ in training.terms:
            if first.swapped and first.kind not in usual and not _is_reversed_on_purpose(first):
                yield Finding(
                    "fault",
                    first.step,
                    first.sites,
                    f"{capital(first.function)} has the model's output where the target belongs, and the target where "
                    f"it expects {first.expects}.",
                    "Swap the two arguments.",
                    {"loss": first.function},
                    first.objective,
                )
