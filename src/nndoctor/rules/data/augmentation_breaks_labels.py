"""In part of the samples, a dense target fits its input only after a flip or a shift.

## Why it matters
The image was augmented and its mask was not, or each drew its own random numbers. The model is taught the wrong pixels,
and settles on a blur.

## Example
```python
image = random_flip(image)
mask = random_flip(mask)  # another draw
```

## When it is harmless
When one draw is applied to both. It is a `note` if the model fits its targets all the same.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Alignment
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import POOR_TRAINING, rule

FEWEST_ROWS = 16
SOME = 0.15
# Where images and targets have little in common, a few match by chance in any position.
EXPLAINED = 0.6
DOES_WELL = 0.85
FLIPPING = r"^(?!\s*def ).*(([Ff]lip|rot90|[Rr]otat)\w*\(|::\s*-1)"
SHIFTING = r"^(?!\s*def ).*(roll|[Ss]hift|[Tt]ranslat|[Cc]rop|[Aa]ffine)\w*\("


@rule(needs={Alignment}, explains=POOR_TRAINING | {"labels-unrelated-to-inputs"}, live=False)
def augmentation_breaks_labels(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for each in training.all(Alignment):
            moved = each.flipped + each.shifted
            if each.rows < FEWEST_ROWS or moved < SOME or moved + each.matching < EXPLAINED:
                continue
            flips = each.flipped >= each.shifted
            # A forecast is shifted against its input on purpose, so a shift needs a line that could have made it.
            sites = anywhere(run, *((FLIPPING, SHIFTING) if flips else (SHIFTING, FLIPPING)))
            harmed = training.supervised and falls_short(run, training, DOES_WELL)
            yield Finding(
                "note" if not (harmed and sites) else "fault" if flips and each.matching >= SOME else "suspect",
                training.objective.step,
                (*sites[:2], *training.fed_at[:1]),
                f"In {moved:.0%} of {each.rows} samples, the target lies on the input only after "
                f"{'a flip or a turn' if flips else 'a shift'}. In {each.matching:.0%} it does as it is.",
                "Draw the augmentation once, and apply it to the input and the target alike.",
                {"flipped": each.flipped, "shifted": each.shifted, "matching": each.matching},
                training.objective.id,
            )
