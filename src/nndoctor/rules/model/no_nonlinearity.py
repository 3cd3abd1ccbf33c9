"""Linear layers are stacked with nothing between them, and the model underfits.

## Why it matters
However many there are, they compute one linear map, and can fit no curve.

## Example
```python
nn.Sequential(nn.Linear(2, 64), nn.Linear(64, 64), nn.Linear(64, 2))  # no ReLU
```

## When it is harmless
For low-rank factors, for a projection behind a non-linear model, and where a linear model fits the data.
"""

import re
from collections.abc import Iterator

from nndoctor.evidence.records import Layers, Site
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.rules.harm import has_room, how_it_ended, is_broken, learners
from nndoctor.rules.rule import POOR_PROGRESS, rule

FITS = 0.85


def _calls_of(run: Run, made: Site) -> tuple[Site, ...]:
    name = re.match(r"\s*self\.(\w+) =", made.text)
    return run.program.matching(rf"self\.{name[1]}\(") if name else ()


@rule(
    needs={Layers},
    explains=POOR_PROGRESS | {"stopped-too-early", "class-imbalance", "learning-rate-too-high"},
    live=False,
    tries="a small network",
)
def no_nonlinearity(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        layers = training.layers[-1].layers if training.layers else ()
        stacked = [each for each in layers if each.kind != "lookup"]
        if len(stacked) < 2 or not all(each.straight for each in layers if each.depth > 1):
            continue
        hidden = [each for each in stacked if each.hidden]
        narrow = hidden and min(each.units for each in hidden) < min(stacked[0].fan_in, stacked[-1].units)
        # Where the user's own `forward` calls the layers, that is where an activation goes.
        applied = [site for each in hidden for made in each.sites for site in _calls_of(run, made)]
        if hidden and not narrow and has_room(run, training, FITS) and not is_broken(run, training):
            yield Finding(
                "suspect",
                training.objective.step,
                known((*applied[:1], *(site for each in hidden[:3] for site in each.sites))),
                f"No activation lies between the model's {len(stacked)} layers, so together they are one linear map. "
                f"{how_it_ended(run, training)}",
                "Put a ReLU after each layer but the last, and compare the results.",
                {"layers": len(stacked), "skill": training.final_skill},
                training.objective.id,
                # Nothing else holds back a model that has come as far as a linear one can.
                independent=training.final_skill > (training.linear_skill or 0.5) - 0.05,
            )
