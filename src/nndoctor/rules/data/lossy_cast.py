"""A cast or an integer division has collapsed the inputs or the targets to a few values.

## Why it matters
Casting to an integer type drops everything after the point, so values between 0 and 1 all become 0. The program runs
on, with most of the information gone.

## Example
```python
images = images // 255  # only the brightest pixels survive: use /
```

## When it is harmless
For binary, one-hot and count features, and for ratings. They are whole numbers without any cast having cut them.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import mean

from nndoctor.evidence.records import Inputs, LossTerm, Site, Stats
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short
from nndoctor.rules.lines import SCALING
from nndoctor.rules.rule import NO_GRADIENT, POOR_TRAINING, rule
from nndoctor.rules.wording import listed, number, on_line

TRUNCATING = (
    r"//|(astype|cast|\.to|\.type)\(.*(int|long|Long)|\.(long|int|byte|short)\(\)|dtype\s*=\s*\S*(int|long)"
    r"|LongTensor|_like\(|floor"
)
COUNTING = r"idx|index|indices|steps|size|count"
LABELS = r"^\s*(self\.)?([yY]|label|target|class)"
# Standardised values that are cut to whole numbers leave about seven.
FEW = 9
# Binary features have at least this much variance, unless they are one-hot over dozens of columns.
NEARLY_CONSTANT = 0.15


def _is_collapsed(stats: Stats) -> bool:
    return stats.whole and stats.values is not None and len(stats.values) <= FEW


def _is_cut_towards_zero(stats: Stats) -> bool:
    """Truncation piles two whole units' worth of values onto zero."""
    return stats.minimum < -1 and stats.maximum > 1 and abs(stats.mean) < 0.3 and stats.std < 0.9


def _casts(run: Run, sites: Sequence[Site], field: str, *, odd: bool) -> list[Site]:
    """Unless the values look cut already, a cast only counts if it acts on something that was scaled."""
    other = COUNTING if field == "targets" else f"{COUNTING}|{LABELS}"
    found = [each for each in run.program.feeding(sites, TRUNCATING) if not re.search(other, each.text.split("=")[0])]
    found = [each for each in found if not re.search(r"len\(.*//|shape.*//|range\(", each.text)]
    scaled = set(run.program.feeding(sites, SCALING + r"|[Ss]caler|std\(|//"))
    late = [each for each in found if each in scaled or not scaled.isdisjoint(run.program.direct_sources(each))]
    return late or (found if odd else [])


@rule(
    needs={Inputs, LossTerm},
    explains=POOR_TRAINING
    | NO_GRADIENT
    | {"labels-unrelated-to-inputs", "loss-task-mismatch", "train-eval-overlap", "symmetric-init"},
    live=False,
)
def lossy_cast(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        inputs = [each for each in training.all(Inputs) if each.index == 0 and not each.tokens]
        targets = [each.target for term in training.terms[:1] for each in term if each.kind in ("squared", "distance")]
        for field, samples in (("inputs", [each.stats for each in inputs]), ("targets", targets)):
            if len(samples) < 3 or not all(map(_is_collapsed, samples)) or training.acts:
                continue
            flat = mean(each.std for each in samples) < NEARLY_CONSTANT
            blank = field == "targets" or mean(each.blank for each in inputs) > 0.3
            odd = any(map(_is_cut_towards_zero, samples)) or (flat and blank)
            casts = _casts(run, training.fed_at, field, odd=odd)
            if casts and (odd or falls_short(run, training, 0.7)):
                values = sorted({value for each in samples for value in each.values or ()})
                yield Finding(
                    "suspect",
                    training.objective.step,
                    (casts[0], *training.fed_at[:1]),
                    f"The {field} take only the values {listed([number(each) for each in values], FEW)}, and pass "
                    f"through a cast or an integer division{on_line(casts)}.",
                    "Keep them as floating-point numbers, and divide with `/`.",
                    {"field": field, "values": values},
                    training.objective.id,
                )
