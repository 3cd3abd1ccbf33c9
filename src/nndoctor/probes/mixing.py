"""Whether one sample's output depends on the others, and which operation makes it so."""

from collections.abc import Iterator, Sequence

import numpy as np

from nndoctor.evidence.records import Mixing
from nndoctor.probes.bench import Bench
from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Operation
from nndoctor.recording.replica import Batch, UnfitError
from nndoctor.recording.sites import to_sites

# Of the largest change. Kernels that block their work can round a row differently when its neighbour changes.
ROUNDING = 1e-3


@np.errstate(all="ignore")
def difference(first: Array, second: Array) -> Array:
    """Less what rounding explains. An infinite mask is the same in both."""
    first, second = first.astype(np.float64), second.astype(np.float64)
    apart = np.nan_to_num(np.abs(first - second), posinf=0)
    return np.where(apart > 1e-5 * np.abs(first), apart, 0)


def _spill(change: Array, row: int, rows: int) -> float:
    """The share of a change that lies outside one sample, along whichever axis holds the samples best."""
    spills = []
    for axis in (axis for axis, size in enumerate(change.shape) if size and size % rows == 0):
        along = np.moveaxis(change, axis, 0).reshape(change.shape[axis], -1).max(1)
        # Samples and time steps are often flattened into one axis, in either order.
        for by_row in (along.reshape(rows, -1).max(1), along.reshape(-1, rows).max(0)):
            spills.append(float(np.delete(by_row, row).max() / along.max()))
    return min(spills, default=np.inf)


def _replaced(bench: Bench, axis: int, row: int) -> Batch:
    """One sample takes the values of the one that is least like it, which keeps token ids valid."""
    batch, main = list(bench.batch), np.moveaxis(bench.batch[min(bench.replica.inputs)], axis, 0)
    donor = int((main != main[row]).reshape(len(main), -1).sum(1).argmax())
    for at in bench.replica.inputs:
        if batch[at].shape[axis : axis + 1] == (len(main),):
            batch[at] = batch[at].copy()
            values = np.moveaxis(batch[at], axis, 0)
            values[row] = values[donor]
    return batch


def _others_rotated(bench: Bench, row: int) -> Batch:
    """Every sample but one changes."""
    order = np.insert(np.roll(np.delete(np.arange(len(bench.batch[0])), row), 1), row, row)
    return [each[order] if at in bench.replica.inputs else each for at, each in enumerate(bench.batch)]


def _measure(bench: Bench, axis: int) -> float | None:
    """None if nothing changes, and infinite if no output has an axis that could count the samples."""
    shape = bench.batch[min(bench.replica.inputs)].shape
    rows, before, spills = shape[axis], bench.replica.infer(bench.batch), []
    for row in {0, rows // 2, rows - 1}:
        for change in filter(np.any, map(difference, before, bench.replica.infer(_replaced(bench, axis, row)))):
            # A first axis that merely divides by the length of the second is no sign of time steps.
            plausible = axis == 0 or rows in change.shape or rows * shape[0] in change.shape
            spills.append(_spill(change, row, rows) if plausible else np.inf)
    return max(filter(np.isfinite, spills), default=np.inf) if spills else None


def measure_mixing(bench: Bench) -> Iterator[Mixing]:
    replica = bench.replica
    main = bench.batch[min(replica.inputs)] if replica.inputs else np.empty(0)
    if len(main) < 2:
        raise UnfitError("a batch has only one sample")
    replica.load("first")
    if (share := _measure(bench, 0)) is None:
        # A head that starts at zero hides everything before it.
        replica.load("last")
        share = _measure(bench, 0)
    if share is None:
        # Attention along the wrong axis can keep the input from the very position that is read.
        if not (inside := _locate(bench, 1.0)).operation:
            raise UnfitError("the output does not change with the input")
        yield inside
        return
    bench.rows_are_samples = share <= ROUNDING
    if share > ROUNDING and not replica.rows_first and main.ndim > 1 and main.shape[1] > 1:
        time_first = _measure(bench, 1)
        share = share if time_first is None else min(share, time_first)
    if share == np.inf:
        raise UnfitError("no axis of the output counts the samples")
    yield _locate(bench, share) if share > ROUNDING else Mixing(bench.objective, 0.0)


def changes_between(before: Sequence[Operation], after: Sequence[Operation]) -> dict[Operation, Array]:
    pairs = [(one, other) for one, other in zip(before, after, strict=False) if one.values.shape == other.values.shape]
    changes = {one: difference(one.values, other.values) for one, other in pairs if one.values.dtype.kind in "biuf"}
    return {operation: change for operation, change in changes.items() if change.any()}


def _locate(bench: Bench, share: float) -> Mixing:
    rows = len(bench.batch[0])
    row = max(0, rows // 2 - 1)
    try:
        before = bench.replica.operations(bench.batch)
        own, others = (
            changes_between(before, bench.replica.operations(each))
            for each in (_replaced(bench, 0, row), _others_rotated(bench, row))
        )
    except MemoryError:
        return Mixing(bench.objective, share)
    tangled = [each for each in own if each.name and _spill(own[each], row, rows) > ROUNDING]
    shared = [each for each in tangled if each in others and (own[each] * others[each]).any()]
    if not tangled:
        return Mixing(bench.objective, share)
    first = mixer = (shared or tangled[-1:])[0]
    while earlier := next((each for each in first.inputs if each in tangled), None):
        first = earlier
    # A reduction over the batch has already combined the samples, where a reshape has only moved them.
    mixer = mixer if first.inputs and first.values.size == first.inputs[0].values.size else first
    sites = to_sites((*first.places, *mixer.places))
    return Mixing(bench.objective, share, mixer.name, None if first is mixer else first.name, sites)
