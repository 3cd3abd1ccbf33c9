"""Training again from the first weights, with one thing changed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from nndoctor.evidence.records import Change, Inputs, Trial
from nndoctor.probes.bench import Bench
from nndoctor.probes.pool import Pool
from nndoctor.recording.arrays import Array
from nndoctor.recording.baselines import extreme_rows
from nndoctor.recording.replica import Setting, UnfitError

FEWEST_STEPS = 20
MOST_STEPS = 400
# The share of the time that one trial may take.
SHARE = 0.1
RATE_FACTORS = (10, 100, 1e3, 1e4, 1e5)
# A sweep goes on in one direction while each rate gains this much on the one before.
WORTH_GOING_ON = 0.02


class Trials:
    """All take the same number of steps: the program's own, if there is time."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._own = Setting(bench.replica.rate)
        self._affordable = max(FEWEST_STEPS, int(SHARE * bench.seconds_left / bench.step_seconds))
        self._steps = min(bench.training.steps, self._affordable, MOST_STEPS)
        self._control = self._best = -math.inf
        self.by_change: dict[Change, Callable[[], Iterator[Trial]]] = {
            "nothing": self._unchanged,
            "a lower rate": lambda: self._sweep("a lower rate", [1 / each for each in RATE_FACTORS]),
            "a higher rate": lambda: self._sweep("a higher rate", list(RATE_FACTORS)),
            "scaled inputs": self._scaled_inputs,
            "scaled targets": self._scaled_targets,
            "rescaled weights": self._rescaled_weights,
            "no regularisation": lambda: self._with("no regularisation", replace(self._own, regularised=False)),
            "the opposite sign": lambda: self._with("the opposite sign", replace(self._own, rate=-self._own.rate)),
            "more steps": self._more_steps,
            "no extreme targets": self._without_extremes,
            "one column shuffled": self._without_column,
            "permuted labels": self._permuted_labels,
        }

    def _run(self, change: Change, setting: Setting, pool: Pool | None = None, steps: int | None = None) -> Trial:
        bench, steps = self._bench, self._steps if steps is None else steps
        program_skill = bench.final_skill
        trained, held_out = (pool or bench.pool).split()
        bench.replica.start(setting)
        losses = list(bench.losses(trained, steps))
        complete = len(losses) == steps or not np.isfinite(losses).all()
        skills = bench.skill(trained), bench.skill(held_out) if held_out else None
        return Trial(bench.objective, change, len(losses), *skills, program_skill, setting.rate, complete)

    def _with(self, change: Change, setting: Setting, pool: Pool | None = None) -> Iterator[Trial]:
        yield self._run(change, setting, pool)

    def _unchanged(self) -> Iterator[Trial]:
        trial = self._run("nothing", self._own)
        self._control = self._best = trial.skill
        yield trial

    def _sweep(self, change: Change, factors: list[float]) -> Iterator[Trial]:
        previous = self._control
        for factor in factors:
            trial = self._run(change, Setting(self._own.rate * factor))
            yield trial
            # Where nothing has been learned yet, the good rates may still lie ahead.
            past_the_best = self._best > 0.2 and trial.skill < previous + WORTH_GOING_ON
            if past_the_best or not trial.complete:
                return
            self._best, previous = max(self._best, trial.skill), trial.skill

    def _scaled_inputs(self) -> Iterator[Trial]:
        bench = self._bench
        fields = {at: bench.pool.fields[at] for at in bench.replica.inputs if bench.holds_numbers(at)}
        seen = [each for each in bench.training.all(Inputs) if each.index == 0 and not each.tokens]
        if not fields or not seen:
            raise UnfitError("the model has no input of real numbers")
        scaled = {at: _standardised(each) for at, each in fields.items()}
        first = min(fields)
        # A layer of the model may scale them once more, on their way to the first weights.
        inside = seen[0].stats.std / max(float(bench.batch[first].std()), 1e-30)
        if len(fields) == 1 and 0 < inside < 0.2:
            scaled[first] = scaled[first] / inside
        yield self._run("scaled inputs", self._own, bench.pool.replacing(scaled))

    def _scaled_targets(self) -> Iterator[Trial]:
        pool, at = self._bench.pool, self._bench.target
        yield self._run("scaled targets", self._own, pool.replacing({at: _standardised(pool.fields[at])}))

    def _rescaled_weights(self) -> Iterator[Trial]:
        training = self._bench.training
        fans = {each.parameter: each.fan_in for each in training.layers[0].layers if each.kind != "lookup"}
        gains = {
            known: 1 / (matrix.size * math.sqrt(fans[known]))
            for known, matrix in training.dynamics.first.items()
            if known in fans and matrix.size > 0
        }
        yield self._run("rescaled weights", replace(self._own, gains=gains))

    def _more_steps(self) -> Iterator[Trial]:
        watched = self._bench.training.steps
        steps = min(max(20 * watched, 1000), 4 * self._affordable)
        if steps < 3 * watched:
            raise UnfitError("there is no time for a much longer run")
        yield self._run("more steps", self._own, steps=steps)

    def _without_extremes(self) -> Iterator[Trial]:
        bench = self._bench
        targets = bench.task.truths(bench.pool.fields[bench.target])
        pool = bench.pool.only(~extreme_rows(targets, targets))
        yield replace(self._run("no extreme targets", self._own, pool), program_skill=bench.program_skill(pool))

    def _without_column(self) -> Iterator[Trial]:
        bench = self._bench
        leak = [each.leak for term in bench.training.terms for each in term if each.leak][-1]
        at = min(bench.replica.inputs)
        table = bench.pool.fields[at].reshape(len(bench.pool), -1).copy()
        if leak.column >= table.shape[1]:
            raise UnfitError("the column is made inside the model")
        table[:, leak.column] = np.roll(table[:, leak.column], 1)
        skill = bench.program_skill(bench.pool.replacing({at: table.reshape(bench.pool.fields[at].shape)}))
        yield Trial(bench.objective, "one column shuffled", 0, skill, None, bench.final_skill)

    def _permuted_labels(self) -> Iterator[Trial]:
        pool, inputs = self._bench.pool, self._bench.replica.inputs
        rolled = {at: np.roll(each, 1, axis=0) for at, each in enumerate(pool.fields) if at not in inputs}
        yield self._run("permuted labels", self._own, pool.replacing(rolled))


def _standardised(values: Array) -> Array:
    """Each feature of a table or sequence by itself, and an image as a whole."""
    values = values.astype(np.float64)
    axes = tuple(range(values.ndim - 1)) if 1 < values.ndim <= 3 else None
    spread = values.std(axes)
    # A feature that is nearly always zero would be blown up.
    sparse = (values == 0).mean(axes) > 0.5
    spread = np.where(sparse, np.abs(values).max(axes), spread)
    return np.asarray((values - values.mean(axes)) / np.where(spread > 0, spread, 1))
