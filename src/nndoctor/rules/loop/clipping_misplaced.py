"""Gradients are clipped before the backward pass, after the update, or while they are still scaled.

## Why it matters
In the first two cases the update uses unclipped gradients. In the last, the limit is applied to gradients that are
65,536 times too large, so that next to nothing is left once they are unscaled.

## Example
```python
loss.backward()
optimizer.step()
clip_grad_norm_(model.parameters(), 1.0)  # too late
```

## When it is harmless
When the call has no real limit, and only measures the norm.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Clipping, LoopEvent
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import NOT_FINITE, POOR_TRAINING, rule

_WHEN = {
    "update": "after the update, which has already used them",
    "clear": "before the backward pass, when there are none yet",
}


@rule(needs={LoopEvent}, explains=(POOR_TRAINING - {"no-nonlinearity"}) | NOT_FINITE | {"weights-never-updated"})
def clipping_misplaced(run: Run) -> Iterator[Finding]:
    for site in dict.fromkeys(each.site for each in run.all(Clipping)):
        calls = [each for each in run.all(Clipping) if each.site == site]
        if len(calls) < 2:
            continue
        if all(each.after != "backward" for each in calls):
            summary = f"The gradients are clipped {_WHEN[calls[0].after]}."
            remedy = "Clip between `backward()` and `step()`."
        elif all(each.scaled for each in calls):
            summary = "The gradients are clipped while the loss scaler's factor is still in them."
            remedy = "Call `scaler.unscale_(optimizer)` first."
        else:
            continue
        yield Finding("fault", calls[0].step, known([site]), summary, remedy)
