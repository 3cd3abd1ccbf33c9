"""One sample's output depends on the other samples of its batch.

## Why it matters
Each prediction is made partly from strangers, so it is noise, and it changes with the batch. The shapes all fit, and
nothing raises an error.

## Example
```python
rows = images.view(steps, batch, width)  # a reshape, where the axes had to be swapped
self.lstm = nn.LSTM(8, 32)  # given (batch, steps, 8), without batch_first=True
```

## When it is harmless
For batch normalisation, for losses that compare samples after encoding them, and for the nodes of a graph. Other
mixing, but for a softmax, is a `note` as long as the run does well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Mixing
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, scores_worse
from nndoctor.rules.rule import POOR_TRAINING, rule

BETWEEN_NODES = ("scatter", "index", "gather", "segment", "sparse", "spmm", "mm", "matmul", "getitem", "batch_norm")
ALONG_TIME = ("lstm", "gru", "rnn", "multi_head_attention")
# A softmax, and the step that it begins with. Across samples it makes each output depend on the size of the batch.
SOFTMAX = ("softmax", "log_softmax", "reduce_max")
DOES_WELL = 0.85


@rule(
    needs={Mixing},
    explains=POOR_TRAINING | {"input-ignored", "scrambled-image-layout", "labels-unrelated-to-inputs"},
    live=False,
)
def batch_mixing(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for mixing in (each for each in training.all(Mixing) if each.share):
            operation = mixing.operation or "an operation"
            if operation.startswith(BETWEEN_NODES) and not mixing.scrambled_by:
                continue
            harmed = training.supervised and (
                falls_short(run, training, DOES_WELL)
                or any(scores_worse(training, line[-1]) for line in training.evaluations)
            )
            accidental = operation.startswith(ALONG_TIME) or mixing.scrambled_by is not None
            competes = training.supervised and operation in SOFTMAX
            culprit = f"`{operation}` is the first to combine two samples"
            if mixing.scrambled_by:
                culprit = f"After `{mixing.scrambled_by}`, no axis counts the samples any more, and {culprit}"
            yield Finding(
                ("fault" if accidental else "suspect") if harmed else "suspect" if competes else "note",
                training.objective.step,
                (*mixing.sites, *training.fed_at[:1]),
                f"Replacing one sample changed the outputs for others. {culprit}.",
                "Swap axes with `transpose` or `permute`, not with a reshape."
                if mixing.scrambled_by
                else "Check which axis it works along: a recurrent or attention layer may need `batch_first=True`.",
                {"share": mixing.share, "operation": mixing.operation, "scrambled_by": mixing.scrambled_by},
                training.objective.id,
            )
