"""Memorising 1, 10 and 100 rows."""

import math
from collections.abc import Iterator

import numpy as np

from nndoctor.evidence.records import TinyFit
from nndoctor.probes.bench import Bench
from nndoctor.probes.pool import Pool, row_keys
from nndoctor.recording.replica import Setting

SIZES = (1, 10, 100)
RATES = (1e-2, 1e-3, 1e-1, 1e-4)
# A sound network can sit on a plateau for a hundred steps, so no fixed number of them is fair.
STRETCH = 20
PATIENCE = 6
MOST_STRETCHES = 100
# Of the constant answer's error.
FITTED = 0.02
# The share of the time that one size may take.
SHARE = 0.3


def fit_tiny_sets(bench: Bench) -> Iterator[TinyFit]:
    constant_error = bench.task.constant_error(bench.task.truths(bench.pool.fields[bench.target]))
    rates = list(RATES)
    for size in dict.fromkeys(min(each, len(bench.pool)) for each in SIZES):
        pool, until = bench.pool.only(slice(size)), bench.seconds_left * (1 - SHARE)
        attempts = {}
        for rate in rates:
            attempts[rate] = _attempt(bench, pool, rate, FITTED * constant_error, until)
            if not attempts[rate].stalled:
                break
        best = min(attempts, key=lambda rate: (not attempts[rate].fitted, attempts[rate].loss))
        fit, stalled = attempts[best], all(each.stalled for each in attempts.values())
        rates.sort(key=lambda rate: rate != best)
        conflicts = size - len(set(row_keys([pool.fields[at] for at in bench.replica.inputs])))
        yield TinyFit(bench.objective, size, fit.steps, fit.fitted, stalled, fit.loss, conflicts)
        # One row by itself has no batch statistics, and so says nothing about ten.
        if not fit.fitted and size > 1:
            return


def _attempt(bench: Bench, pool: Pool, rate: float, enough: float, until: float) -> TinyFit:
    bench.replica.start(Setting(rate, adam=True, regularised=False))
    levels: list[float] = []
    fitted = stalled = False
    while len(levels) < MOST_STRETCHES and not (fitted or stalled) and bench.seconds_left > until:
        losses = list(bench.losses(pool, STRETCH)) or [math.inf]
        levels.append(float(np.mean(losses)))
        fitted = bench.task.error(*bench.answers(pool)) <= enough
        earlier = min(levels[:-PATIENCE], default=math.inf)
        stalled = not fitted and not min(levels[-PATIENCE:]) < (
            earlier - 0.03 * abs(earlier) if levels[PATIENCE:] else math.inf
        )
    loss = min(filter(math.isfinite, levels), default=math.inf)
    return TinyFit(bench.objective, len(pool), STRETCH * len(levels), fitted, stalled, loss)
