"""A gradient that one update has used is still there for the next.

## Why it matters
`backward` adds to the gradients that it finds. Without clearing, each update follows the sum of all gradients so far,
so the steps keep growing and point where the loss used to fall.

## Example
```python
loss.backward()  # needs optimizer.zero_grad() before it
optimizer.step()
```

## When it is harmless
Accumulating several backward passes for one update is not this, and neither is L-BFGS.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nndoctor.evidence.records import LoopEvent
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import listed

REPEATS = 2


def _reuses(window: Sequence[LoopEvent]) -> Iterator[tuple[LoopEvent, LoopEvent, set[int]]]:
    """Each update that reads new gradients on top of ones that it has used, with the backward pass that added them."""
    used: dict[int | None, set[int]] = defaultdict(set)
    added_to: dict[int | None, dict[int, LoopEvent]] = defaultdict(dict)
    for event in window:
        touched = set(event.parameters)
        for optimizer, spent in used.items():
            if event.kind == "backward":
                added_to[optimizer] |= dict.fromkeys(spent & touched, event)
            elif event.kind == "clear":
                spent -= touched
                added_to[optimizer] = {each: by for each, by in added_to[optimizer].items() if each not in touched}
        if event.kind == "update":
            if stale := touched & added_to[event.optimizer].keys():
                yield event, added_to[event.optimizer][min(stale)], stale
            used[event.optimizer] |= touched
            added_to[event.optimizer] = {}


@rule(needs={LoopEvent}, explains=POOR_TRAINING | NOT_FINITE)
def gradients_not_cleared(run: Run) -> Iterator[Finding]:
    reuses = defaultdict(list)
    for window in run.windows:
        for update, backward, stale in _reuses(window):
            reuses[update.optimizer].append((update, backward, stale))
    for optimizer_id, found in reuses.items():
        if len(found) < REPEATS:
            continue
        update, backward, stale = found[0]
        optimizer = run.optimizers.get(optimizer_id or 0)
        yield Finding(
            "fault",
            update.step,
            known((backward.site, update.site, optimizer.site if optimizer else None)),
            f"The gradients of {listed(run.names(stale))} are not cleared between updates, so each update repeats all "
            "the earlier ones.",
            f"Call `zero_grad()` on the {optimizer.kind} optimizer before each backward pass."
            if optimizer
            else "Set each gradient to None after the update.",
            {"parameters": run.names(stale)},
            backward.objective,
        )
