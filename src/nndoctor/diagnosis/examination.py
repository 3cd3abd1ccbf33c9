"""Choosing the probes from what watching found, and running them in the time that there is."""

import os
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from nndoctor.diagnosis.engine import judge
from nndoctor.evidence.records import Change, Gap, Record
from nndoctor.evidence.run import Run
from nndoctor.probes.alignment import measure_alignment
from nndoctor.probes.baselines import fit_baselines
from nndoctor.probes.bench import Bench
from nndoctor.probes.gradients import check_gradients
from nndoctor.probes.influence import measure_influence
from nndoctor.probes.mixing import measure_mixing
from nndoctor.probes.tiny_set import fit_tiny_sets
from nndoctor.probes.trials import Trials
from nndoctor.recording.checking import Checking
from nndoctor.recording.recorder import STRICT
from nndoctor.recording.replica import UnfitError
from nndoctor.recording.undisturbed import undisturbed
from nndoctor.rules.rule import all_rules

FEWEST_SECONDS = 8.0
MOST_SECONDS = 60.0
# Below this skill a run needs explaining, and the probes that explain come before those that only confirm its health.
POOR = 0.85
Probes = dict[str, Callable[[], Iterator[Record]]]


def probe(checking: Checking, seconds: float | None, tell: Callable[[str], None]) -> Iterator[Record]:
    """Probe the objective that was trained longest. By default, for as long as it was watched."""
    run = Run(checking.records, finished=True)
    replicated = [each for each in run.trainings if each.objective.id in checking.replicas]
    training = max(reversed(replicated), key=lambda each: (each.supervised, each.steps), default=None)
    if training is None:
        yield Gap("probes", "no training step could be recorded for running again", of_probe=True)
        return
    replica = checking.replicas[training.objective.id]
    checking.replicas.clear()
    seconds = min(MOST_SECONDS, max(FEWEST_SECONDS, checking.trained_seconds)) if seconds is None else seconds
    asked = [rule.tries for rule in all_rules().values() if rule.tries and judge(rule, [run], ()).findings]
    with undisturbed(()), np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        tell("making a replica")
        try:
            replica.take_over()
            bench = Bench(replica, training, seconds)
            yield bench.reproduce()
        except Exception as error:
            yield Gap("probes", f"the training step could not be run again: {_reason(error)}", of_probe=True)
            return
        skipped: dict[str, list[str]] = {}
        for name, action in _plan(bench, asked).items():
            tell(name)
            try:
                if bench.seconds_left <= 0:
                    raise UnfitError(f"the {seconds:.0f} s for probes were used up: see --probe-seconds")
                yield from action()
            except Exception as error:
                if os.environ.get(STRICT) and not isinstance(error, UnfitError):
                    raise
                skipped.setdefault(_reason(error), []).append(name)
        yield from (Gap(_in_short(names), reason, of_probe=True) for reason, names in skipped.items())
        replica.load("last")


def _in_short(names: list[str]) -> str:
    trials = [each for each in names if "trial" in each]
    others = [each for each in names if each not in trials]
    return ", ".join([*others, *([f"{len(trials)} trials"] if len(trials) > 1 else trials)])


def _reason(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0][:200]
    return first_line if isinstance(error, UnfitError) else f"{type(error).__name__}: {first_line}"


def _plan(bench: Bench, asked: list[Change]) -> Probes:
    trials = cache(partial(Trials, bench))

    def trying(*changes: Change) -> Probes:
        return {
            f"a trial with {each}" if each != "nothing" else "a control trial": partial(run, each) for each in changes
        }

    def run(change: Change) -> Iterator[Record]:
        return trials().by_change[change]()

    structure: Probes = {
        "dependence between samples": partial(measure_mixing, bench),
        "dependence on each input": partial(measure_influence, bench),
        "the alignment of targets": partial(measure_alignment, bench),
        "the gradient check": partial(check_gradients, bench),
    }
    baselines, tiny = {"baselines": partial(fit_baselines, bench)}, {"the tiny sets": partial(fit_tiny_sets, bench)}
    settling = trying("nothing", *(each for each in asked if each != "a small network")) if asked else {}
    sweep = trying("nothing", "a lower rate", "a higher rate")
    if bench.training.final_skill < POOR or asked:
        return {**structure, **settling, **baselines, **sweep, **trying("permuted labels"), **tiny}
    return {**structure, **tiny, **baselines, **sweep}
