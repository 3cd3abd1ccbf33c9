"""How training goes."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Losses(Record):
    """A stretch of an objective's curve. Late in a long run, a point is the mean of the steps up to it."""

    absent = "no loss was seen"

    objective: int
    steps: tuple[int, ...]
    values: tuple[float, ...]
    peaks: tuple[float, ...]


@dataclass(frozen=True)
class Evaluation(Record):
    """The model was run between steps, without being trained. With no labels in sight, it has no scores."""

    absent = "no evaluation was seen"

    objective: int | None
    step: int
    sites: tuple[Site, ...]
    """The calls that led to it, innermost first. They tell one data set from another."""
    calls: int
    rows: int
    loss: float | None = None
    accuracy: float | None = None
