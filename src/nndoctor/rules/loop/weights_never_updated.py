"""Training runs, and the weights stay as they were.

## Why it matters
The loss changes from batch to batch, so the run looks alive, but the model at the end is the model at the start.

## Example
```python
loss.backward()
optimizer.step  # never called: add the brackets
```

## When it is harmless
When the input is what is optimised, and during a warm-up that starts from a rate of zero.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LoopEvent, Movement, Optimizer, Reach, Site
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, NotCheckedError, rule
from nndoctor.rules.wording import listed

STEPS = 3
# While the run goes on, a long accumulation or a scaler that is finding its scale may yet end in an update.
LIVE_STEPS = 60
Why = tuple[str, str, tuple[Site | None, ...]]


def _why(run: Run, training: Training, optimizer: Optimizer | None) -> Why:
    driven = training.objective.sites[:1]
    events = run.all(LoopEvent)
    updates = [each for each in events if optimizer and each.optimizer == optimizer.id]
    if optimizer is None:
        return "gradients are computed, but nothing applies them", "Update the weights in place.", driven
    if optimizer.rate == 0:
        return "the learning rate is 0", "Give the optimizer a rate above zero.", (optimizer.site, *driven)
    if events and not updates:
        why = f"the {optimizer.kind} optimizer that owns them is never stepped"
        return why, "Call its `step()` after the backward pass.", (*driven, optimizer.site)
    if events and not any(each.kind == "backward" for each in events):
        return "the optimizer is stepped with no backward pass", "Call `loss.backward()` before it.", (updates[0].site,)
    if any(each.parameters for each in updates):
        return "the updates are too small to change them", "Raise the learning rate.", (optimizer.site, *driven)
    return "their gradients are zero", "Look for an output that is saturated, clipped or constant.", training.sites


def _still(run: Run, training: Training) -> Iterator[tuple[set[int], Why]]:
    reached = training.reached
    if frozen := next((each for each in training.all(Reach) if each.frozen_at), None):
        if not reached:
            yield set(), ("no layer is trainable", "Unfreeze the layers to train, then compile.", (frozen.frozen_at,))
        return
    stepped = {each.optimizer for each in run.all(LoopEvent)}
    owners = [
        each
        for each in run.optimizers.values()
        if reached & set(each.parameters) or (not reached and each.id in stepped)
    ]
    for optimizer in owners:
        mine = set(optimizer.parameters) & (reached or set(optimizer.parameters))
        # Part of a model may be waiting for a later stage, which only the end of the run can show.
        if mine.isdisjoint(run.moved) and (run.finished or reached.isdisjoint(run.moved)):
            yield mine, _why(run, training, optimizer)
    # With no optimizer, backward passes may be there for saliency maps, or the weights replaced and not changed.
    steady = len(training.all(Reach)) == 1 and not any(run.parameters[each].loaded for each in reached)
    if not run.optimizers and not run.moved and reached and steady and training.supervised:
        yield reached, _why(run, training, None)


@rule(needs={Movement}, explains=POOR_TRAINING)
def weights_never_updated(run: Run) -> Iterator[Finding]:
    if max(each.step for each in run.all(Movement)) < STEPS:
        raise NotCheckedError(f"the weights were followed for fewer than {STEPS} steps")
    for training in run.trainings:
        # The last of many models may be gone before its weights are looked at again.
        looks = [
            m for m in run.all(Movement) if m.still is None or not training.reached or training.reached & set(m.still)
        ]
        last = min(
            max((each.step for each in looks), default=0), training.last_step if len(training.curve) else run.steps
        )
        steps = last - training.objective.step + 1
        for still, (why, remedy, sites) in (
            _still(run, training) if steps >= (STEPS if run.finished else LIVE_STEPS) else ()
        ):
            yield Finding(
                "fault",
                training.objective.step,
                known((*sites, *training.objective.sites[:1])),
                f"After {steps} steps, {listed(run.names(still)) or 'the weights'} have not changed: {why}.",
                remedy,
                {"parameters": run.names(still), "steps": steps},
                training.objective.id,
            )
