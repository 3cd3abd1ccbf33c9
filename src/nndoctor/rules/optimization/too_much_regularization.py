"""A penalty, weight decay or dropout overwhelms what the data asks for.

## Why it matters
The model cannot fit even its training data: its weights are pulled to zero, or too little of its signal survives.

## Example
```python
torch.optim.Adam(model.parameters(), weight_decay=0.5)
nn.Dropout(0.9)  # the share that is dropped, not the share that is kept
```

## When it is harmless
When the model still learns well.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Layers, Weights
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import has_room, how_it_ended, is_broken, learners
from nndoctor.rules.lines import anywhere, rate_sites
from nndoctor.rules.rule import POOR_PROGRESS, rule
from nndoctor.rules.wording import number

# Weights grow as a model learns, and ordinary decay leaves them above half their starting size.
SHRUNK = 0.45
DROPPED = 0.75
FITS = 0.75
PENALTY = r"regularizer|\b[lL][12]\w*\s*[(*=]|penalty|(abs|pow|norm|square|\*\*).*parameters\(\)"


@rule(
    needs={Weights},
    explains=POOR_PROGRESS
    | {
        "dead-units",
        "vanishing-gradients",
        "stopped-too-early",
        "class-imbalance",
        "learning-rate-too-low",
        "no-nonlinearity",
    },
    live=False,
    tries="no regularisation",
)
def too_much_regularization(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        if is_broken(run, training) or not has_room(run, training, FITS):
            continue
        optimizer, growth, fit = training.optimizer, training.dynamics.growth, training.terms[0][0].fit
        dropouts = [each for sample in training.all(Layers)[-1:] for each in sample.modal if each.training]
        heavy = max(dropouts, key=lambda each: each.rate, default=None)
        penalised = fit is not None and training.curve.values[0] > 1.3 * fit.error
        dominant = fit is not None and bool(training.curve.values[0] > 3 * fit.error)
        if heavy and heavy.rate >= DROPPED and (training.held_out_accuracy or 0) < 0.9:
            sites, summary = heavy.sites, f"Dropout removes {heavy.rate:.0%} of the units."
        elif penalised and (
            (growth or 1) < SHRUNK or (dominant and (growth := training.dynamics.least_growth) < SHRUNK)
        ):
            sites = (*anywhere(run, PENALTY)[:1], *training.sites)
            summary = f"A penalty in the loss has shrunk weights to {growth:.0%} of their starting size."
        elif growth is not None and growth < SHRUNK and optimizer and optimizer.decay:
            sites = rate_sites(run, training)
            summary = (
                f"A weight decay of {number(optimizer.decay)} has shrunk the weights to {growth:.0%} of their size."
            )
        else:
            continue
        yield Finding(
            "suspect",
            training.objective.step,
            sites,
            f"{summary} {how_it_ended(run, training)}",
            "Train without it first. Then add as little as the held-out score asks for.",
            {"weight_growth": growth, "dropout": heavy.rate if heavy else None},
            training.objective.id,
            independent=bool(heavy and heavy.rate >= DROPPED) or dominant,
        )
