"""A term that depends on the parameters is added to the loss without its graph.

## Why it matters
The printed loss includes the term, and the gradient does not. A penalty or a second objective added this way has no
effect at all.

## Example
```python
loss = reconstruction + 0.1 * divergence.item()  # remove .item()
```

## When it is harmless
Stop-gradient targets, straight-through estimators, baselines, and values that are only logged.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import DetachedTerm, Graph
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import number, quoted


@rule(needs={Graph}, explains=POOR_TRAINING | {"graph-cut"})
def loss_term_detached(run: Run) -> Iterator[Finding]:
    for term in run.all(DetachedTerm):
        worth = "" if term.value is None else f", worth {number(term.value)},"
        yield Finding(
            "fault",
            term.step,
            term.sites,
            f"A term of the loss{worth} depends on the parameters, but {quoted(term.operation)} has cut it from "
            "the graph. "
            "It changes the printed loss and not the gradient.",
            "Compute the term with operations that keep the graph.",
            {"operation": term.operation, "value": term.value},
            term.objective,
        )
