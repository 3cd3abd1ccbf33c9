"""Parameters that get gradients belong to no optimizer, and keep their random starting values.

## Why it matters
The rest of the model learns around them, so the loss falls and stops short. Layers kept in a plain list, a head
replaced after the optimizer was made, and an optimizer left over from an earlier model all do this.

## Example
```python
self.layers = [nn.Linear(64, 64) for _ in range(3)]  # should be nn.ModuleList(...)
```

## When it is harmless
Frozen parts, teachers, target networks, and weights that are updated by hand. Weights that were loaded or copied get
only a `note`: leaving them out is a common way to freeze them.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Graph, LoopEvent, Movement
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import listed


@rule(needs={LoopEvent, Movement}, explains=POOR_TRAINING | {"weights-never-updated"})
def parameters_not_in_optimizer(run: Run) -> Iterator[Finding]:
    owned = {parameter for each in run.optimizers.values() for parameter in each.parameters}
    updates = [each for each in run.all(LoopEvent) if each.kind == "update" and each.optimizer in run.optimizers]
    for training in run.trainings:
        left_out = [
            run.parameters[each]
            for each in sorted(training.reached - owned - run.moved.keys())
            if each in run.parameters
        ]
        teachers = {parameter for each in training.all(Graph) for parameter in each.teachers}
        left_out = [each for each in left_out if each.in_layer and each.id not in teachers]
        during = [each for each in updates if training.objective.step <= each.step <= training.last_step]
        # Where only bare tensors are updated, the model is a fixed function and its input is being optimised.
        for_layers = [
            each for each in during if not each.parameters or any(run.parameters[p].in_layer for p in each.parameters)
        ]
        if not left_out or len(for_layers) < 2:
            continue
        optimizer = run.optimizers[for_layers[0].optimizer or 0]
        fresh = [each for each in left_out if not each.loaded]
        first = (fresh or left_out)[0]
        names = [each.name for each in fresh or left_out]
        if not first.registered:
            why, sites = "the model does not list them", (first.site, optimizer.site)
            remedy = "Keep layers in an `nn.ModuleList` or `nn.ModuleDict`, and tensors in an `nn.Parameter`."
        elif training.reached.isdisjoint(optimizer.parameters):
            why, sites = (
                f"the {optimizer.kind} optimizer holds another model's parameters",
                (optimizer.site, first.site),
            )
            remedy = "Make the optimizer from this model, after the model is complete."
        else:
            why, sites = f"the {optimizer.kind} optimizer was not given them", (optimizer.site, first.site)
            remedy = "Make the optimizer from all parameters once the model is complete, or freeze these on purpose."
        # Until the run ends, listed parameters may be waiting for the optimizer of a later stage.
        certain = run.finished or not first.registered or training.reached.isdisjoint(optimizer.parameters)
        yield Finding(
            "fault" if fresh and certain else "note",
            training.objective.step,
            known(sites),
            f"{listed(names)} get gradients and never change: {why}.",
            remedy,
            {"parameters": names},
            training.objective.id,
        )
