"""Inputs that were already scaled are scaled again, and hardly vary by the time that they meet the first weights.

## Why it matters
Pixels that are divided by 255 twice are all below 0.004. The first layer's output is then mostly its bias, and the
model needs hundreds of times larger weights before it can tell one sample from another.

## Example
```python
model = keras.Sequential([layers.Rescaling(1 / 255), ...])
model.fit(images / 255, labels)
```

## When it is harmless
For sparse inputs, whose few values are of ordinary size. It is only a `note` if the run learns well all the same.
"""

from collections.abc import Iterator
from statistics import median

from nndoctor.evidence.records import Inputs
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended, learners
from nndoctor.rules.lines import SCALING
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import span

# scikit-learn's diabetes set varies by 0.048 and trains well. Digits that are divided by 16 twice vary by 0.025.
FAINT = 0.035
WIDEST = 0.15
LEARNS_WELL = 0.9


@rule(needs={Inputs}, explains=POOR_TRAINING | {"inputs-not-scaled"}, live=False, tries="scaled inputs")
def inputs_scaled_twice(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        samples = [each for each in training.all(Inputs) if each.index == 0 and not each.tokens and each.variation]
        if not samples or median(each.variation or 0 for each in samples) > FAINT:
            continue
        first = samples[0]
        given = training.batches.given if training.batches else first.stats
        variation = first.variation or 0
        in_model = 8 * variation < given.std < 3 and abs(given.mean - first.stats.mean) > given.std / 4
        sites = (*training.fed_at[:1], *first.sites)
        scalings = run.program.feeding(sites, SCALING)
        # Sparse inputs vary little, and still have values of ordinary size.
        narrow = first.stats.maximum - first.stats.minimum < WIDEST or variation < 0.01 * abs(first.stats.mean)
        if not (narrow and (in_model or len(scalings) >= 2)):
            continue
        harmed = falls_short(run, training, LEARNS_WELL) and not first.normalised_after
        yield Finding(
            "suspect" if harmed else "note",
            first.step,
            (*scalings[:2], *sites),
            (f"The model is given inputs from {span(given)}, and scales them again: they" if in_model else "The inputs")
            + f" run from {span(first.stats)} at the first weights. {how_it_ended(run, training)}",
            "Keep one of the two scalings, and compare the results.",
            {"minimum": first.stats.minimum, "maximum": first.stats.maximum, "variation": first.variation},
            first.objective,
        )
