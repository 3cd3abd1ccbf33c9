"""How the learning rate changes."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Schedule:
    kind: str
    site: Site | None
    ticks: int | None = None
    """How often the program has advanced it. None where the framework does."""
    planned: int | None = None
    """The ticks in which it means to run its course."""
    base: float | None = None
    """The rate that it scales."""
    adapts: bool = False
    """It follows a metric, not a clock."""


@dataclass(frozen=True)
class Rate(Record):
    """An optimizer's learning rate on one sampled step."""

    absent = "no optimizer's learning rate was seen"

    optimizer: int
    step: int
    rate: float
    updates: int
    """How many it has made."""
    schedule: Schedule | None = None
    resumed_at: float | None = None
    """The rate in the state that it was loaded with."""
