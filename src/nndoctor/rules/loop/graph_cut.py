"""Layers shape the loss, but the gradient is cut off before it gets back to them.

## Why it matters
A value that passes through `detach`, NumPy, a Python list, `no_grad` or an argmax loses its history. Everything before
that point keeps its starting weights, and only the layers after it learn.

## Example
```python
pooled = torch.tensor([v.mean(0).tolist() for v in vectors])  # use torch.stack, without tolist
```

## When it is harmless
Idle experts and heads do not reach the loss at all. In truncated backpropagation, the same weights get a gradient by
another path. Running trained or loaded weights without a gradient is a way to freeze them, and gets only a `note`.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Cut, Graph
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import listed, on_line, quoted

FREEZING = ("no_grad", "detach", "StopGradient")
LIVE_STEPS = 20


@rule(needs={Graph}, explains=POOR_TRAINING | {"weights-never-updated"})
def graph_cut(run: Run) -> Iterator[Finding]:
    owned = {parameter for each in run.optimizers.values() for parameter in each.parameters}
    trained = run.moved.keys() | {parameter for each in run.trainings for parameter in each.reached}
    # Of several cuts of the same weights, the last is in the pass that was meant to train them.
    latest = {cut.parameters: cut for cut in run.all(Cut)}
    for cut in latest.values():
        lost = [run.parameters[each] for each in cut.parameters if each in owned and each not in trained]
        if not lost:
            continue
        frozen = all(each.loaded for each in lost) and cut.operation in FREEZING
        # Until the run ends, another pass or a later stage may yet train them.
        undecided = not run.finished and (cut.operation in FREEZING or run.steps < LIVE_STEPS)
        names = [each.name for each in lost]
        yield Finding(
            "note" if frozen or undecided else "fault",
            min(each.step for each in run.all(Cut) if each.parameters == cut.parameters),
            cut.sites,
            f"{listed(names)} shape the loss and get no gradient: their result passes through {quoted(cut.operation)}"
            f"{on_line(cut.sites)}, which drops the graph.",
            "Keep the value in differentiable tensor operations all the way, or freeze those layers on purpose.",
            {"operation": cut.operation, "parameters": names},
            cut.objective,
        )
