"""One operation, forward or backward, made the NaN or infinity that reached the loss or a gradient.

## Why it matters
A step later every weight is NaN and the trail is gone. The usual sources are the logarithm of zero, a division by zero,
and a square root or norm at zero, whose value is fine and whose derivative is not.

## Example
```python
length = x.pow(2).sum(1).sqrt()  # infinite derivative at 0: add 1e-8 under the root
```

## When it is harmless
Minus infinity in an attention mask, and overflows in steps that a loss scaler skips. An overflow of numbers that were
already huge is the end of a divergence and not its cause, so it is reported as `loss-not-finite`.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Losses, NonFiniteData, NonFiniteOperation, NonFiniteUntraced, Operand
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import BLOW_UPS, NO_GRADIENT, POOR_TRAINING, NotCheckedError, rule
from nndoctor.rules.wording import listed, number

# No sound network holds such values, and squaring them overflows float32 soon after.
DIVERGED = 1e12
REMEDIES = {
    "log": "Keep the operand above zero, or use a form that takes the logarithm safely, such as `log_softmax`.",
    "sqrt": "Add a small epsilon under the root.",
    "rsqrt": "Add a small epsilon under the root.",
    "div": "Keep the divisor away from zero, with a small epsilon or a clamp.",
    "exp": "Subtract the largest value first, clamp the exponent, or use `softmax` or `logsumexp`.",
    "pow": "Keep the base above zero, with a small epsilon or a clamp.",
    "acos": "Clamp the operand to just inside -1..1.",
    "asin": "Clamp the operand to just inside -1..1.",
    "softmax": "Leave at least one position unmasked in each row.",
}


def _describe(operand: Operand) -> str:
    spread = f"shape {operand.shape}, from {number(operand.minimum)} to {number(operand.maximum)}"
    return f"a tensor of {spread}" if operand.value is None else f"{number(operand.value)} (in a tensor of {spread})"


@rule(needs={Losses}, explains=(POOR_TRAINING - BLOW_UPS) | NO_GRADIENT | {"loss-not-finite"})
def non_finite_operation(run: Run) -> Iterator[Finding]:
    broken = [(each, step) for each in run.trainings if (step := each.broken_from(run.finished))]
    for training, step in broken:
        for origin in [each for each in training.all(NonFiniteOperation) if each.step <= step][-1:]:
            if any(
                DIVERGED < abs(bound) < float("inf")
                for each in origin.operands
                for bound in (each.minimum, each.maximum)
            ):
                continue
            made = "gave" if origin.direction == "forward" else "gave a gradient of"
            operands = f" for {listed([_describe(each) for each in origin.operands])}" if origin.operands else ""
            yield Finding(
                "fault",
                origin.step,
                origin.sites,
                f"In the {origin.direction} pass, `{origin.operation}` {made} {origin.value}{operands}.",
                REMEDIES.get(
                    origin.operation, "Keep its operands inside the range where it and its derivative are finite."
                ),
                {
                    "operation": origin.operation,
                    "direction": origin.direction,
                    "operands": [vars(each) for each in origin.operands],
                },
                origin.objective,
            )
    if broken and not run.all(NonFiniteOperation) and not run.all(NonFiniteData):
        reasons = [each.reason for each in run.all(NonFiniteUntraced)]
        raise NotCheckedError(reasons[0] if reasons else "the step ran on a device that is not waited for")
