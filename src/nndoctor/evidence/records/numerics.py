"""Where a NaN or an infinity came from."""

from dataclasses import dataclass
from typing import Literal

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Operand:
    shape: tuple[int, ...]
    minimum: float
    maximum: float
    value: float | None = None
    """At the first element where the result went wrong."""


@dataclass(frozen=True)
class NonFiniteData(Record):
    objective: int
    step: int
    field: str
    value: float
    row: int
    column: int
    sites: tuple[Site, ...]
    in_batch: bool = True
    """False where `field` is the program's own variable, and `row` counts in all of it."""


@dataclass(frozen=True)
class NonFiniteOperation(Record):
    objective: int
    step: int
    operation: str
    direction: Literal["forward", "backward"]
    value: float
    operands: tuple[Operand, ...]
    sites: tuple[Site, ...]


@dataclass(frozen=True)
class NonFiniteUntraced(Record):
    """The loss or a gradient went non-finite, and the operation could not be found."""

    objective: int
    step: int
    reason: str
    sites: tuple[Site, ...] = ()
    """Operations in the loss code that are able to make such a value."""
