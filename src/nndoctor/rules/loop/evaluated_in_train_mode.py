"""Dropout runs, or running statistics move, on data that is only scored.

## Why it matters
The score is noisy and too low. Batch normalisation also learns from the held-out data, and makes each prediction depend
on the rest of its batch.

## Example
```python
with torch.no_grad():  # does not turn dropout off: call model.eval() too
    accuracy = (model(x_test).argmax(1) == y_test).float().mean()
```

## When it is harmless
In Monte Carlo dropout, which runs the same batch many times, and where the outputs are targets, not predictions.
"""

from collections.abc import Iterator, Sequence

from nndoctor.evidence.records import Evaluation, Layers, ModalLayer
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import learners
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import rule
from nndoctor.rules.wording import listed, on_line


def _active(training: Training, evaluation: Evaluation) -> Sequence[ModalLayer]:
    """A dropout that is called as a function shows only by the random numbers that it draws."""
    samples = training.all(Layers)
    if evaluation.in_training_mode or not evaluation.drew or any(each.draws for each in samples):
        return evaluation.in_training_mode
    return [each for sample in samples[-1:] for each in sample.modal if each.by_call]


@rule(needs={Evaluation}, explains={"overfitting"}, live=False)
def evaluated_in_train_mode(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        evaluations = training.all(Evaluation)
        if any(each.repeated or (each.feed and each.feed.duplicates > 0.6) for each in evaluations):
            continue
        for evaluation in evaluations:
            layers, feed = _active(training, evaluation), evaluation.feed
            scored = evaluation.loss is not None or evaluation.accuracy is not None
            last_word = run.finished and evaluation.step == run.steps and not (feed and feed.overlap > 0.5)
            one_batch = feed and training.batches and feed.overlap > 0.9 and feed.rows <= training.batches.rows
            if not layers or not (scored or last_word) or (one_batch and len(training.evaluations) > 1):
                continue
            fixed = all(each.by_call for each in layers)
            calls = (anywhere(run, r"training\s*=\s*True")[:1] + layers[0].sites) if fixed else ()
            yield Finding(
                "fault" if scored else "suspect",
                evaluation.step,
                (*calls, *evaluation.sites[:2], *layers[0].sites),
                f"The evaluation{on_line(evaluation.sites)} runs with {listed(sorted({each.kind for each in layers}))} "
                "in training mode.",
                "Pass the model's own mode to that call."
                if fixed
                else "Call `model.eval()` before it, and `model.train()` after.",
                {"layers": len(layers)},
                training.objective.id,
            )
