"""An optimizer with a memory is made anew, again and again, for the same weights.

## Why it matters
Each new one has lost the momentum and the gradient statistics. Adam's first update moves every weight by the full rate,
whatever its gradient, so the run is kicked each time.

## Example
```python
for epoch in range(20):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01 * 0.9**epoch)
```

## When it is harmless
In cross-validation and inner loops, which start from other weights each time, and in a few stages of fine-tuning.
"""

from collections import defaultdict
from collections.abc import Iterator

from nndoctor.evidence.records import Optimizer, WeightsRestored
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import listed

# Staged training has two or three.
TAKEOVERS = 3


@rule(needs={Optimizer}, explains=POOR_TRAINING - {"learning-rate-too-high"})
def optimizer_recreated(run: Run) -> Iterator[Finding]:
    alike = defaultdict(list)
    for each in run.optimizers.values():
        if each.adaptive or each.momentum:
            alike[each.site, each.parameters].append(each)
    for (site, _), optimizers in alike.items():
        taking_over = [each for each in optimizers[1:] if each.continues]
        restored = sum(optimizers[0].step <= each.step <= optimizers[-1].step for each in run.all(WeightsRestored))
        if len(taking_over) - restored >= TAKEOVERS:
            yield Finding(
                "fault",
                optimizers[1].step,
                known([site]),
                f"A new {optimizers[0].kind} optimizer took over the same weights at steps "
                f"{listed([str(each.step) for each in optimizers[1:]])}, each time with its state lost.",
                "Make the optimizer once. To change its rate, use a schedule or set the rate on it.",
                {"optimizers": len(optimizers)},
            )
