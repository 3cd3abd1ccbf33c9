"""A hand-written derivative disagrees with central differences in float64.

## Why it matters
Every layer before it is trained in a wrong direction. The loss often still falls a little, which hides it.

## Example
```python
def backward(ctx, incoming):
    return incoming * (1 - ctx.result)  # tanh: 1 - result ** 2
```

## When it is harmless
At kinks. Straight-through estimators, gradient reversal and `detach` disagree on purpose, and get a `note`.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import GradientCheck, HandWritten, Site
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, Level
from nndoctor.rules.harm import falls_short
from nndoctor.rules.rule import NOT_FINITE, POOR_TRAINING, rule
from nndoctor.rules.wording import number

# Sound layers stay below 1e-6 once kinks and rounding are taken off.
WRONG = 1e-2
NEARLY_ALL = 0.98
DOES_WELL = 0.85


def _is_deliberate(part: HandWritten) -> bool:
    """A step function has no useful derivative, and an identity is only there for its backward pass."""
    clamps = part.passes_through and part.flat + part.identical > NEARLY_ALL
    return max(part.flat, part.identical) > NEARLY_ALL or clamps


def _formula(run: Run, part: HandWritten) -> list[Site]:
    """Where the backward pass returns the wrong gradient by name, the line that worked it out."""
    end = part.sites[0]
    returned = end.text.strip().removeprefix("return ").split(",")[part.argument : part.argument + 1]
    if not (returned and (name := returned[0].strip()).isidentifier()):
        return []
    return [
        each for each in run.program.matching(rf"^\s*{name}\b[^=]*=") if each.file == end.file and each.line < end.line
    ][-1:]


@rule(needs={GradientCheck}, explains=POOR_TRAINING | NOT_FINITE | {"loss-sign-flipped"}, live=False)
def wrong_gradient(run: Run) -> Iterator[Finding]:
    for training in run.trainings:
        for check in training.all(GradientCheck):
            slope = next((each for each in check.slopes if each.error > WRONG), None)
            if slope is None:
                continue
            wrong = [each for each in check.parts if each.error > WRONG]
            simple = [each for each in wrong if not each.composite]
            culprit = next((each for each in simple or wrong if not _is_deliberate(each)), None)
            parameter = run.parameters.get(slope.parameter)
            summary = (
                f"From the loss backwards, the first wrong gradient is that of "
                f"{parameter.name if parameter else 'a tensor'}: "
                f"it gives a slope of {number(slope.analytic)}, and differences give {number(slope.numeric)}."
            )
            level: Level = "note"
            if culprit:
                summary = f"The derivative of {culprit.name} is wrong by {culprit.error:.0%}. {summary}"
                level = "fault" if not culprit.composite or falls_short(run, training, DOES_WELL) else "note"
            blamed = [
                site for each in ([culprit] if culprit else wrong[:1]) for site in (*_formula(run, each), *each.sites)
            ]
            yield Finding(
                level,
                training.objective.step,
                (*blamed, *([parameter.site] if parameter and parameter.site else [])),
                summary,
                "Work the derivative out again."
                if culprit
                else "Nothing, if the gradient is cut or replaced on purpose.",
                {"analytic": slope.analytic, "numeric": slope.numeric},
                training.objective.id,
            )
