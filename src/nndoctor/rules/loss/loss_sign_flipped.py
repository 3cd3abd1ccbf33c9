"""Training pushes the predictions away from their targets.

## Why it matters
Optimizers go downhill. With a minus sign lost or added, or with updates that add the gradient, the model gets worse
with every step, often while the printed loss falls nicely.

## Example
```python
loss = (onehot * log_probabilities).sum(1).mean()  # a log-likelihood: it needs a minus
```

## When it is harmless
For an adversary, in a policy gradient, and for a likelihood that simply goes below zero.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import LoopEvent, LossTerm, Site
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number


def _climbs_at(run: Run, training: Training) -> tuple[Site | None, ...] | None:
    """The lines of updates that follow the gradient upwards. The first has no momentum to excuse it."""
    updates = [each for each in run.all(LoopEvent) if each.ascent and not training.reached.isdisjoint(each.parameters)]
    if len(updates) < 2 or any(each.rewritten or (each.ascent or 0) < 0 for each in updates[:4]):
        return None
    optimizer = run.optimizers.get(updates[0].optimizer or 0)
    return (optimizer.site if optimizer else None, updates[0].site, *training.objective.sites[:1])


@rule(needs={LossTerm}, explains=POOR_TRAINING | NOT_FINITE | {"loss-dominated-by-outliers"}, tries="the opposite sign")
def loss_sign_flipped(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        # An attack maximises a loss too, but by changing an input.
        trains_layers = any(run.parameters[each].in_layer for each in training.reached if each in run.parameters)
        if not training.supervised or (training.objective.model != "tensors" and not trains_layers):
            continue
        climbing = _climbs_at(run, training)
        pulls = {sample.pull for term in training.terms for sample in term if sample.fit}
        scored = [sample for sample in training.terms[0] if sample.fit]
        errors = [sample.fit.error for sample in scored if sample.fit]
        if (
            pulls != {1 if climbing else -1}
            or len(errors) < 3
            or errors[-1] <= 1.1 * errors[0]
            or (training.skill or 0) > 0
        ):
            continue
        how = "Each update moves the weights up the gradient" if climbing else "The loss rewards being wrong"
        yield Finding(
            "suspect",
            scored[0].step,
            known((*(climbing or ()), *scored[0].sites, *training.objective.sites[:1])),
            f"{how}: the error against the targets went from {number(errors[0])} to {number(errors[-1])}.",
            "Subtract the gradient, do not add it."
            if climbing
            else "Change the sign of the loss, and see the error fall.",
            {"first_error": errors[0], "last_error": errors[-1]},
            scored[0].objective,
        )
