"""What the symptoms share: which runs a trend can be read from, and how a symptom without a cause is reported."""

from collections.abc import Mapping, Sequence

from nndoctor.evidence.records import Probed
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.rule import NotCheckedError

# Fewer steps cannot tell a plateau or a transient from a trend.
TREND_STEPS = 30
# Skill is 0 for a constant answer and 1 for a perfect one.
NO_SKILL = 0.03
GOOD_SKILL = 0.5


def supervised(run: Run, steps: int = TREND_STEPS) -> list[Training]:
    """The objectives whose loss is meant to fall, and that ran long enough to show it."""
    candidates = [each for each in run.trainings if each.supervised and not each.only_measures]
    if not candidates:
        raise NotCheckedError(
            "no loss was seen to have fixed targets, and adversarial or reinforcement losses need not fall"
        )
    long_enough = [each for each in candidates if len(each.curve.finite) >= steps]
    if not long_enough:
        raise NotCheckedError(f"a trend needs {steps} steps with a finite loss")
    return long_enough


def symptom(
    training: Training,
    step: int,
    summary: str,
    causes: Sequence[str],
    evidence: Mapping[str, object],
    *,
    harmed: bool = True,
) -> Finding:
    """`causes` come likeliest first, each with what would tell it from the others."""
    return Finding(
        "suspect" if harmed else "note",
        step,
        training.sites,
        summary,
        f"No cause was seen. Try, in this order: {'; '.join(causes)}."
        + ("" if training.all(Probed) else " `nndoctor check` runs the experiments that tell causes apart."),
        evidence,
        training.objective.id,
    )
