"""A reshape was used where axes had to be swapped, so neighbouring pixels are unrelated.

## Why it matters
A reshape keeps the order of the numbers and only cuts them differently. The shape comes out right, the picture is
shredded, and a convolution finds no local patterns in it.

## Example
```python
images = images.reshape(-1, 3, 32, 32)  # from (N, 32, 32, 3): use permute(0, 3, 1, 2)
```

## When it is harmless
For noise, and for patches that are cut on purpose. Neither gets smoother when a reshape is undone.
"""

from collections.abc import Iterator
from statistics import median

from nndoctor.evidence.records import Inputs
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import POOR_TRAINING, rule
from nndoctor.rules.wording import number

# Sound images are rougher with a reshape undone, and lie below 1. Noise lies at 1.
ROUGHER = 1.5


@rule(needs={Inputs}, explains=POOR_TRAINING)
def scrambled_image_layout(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        samples = [each for each in training.all(Inputs) if each.roughness is not None]
        if len(samples) >= 2 and (roughness := median(each.roughness or 0 for each in samples)) > ROUGHER:
            first = samples[0]
            sides = r"\D+".join(map(str, first.stats.shape[1:]))
            yield Finding(
                "fault",
                first.step,
                upstream(
                    run,
                    first.sites,
                    rf"(view|[Rr]eshape)\(.*{sides}",
                    r"(view|[Rr]eshape)\((?!.*1, 1)([^,)]*,){2}",
                    "view|eshape",
                ),
                f"In the inputs of shape {first.stats.shape}, neighbours differ {number(roughness)} times as much as "
                "they do when the same numbers are read with their axes in another order.",
                "Swap the axes with `permute` or `transpose`, in place of the reshape.",
                {"roughness": roughness, "shape": first.stats.shape},
                first.objective,
            )
