"""A loss that expects probabilities, or their logarithms, is given something else.

## Why it matters
Cross-entropy on probabilities clips whatever lies outside 0..1, which leaves those samples without a gradient. The
negative log-likelihood of raw scores has no minimum at all: it falls for ever as the scores grow.

## Example
```python
keras.layers.Dense(10)  # needs activation="softmax", or from_logits=True in the loss
model.compile(loss="categorical_crossentropy")
```

## When it is harmless
With `from_logits=True`, and with losses that take scores, such as hinge.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import capital, on_line, span

ROUNDING = 1e-3
# Keras divides these by their sum, which makes a sound distribution of scores that are never zero.
POSITIVE = ("softplus", "exp")


def _not_probabilities(sample: LossTerm) -> bool:
    last, stats = sample.activation, sample.prediction
    if last:
        rescued = sample.kind == "categorical" and last.name in POSITIVE
        # A clamp is seen only on the side where it has acted, so it has to be judged by its values.
        if last.name != "clamp":
            return (last.low < -ROUNDING or last.high > 1 + ROUNDING) and not rescued
    raw = sample.head_complete and not last
    too_large = stats.maximum > 1 + ROUNDING and sample.kind != "categorical"
    return not sample.normalised and (raw or stats.minimum < -ROUNDING or too_large)


def _not_logarithms(sample: LossTerm) -> bool:
    # With uneven weights, `nll_loss` is only being used to pick each row's entry, as a focal loss does.
    return sample.prediction.maximum > ROUNDING and sample.evenly_weighted and sample.pull == 1


@rule(needs={LossTerm}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT | {"loss-sign-flipped"})
def missing_output_activation(run: Run) -> Iterator[Finding]:
    tests = {"probabilities": _not_probabilities, "log-probabilities": _not_logarithms}
    for term in run.terms():
        wrong = (each for each in term if each.expects in tests and not each.swapped and tests[each.expects](each))
        if not (sample := next(wrong, None)):
            continue
        needed = (
            "log_softmax"
            if sample.expects == "log-probabilities"
            else "sigmoid"
            if sample.kind == "binary"
            else "softmax"
        )
        last = sample.activation
        given = f"the output of a {last.name}" if last else "raw scores"
        change = (
            f"Replace the {last.name}{on_line(last.sites)} with a {needed}"
            if last
            else f"Put a {needed} after the last layer"
        )
        yield Finding(
            "fault",
            sample.step,
            sample.head_sites if last else (*sample.sites[:1], *sample.head_sites),
            f"{capital(sample.function)} expects {sample.expects}, but it is given {given}, from "
            f"{span(sample.prediction)}.",
            f"{change}, or give raw scores to a loss that takes them.",
            {"expects": sample.expects, "minimum": sample.prediction.minimum, "maximum": sample.prediction.maximum},
            sample.objective,
        )
