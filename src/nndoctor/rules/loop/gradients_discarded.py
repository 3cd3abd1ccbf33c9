"""Gradients are cleared before any update has read them.

## Why it matters
The work of that backward pass is thrown away. With `zero_grad` between `backward` and `step`, nothing is learned. With
`zero_grad` inside an accumulation window, only the last part of each batch counts.

## Example
```python
loss.backward()
optimizer.zero_grad()  # move it before backward
optimizer.step()
```

## When it is harmless
A generator's turn leaves gradients in the discriminator that nobody wants. A loss scaler skips steps that overflow.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nndoctor.evidence.records import LoopEvent
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import on_line

REPEATS = 2
# Accumulating over two passes loses half of them. A loop that skips bad batches on purpose loses far fewer.
LOST_SHARE = 0.4


@dataclass
class _Loss:
    backward: LoopEvent
    clear: LoopEvent
    whole: bool
    """No part of that backward pass was used."""


def _losses(window: Sequence[LoopEvent]) -> Iterator[_Loss]:
    unread: list[tuple[LoopEvent, set[int], list[bool]]] = []
    for event in window:
        if event.kind == "backward":
            unread.append((event, set(event.parameters), [False]))
        for backward, waiting, used in unread if event.kind != "backward" else ():
            if touched := waiting & set(event.parameters):
                waiting -= touched
                used[0] |= event.kind == "update" or event.rewritten
                if event.kind == "clear" and not event.rewritten:
                    yield _Loss(backward, event, whole=not waiting and not used[0])


def _finding(lost: _Loss, update: LoopEvent, what: str) -> Finding:
    return Finding(
        "fault",
        lost.clear.step,
        known((lost.clear.site, update.site, lost.backward.site)),
        f"{what} cleared{on_line(known([lost.clear.site]))} before the update{on_line(known([update.site]))} "
        "reads them.",
        "Clear the gradients only after an update has used them, and update after every pass or accumulation window.",
        objective=lost.backward.objective,
    )


@rule(needs={LoopEvent}, explains=POOR_TRAINING | {"weights-never-updated"})
def gradients_discarded(run: Run) -> Iterator[Finding]:
    losses = [lost for window in run.windows for lost in _losses(window)]
    passes = Counter(each.objective for each in run.all(LoopEvent) if each.kind == "backward")
    updates = defaultdict(list)
    for event in run.all(LoopEvent):
        if event.kind == "update" and event.optimizer in run.optimizers:
            updates[event.optimizer].append(event)
    for optimizer, its_updates in updates.items():
        owned = set(run.optimizers[optimizer].parameters)
        its_losses = [lost for lost in losses if not owned.isdisjoint(lost.clear.parameters)]
        # Gradient surgery and private training copy the gradients away, and put their own in place.
        if len(its_losses) < REPEATS or any(each.rewritten for each in its_updates):
            continue
        if not any(each.parameters for each in its_updates):
            if len(its_updates) >= REPEATS:
                yield _finding(its_losses[-1], its_updates[0], "All gradients are")
            continue
        # With a second objective, some passes may be there only to measure something.
        trainings = [each for each in run.trainings if each.reached & owned]
        whole = [lost for lost in its_losses if lost.whole]
        if len(trainings) == 1 and len(whole) >= max(REPEATS, LOST_SHARE * passes[trainings[0].objective.id]):
            share = len(whole) / passes[trainings[0].objective.id]
            yield _finding(whole[0], its_updates[0], f"The gradients of {share:.0%} of the backward passes are")
