"""Locating a NaN or an infinity in the program's data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nndoctor.evidence.records import NonFiniteData, Site
from nndoctor.recording.arrays import Array
from nndoctor.recording.variables import user_variables

MOST_SCANNED = 1 << 26


@dataclass(frozen=True)
class BadValue:
    field: str
    value: float
    row: int
    column: int
    shape: tuple[int, ...]
    in_batch: bool

    def record(self, objective: int, step: int, sites: tuple[Site, ...]) -> NonFiniteData:
        return NonFiniteData(objective, step, self.field, self.value, self.row, self.column, sites, self.in_batch)


def first_bad_value(field: str, values: Array, *, in_batch: bool = True) -> BadValue | None:
    if values.dtype.kind != "f" or not values.size:
        return None
    table = values.reshape(len(values) if values.ndim else 1, -1)
    bad = ~np.isfinite(table)
    row, column = divmod(int(bad.argmax()), table.shape[1])
    return BadValue(field, float(table[row, column]), row, column, values.shape, in_batch) if bad.any() else None


def bad_variables(read: Callable[[object], Array | None]) -> list[BadValue]:
    """The user's own variables that hold one, the longest first. `read` converts those that may be data."""
    found = []
    for name, value in user_variables():
        array = read(value)
        if array is not None and array.ndim and array.size <= MOST_SCANNED:
            found.append(first_bad_value(name, array, in_batch=False))
    return sorted(filter(None, found), key=lambda bad: -bad.shape[0])


def in_whole_data(bad: BadValue, read: Callable[[object], Array | None]) -> BadValue:
    """A row of a shuffled batch is hard to look up, so prefer a longer variable whose rows have the same size."""

    def fits(each: BadValue) -> bool:
        return each.shape[0] >= bad.shape[0] and bool(np.prod(each.shape[1:]) == np.prod(bad.shape[1:]))

    variables = bad_variables(lambda value: value if type(value) is np.ndarray else read(value))
    return next(filter(fits, variables), bad) if bad.shape else bad
