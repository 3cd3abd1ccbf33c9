"""Dropout or batch normalisation runs in inference mode while it is being trained.

## Why it matters
Dropout then does nothing, and batch normalisation keeps using statistics that no longer fit its inputs. The model that
is trained is not the one that was written.

## Example
```python
for epoch in range(10):
    train(model)  # never calls model.train()
    model.eval()
    validate(model)
```

## When it is harmless
For normalisation layers or a backbone that are frozen on purpose, while the rest is in training mode.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Evaluation, Layers, ModalLayer
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import listed


@rule(needs={Layers}, explains=POOR_TRAINING | NOT_FINITE)
def trained_in_eval_mode(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        samples = training.all(Layers)
        slips = [(each, resting) for each in samples if (resting := _resting(each))]
        if len(slips) < 2 or slips[-1][0] is not samples[-1] or training.contested or not training.drives_updates:
            continue
        first, layers = slips[0]
        # Statistics are often frozen for the last stretch of a run, and nothing else is then affected.
        only_statistics = all(each.kind != "dropout" for each in layers)
        left_over = any(each.step < first.step for each in training.all(Evaluation)) or first is samples[0]
        fixed = () if first.mode_sites else anywhere(run, r"training\s*=\s*False")[:1]
        yield Finding(
            "note" if only_statistics and not left_over else "fault",
            first.step,
            (*first.mode_sites, *fixed, *layers[0].sites),
            f"By step {first.step}, {listed(sorted({each.kind for each in layers}))} runs in inference mode while the "
            "model is being trained.",
            "Call `model.train()` at the start of each epoch." if first.mode_sites else "Pass on the model's own mode.",
            {"layers": len(layers)},
            training.objective.id,
        )


def _resting(sample: Layers) -> list[ModalLayer]:
    resting = [each for each in sample.modal if not each.training]
    return [each for each in resting if sample.inference_mode or (each.by_call and each.kind == "dropout")]
