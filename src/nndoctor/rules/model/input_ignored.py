"""The output does not depend on an input, or only on its padding or on one of its time steps.

## Why it matters
The model cannot use what it never sees, and does only as well as the rest allows.

## Example
```python
return self.head(states[:, 0])  # the first state of an LSTM has seen one token
return self.head(torch.cat([a, a], 1))  # b was meant
```

## When it is harmless
Behind a gate that starts at zero and opens in training, and for inputs that are the same for every sample. It is a
`note` as long as the run does well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Influence
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import number

DOES_WELL = 0.95
# Of the output's size. New recurrent networks on unpadded sequences show 0.05 and more.
FAINT = 2e-3
MUCH_PADDING = 0.3


def _picks(operation: str | None) -> bool:
    """An index or a mask. An input that is lost in weights or activations is the sign of another fault."""
    return (
        operation is None
        or any(each in operation for each in ("getitem", "slice", "gather", "where", "mask"))
        or operation in ("mul", "div")
    )


@rule(
    needs={Influence},
    explains=POOR_TRAINING | {"labels-unrelated-to-inputs", "weights-never-updated"},
    live=False,
)
def input_ignored(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        inputs = training.all(Influence)
        recurrent = [each for sample in training.layers[:1] for each in sample.layers if each.kind == "recurrent"]
        for each in inputs:
            outside = [(site.file, site.line) for site in training.fed_at[:1]]
            sites = tuple(site for site in each.sites if (site.file, site.line) not in outside)
            remedy = "Follow it through the model, from this line on."
            if recurrent and each.padding > MUCH_PADDING and each.change < FAINT:
                summary = (
                    f"{each.padding:.0%} of `{each.name}` is trailing padding, after which the samples' outputs "
                    "differ by "
                    f"only {number(each.change)} of their size."
                )
                sites = (*run.program.matching(r"\[\s*:\s*,\s*-1|\[\s*-1\s*\]|Embedding\(")[-1:], *recurrent[-1].sites)
                remedy = "Read each sequence's state at its own length, mask the padding, or pad at the front."
            elif not each.change and (any(other.change for other in inputs) or _picks(each.operation)):
                summary = f"The output is exactly the same whatever `{each.name}` holds."
            elif len(each.heeded) == 1 and each.positions > 2 and recurrent:
                summary = f"Of all the time steps of `{each.name}`, only step {each.heeded[0]} changes the output."
                remedy = "Read the recurrent layer's last state, and check which axis is time."
            else:
                continue
            yield Finding(
                "fault" if training.supervised and falls_short(run, training, DOES_WELL) else "note",
                training.objective.step,
                (*sites, *training.fed_at[:1]),
                summary,
                remedy,
                {"input": each.name, "change": each.change},
                training.objective.id,
            )
