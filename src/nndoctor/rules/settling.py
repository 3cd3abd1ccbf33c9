"""Turning a suspicion into a fault, or into a note, by the trial that put its remedy to the test."""

from collections.abc import Iterator
from dataclasses import replace

from nndoctor.evidence.records import Change, Trial
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.findings import Finding
from nndoctor.rules.harm import falls_short, how_it_ended
from nndoctor.rules.lines import rate_sites
from nndoctor.rules.wording import number

# In skill. These are chosen, not fitted: with them, no healthy program of the zoo gets a fault.
CLEAR_GAIN = 0.15
# Where watching suspected nothing, it takes more.
SURPRISING_GAIN = 0.3
# Near a perfect score, halving what is left counts too.
SMALL_GAIN = 0.05
NO_GAIN = 0.02
DISAGREEMENT = 0.3
# Held-out rows are few, and the program itself has trained on them.
HELD_OUT_SLACK = 0.15
# Only a model that nothing else holds back can show that a remedy is of no use.
UNHINDERED = 0.8


def best_trial(training: Training, *changes: Change) -> Trial | None:
    return max((each for each in training.all(Trial) if each.change in changes), key=fair_skill, default=None)


def fair_skill(trial: Trial) -> float:
    """A trial sees few rows many times, and gets no credit for memorising them."""
    return trial.skill if trial.held_out_skill is None else min(trial.skill, trial.held_out_skill + HELD_OUT_SLACK)


def to_beat(training: Training, trial: Trial) -> float:
    """A trial has shuffled batches and no schedule, so it must beat its own control as well as the program."""
    control = best_trial(training, "nothing")
    return max(trial.program_skill, fair_skill(control) if control else -1.0, 0.0)


def gain(training: Training, trial: Trial) -> float:
    return fair_skill(trial) - to_beat(training, trial)


def measures_the_task(training: Training, trial: Trial) -> bool:
    """Probes and watching rate the same weights alike, and the loss is an error. In a likelihood, neither need hold."""
    agree = abs(max(0, trial.program_skill) - max(0, training.final_skill)) < DISAGREEMENT
    return agree and bool((training.curve.finite.values >= 0).all())


def describe(training: Training, trial: Trial) -> str:
    change = f"a rate of {number(trial.rate or 0)}" if trial.change.endswith(" rate") else trial.change
    return (
        f"With {change}, a trial{f' of {trial.steps} steps' if trial.steps else ''} reached a skill of "
        f"{fair_skill(trial):.2f}, against {to_beat(training, trial):.2f} as it is (0 is a constant answer, 1 a "
        "perfect one)."
    )


def settle(run: Run, finding: Finding, change: Change) -> Finding:
    training = next((each for each in run.trainings if each.objective.id == finding.objective), None)
    trial = best_trial(training, change) if training else None
    if training is None or trial is None or finding.level == "fault":
        return finding
    gained, left = gain(training, trial), 1 - to_beat(training, trial)
    tried = replace(
        finding,
        summary=f"{finding.summary} {describe(training, trial)}",
        evidence={**finding.evidence, "trial_skill": fair_skill(trial), "trial_rate": trial.rate},
    )
    if gained >= CLEAR_GAIN or (finding.level == "suspect" and gained >= max(SMALL_GAIN, left / 2)):
        remedy = finding.remedy.replace(", and compare the results", "")
        if change.endswith(" rate"):
            remedy = f"Set the learning rate to about {number(trial.rate or 0)}."
        return replace(tried, level="fault", remedy=remedy, by_trial=True)
    baseline = best_trial(training, "a linear model", "a small network")
    reachable = min(UNHINDERED, baseline.held_out_skill or 0) if baseline else UNHINDERED
    useless = trial.complete and fair_skill(trial) - trial.program_skill <= NO_GAIN
    if useless and min(fair_skill(trial), trial.program_skill) >= max(0.3, reachable):
        return replace(tried, level="note")
    return finding


def shown_by_sweep(run: Run, training: Training, change: Change) -> Iterator[Finding]:
    """For a wrong rate that left no sign in the weights. `settle` adds the figures."""
    trial = best_trial(training, change)
    if (
        trial
        and measures_the_task(training, trial)
        and gain(training, trial) >= SURPRISING_GAIN
        and falls_short(run, training, 1 - SURPRISING_GAIN)
    ):
        sites, summary = rate_sites(run, training), how_it_ended(run, training)
        yield Finding(
            "suspect", training.objective.step + 1, sites, summary, "", {}, training.objective.id, last_resort=True
        )
