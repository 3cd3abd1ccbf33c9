"""A "best" state shares its storage with the live weights, and is saved or loaded after they have moved on.

## Why it matters
`state_dict()` gives the weights themselves, not a copy. What is restored at the end is the last model, not the best.

## Example
```python
if loss < best_loss:
    best = model.state_dict()  # use copy.deepcopy
```

## When it is harmless
When the state is saved at once, or is held on purpose as a live view, as for a moving average.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LoopEvent, StaleSnapshot
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import rule


@rule(needs={LoopEvent}, explains={"overfitting"})
def snapshot_aliases_weights(run: Run) -> Iterator[Finding]:
    for each in run.all(StaleSnapshot):
        trained = any(each.parameter in training.reached for training in run.trainings)
        # A view that is taken before training, and only read later, is meant to be live.
        if trained and each.parameter in run.moved and (each.taken or each.use == "loaded back"):
            yield Finding(
                "fault",
                each.taken,
                each.sites,
                f"The state taken at step {each.taken} shares its storage with the model. When it was {each.use} at "
                f"step {each.step}, it held that step's weights.",
                "Keep `copy.deepcopy(model.state_dict())`.",
                {"taken": each.taken, "used": each.step},
            )
