"""Whether a run went badly. Most oddities of layers, rates and data count only when it did."""

from dataclasses import replace

import numpy as np

from nndoctor.evidence.records import Evaluation
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.rules.rule import NotCheckedError
from nndoctor.rules.wording import number

# In accuracy. Held-out data usually scores a few points below training data.
FAR_BEHIND = 0.15
LITTLE_SKILL = 0.3
# A baseline is scored on about a hundred rows.
BASELINE_NOISE = 0.08
DIVERGED = 100.0
BRISK = 0.03


def learners(run: Run) -> list[Training]:
    """The objectives with fixed targets, for which a poor fit means something."""
    found = [each for each in run.trainings if each.supervised and not each.only_measures]
    if not found:
        raise NotCheckedError("no loss was seen to have fixed targets, so it is not known whether training went well")
    return found


def is_broken(run: Run, training: Training) -> bool:
    return training.broken_from(run.finished) is not None


def falls_short(run: Run, training: Training, skill: float) -> bool:
    """It ended below this skill, on a scale from a constant answer to a perfect one."""
    return is_broken(run, training) or (training.final_skill < skill and not is_under_way(run, training))


def is_under_way(run: Run, training: Training) -> bool:
    """It was stopped while its loss was still falling briskly, so how it would have ended is not known."""
    if not (run.cut_short and len(curve := training.curve.finite)):
        return False
    middle, last = curve.part(0.35, 0.65).mean, curve.part(0.7, 1).mean
    return last < curve.part(0, 0.1).mean and middle - last > BRISK * abs(middle)


def has_room(run: Run, training: Training, skill: float) -> bool:
    """It falls short, and not just because the data is noisy: it learned little, or a simple baseline does better."""
    baseline = training.baseline_skill
    reachable = 0.5 if baseline is None else max(LITTLE_SKILL, baseline - BASELINE_NOISE)
    return falls_short(run, training, min(skill, reachable))


def diverges(training: Training) -> bool:
    curve = training.curve.finite
    return len(curve) > 1 and bool(curve.peaks.max() > DIVERGED * np.abs(curve.values[:1]).max())


def scores_worse(training: Training, evaluation: Evaluation) -> bool | None:
    """Whether an evaluation is far behind the training data. None where they cannot be compared."""
    fit = training.outcome
    if fit and fit.accuracy is not None and evaluation.accuracy is not None:
        return fit.accuracy - evaluation.accuracy > FAR_BEHIND
    if fit and evaluation.loss is not None:
        return evaluation.loss > max(3 * fit.error, fit.error + 0.3 * fit.constant_error)
    return None


def detailed(training: Training) -> list[Evaluation]:
    """From each line, the latest evaluation whose inputs or labels were kept, with that line's latest scores."""
    found = []
    for line in training.evaluations:
        if kept := [each for each in line if each.feed or each.answers]:
            found.append(replace(kept[-1], accuracy=line[-1].accuracy, loss=line[-1].loss))
    return found


def how_it_ended(run: Run, training: Training) -> str:
    fit = training.outcome
    if (step := training.broken_from(run.finished)) is not None:
        return f"The loss is not finite from step {step}."
    if fit is None:
        return ""
    if fit.accuracy is not None:
        return f"Training accuracy ends at about {fit.accuracy:.0%}."
    return f"The training error ends at about {number(fit.error / fit.constant_error)} times a constant answer's."
