"""The inputs are far from unit scale where they meet the first weights.

## Why it matters
Initialisers and default learning rates assume inputs of about 1. With pixels up to 255, the first updates are tens of
thousands of times too large, and kill or saturate units. A feature a thousand times larger than the rest drowns them.

## Example
```python
model.fit(images, labels)  # pixels from 0 to 255: divide by 255
```

## When it is harmless
When a rescaling or normalisation layer comes first, for token ids, and for standardised data with a few outliers. It is
only a `note` if the run learns well all the same.
"""

from collections.abc import Iterator
from statistics import median

from nndoctor.evidence.records import Inputs
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import CONVERTING, prepared_at
from nndoctor.rules.rule import NO_GRADIENT, NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number, span

# Raw digits (to 16) and iris (to 8) train well as they are. Raw pixels, wine and breast cancer lie at 150 to 900.
LARGE = 25.0
# scikit-learn's diabetes set, at 0.05, trains well.
SMALL = 0.005
UNEVEN = 30.0
LEARNS_WELL = 0.97
LIVE_STEPS = 200
# A scaling that has had no effect.
ATTEMPTS = r"- *\w*mean|transform\("


@rule(needs={Inputs}, explains=POOR_TRAINING | NOT_FINITE | NO_GRADIENT, tries="scaled inputs")
def inputs_not_scaled(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        samples = [each for each in training.all(Inputs) if not each.tokens]
        for index in dict.fromkeys(each.index for each in samples):
            first, *_ = entry = [each for each in samples if each.index == index]
            largest, usual = median(each.largest_scale for each in entry), median(each.median_scale for each in entry)
            tiny = 0 < max(max(-each.stats.minimum, each.stats.maximum) for each in entry) < SMALL
            if largest < LARGE and not tiny:
                continue
            uneven = not tiny and 0 < usual * UNEVEN < largest
            summary = f"The inputs run from {span(first.stats)} where they meet the first weights, in a {first.layer}."
            if uneven:
                summary += (
                    f" Feature {first.largest_feature} is about {number(largest / usual)} times the size of most."
                )
            skill = training.skill
            broken = training.broken_from(run.finished) is not None
            # Early in a run, only a NaN shows harm. Without a measure of fit, a large size has to do.
            young = not run.finished and training.steps < LIVE_STEPS
            copes = young or (tiny if skill is None else skill >= (0.5 if tiny else LEARNS_WELL))
            yield Finding(
                "note" if not broken and (copes or (first.normalised_after and not uneven)) else "suspect",
                first.step,
                prepared_at(run, first.sites, ATTEMPTS, CONVERTING),
                summary,
                "Divide by 255, for training and evaluation alike, and compare the results."
                if 128 < first.stats.maximum <= 255 and first.stats.minimum >= 0 and first.stats.whole
                else "Standardise each feature with the training data's mean and deviation, and compare the results.",
                {"minimum": first.stats.minimum, "maximum": first.stats.maximum, "largest_feature_scale": largest},
                first.objective,
            )
