"""What the probes showed, in a line each."""

from collections.abc import Iterator

from nndoctor.evidence.records import GradientCheck, Influence, Mixing, Replicated, TinyFit, Trial
from nndoctor.evidence.run import Run
from nndoctor.rules.model.wrong_gradient import WRONG
from nndoctor.rules.settling import fair_skill
from nndoctor.rules.wording import listed, number

RATES = ("nothing", "a lower rate", "a higher rate")
BASELINES = ("a linear model", "a small network")


def probe_lines(probes: Run) -> Iterator[tuple[str, str]]:
    for replica in probes.all(Replicated):
        yield "First loss", f"{number(replica.loss)}, and the same on the replica"
    if fits := probes.all(TinyFit):
        yield "Tiny sets", "; ".join(map(_tiny_fit, fits))
    for mixing in probes.all(Mixing):
        yield "Samples", "depend on each other" if mixing.share else "are independent of each other"
    if inputs := probes.all(Influence):
        ignored = [each.name for each in inputs if not each.change]
        yield "Inputs", f"the output ignores {listed(ignored)}" if ignored else "the output depends on each"
    for check in probes.all(GradientCheck):
        right = sum(each.error <= WRONG for each in check.slopes)
        yield "Gradients", f"agree with differences in float64 for {right} of {len(check.slopes)} arrays of weights"
    trials = probes.all(Trial)
    if len(sweep := [each for each in trials if each.change in RATES]) > 1:
        # The program's own rate comes first, and keeps its place unless another is clearly better.
        best = max(sweep, key=lambda each: fair_skill(each) + 0.03 * (each is sweep[0]))
        results = ", ".join(f"{number(each.rate or 0)} → {fair_skill(each):.2f}" for each in sorted(sweep, key=_rate))
        yield (
            "Rate",
            f"best about {number(_rate(best))}. Skill after {max(each.steps for each in sweep)} steps: {results}",
        )
    if others := [each for each in trials if each.change not in (*RATES, *BASELINES)]:
        yield "Trials", "skill with " + ", ".join(f"{each.change} {fair_skill(each):.2f}" for each in others)
    if baselines := [each for each in trials if each.change in BASELINES]:
        results = ", ".join(f"{each.change} {each.held_out_skill:.2f}" for each in baselines)
        yield (
            "Baselines",
            f"skill of a constant 0, {results}; this model {baselines[0].program_skill:.2f} on its own rows",
        )


def _rate(trial: Trial) -> float:
    return trial.rate or 0


def _tiny_fit(fit: TinyFit) -> str:
    if fit.fitted:
        return f"{fit.rows} fitted in {fit.steps} steps"
    return f"{fit.rows} {'stalled' if fit.stalled else 'still falling'} at a loss of {number(fit.loss)}"
