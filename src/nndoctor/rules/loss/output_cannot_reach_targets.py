"""The last activation cannot produce a real share of the targets.

## Why it matters
A sigmoid ends at 0 and 1, a tanh at -1 and 1, and a ReLU at 0. For any target beyond, the best that the model can do is
to saturate, where it stops learning.

## Example
```python
keras.layers.Dense(1, activation="sigmoid")  # for targets from -2 to 3: remove the activation
model.compile(loss="mse")
```

## When it is harmless
Where the range fits: a sigmoid on pixels in 0..1, or a softplus on counts.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LossTerm
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import NO_GRADIENT, POOR_TRAINING, rule
from nndoctor.rules.wording import number, on_line

# A tanh on standardised targets misses 27% of them. Noise around bounded targets puts a few percent outside.
UNREACHABLE_SHARE = 0.1


@rule(needs={LossTerm}, explains=POOR_TRAINING | NO_GRADIENT | {"loss-dominated-by-outliers"})
def output_cannot_reach_targets(run: Run) -> Iterator[Finding]:
    for term in run.terms():
        # A clamp is there on purpose, as in a clipped value loss.
        bounded = [
            each
            for each in term
            if each.kind in ("squared", "distance") and each.activation and each.activation.name != "clamp"
        ]
        share = sum(each.unreachable for each in bounded) / max(1, len(bounded))
        if share < UNREACHABLE_SHARE or not (last := bounded[0].activation) or bounded[0].learned_target:
            continue
        low, high = min(each.target.minimum for each in bounded), max(each.target.maximum for each in bounded)
        yield Finding(
            "fault",
            bounded[0].step,
            bounded[0].head_sites,
            f"The last {last.name} gives values from {number(last.low)} to {number(last.high)}, but the targets "
            "run from "
            f"{number(low)} to {number(high)}: {share:.0%} of them are out of its reach.",
            f"Remove the {last.name}{on_line(last.sites)}, or scale the targets into its range.",
            {"activation": last.name, "unreachable_share": share, "target_minimum": low, "target_maximum": high},
            bounded[0].objective,
        )
