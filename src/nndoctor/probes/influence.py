"""Whether the output depends on each input, and on more than one of its time steps."""

from collections.abc import Iterator

import numpy as np

from nndoctor.evidence.records import Influence, Site
from nndoctor.probes.bench import Bench
from nndoctor.probes.mixing import changes_between, difference
from nndoctor.recording.arrays import Array, root_mean_square
from nndoctor.recording.replica import Batch
from nndoctor.recording.sites import to_sites

MOST_INPUTS = 8
MOST_STRETCHES = 6


def _rolled(batch: Batch, at: int, steps: slice | None = None) -> Batch | None:
    """Each sample takes its neighbour's values. None where they all have the same."""
    where = (slice(None), steps) if steps else slice(None)
    values = batch[at].copy()
    values[where] = np.roll(values[where], 1, axis=0)
    return None if np.array_equal(values, batch[at]) else [*batch[:at], values, *batch[at + 1 :]]


def _stretches(values: Array) -> list[slice]:
    """The first and the last time step by themselves, since those are what a wrong index picks."""
    length = values.shape[1] if values.ndim == (2 if values.dtype.kind == "i" else 3) else 0
    if length < 4:
        return []
    starts = sorted({0, *np.linspace(1, length - 1, MOST_STRETCHES - 1).astype(int).tolist()})
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], length], strict=True)]


def _padding(values: Array) -> float:
    steps = values.reshape(*values.shape[:2], -1)
    fillers, counts = np.unique(steps[:, -1], axis=0, return_counts=True)
    filled = (steps == fillers[counts.argmax()]).all(2)
    return float(np.logical_and.accumulate(filled[:, ::-1], axis=1).mean()) if counts.max() > len(steps) / 2 else 0.0


def measure_influence(bench: Bench) -> Iterator[Influence]:
    replica = bench.replica
    # Rows from the pool, since the program's own first batch may hold a single class.
    batch = next(bench.pool.in_order()) if bench.rows_are_samples else bench.batch
    variants = {
        (at, steps and steps.start): variant
        for at in list(replica.inputs)[:MOST_INPUTS]
        for steps in (None, *(_stretches(batch[at]) if bench.rows_are_samples else ()))
        if (variant := _rolled(batch, at, steps))
    }
    changes = dict.fromkeys(variants, 0.0)

    def flat(given: Batch) -> Array:
        return np.concatenate([each.ravel() for each in replica.infer(given)])

    for weights in ("last", "first"):
        replica.load(weights)
        before = flat(batch)
        size = root_mean_square(np.nan_to_num(before, posinf=0, neginf=0)) + 1e-30
        for key in [key for key, change in changes.items() if not change or key[1] is None]:
            changes[key] = max(changes[key], root_mean_square(difference(before, flat(variants[key]))) / size)
    for at in [at for at, start in variants if start is None]:
        starts = [start for field, start in variants if field == at and start is not None]
        heeded = tuple(start for start in starts if changes[at, start])
        lost = [(at, None)] if not changes[at, None] else [(at, each) for each in starts if each not in heeded]
        ends = _trail_end(bench, batch, variants[lost[-1]]) if lost and len(heeded) <= 1 else (None, ())
        padding = _padding(batch[at]) if starts else 0.0
        name, change = replica.inputs[at], changes[at, None]
        yield Influence(bench.objective, name, change, len(starts), heeded, padding, ends[1], ends[0])


def _trail_end(bench: Bench, batch: Batch, variant: Batch) -> tuple[str | None, tuple[Site, ...]]:
    """The operation that takes a changed value and gives the same result, or else the last that changed."""
    try:
        before = bench.replica.operations(batch)
        changed = changes_between(before, bench.replica.operations(variant))
    except MemoryError:
        return "an operation", ()
    drops = [each for each in before if each not in changed and any(operand in changed for operand in each.inputs)]
    ends = [*drops[-1:], *[each for each in changed if each.name][-1:]]
    # Where nothing uses this input, another is usually used twice.
    fed = [each for each in before if any(not one.name and one.values.shape == batch[0].shape for one in each.inputs)]
    return ends[0].name if ends else None, to_sites(place for each in ends or fed[-1:] for place in each.places[::-1])
