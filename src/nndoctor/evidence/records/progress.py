"""How training goes."""

from dataclasses import dataclass
from typing import Literal

from nndoctor.evidence.records.base import Record, Site, Stats
from nndoctor.evidence.records.layers import ModalLayer
from nndoctor.evidence.records.loss import Answers


@dataclass(frozen=True)
class Losses(Record):
    """A stretch of an objective's curve. Late in a long run, a point is the mean of the steps up to it."""

    absent = "no loss was seen"

    objective: int
    steps: tuple[int, ...]
    values: tuple[float, ...]
    peaks: tuple[float, ...]


@dataclass(frozen=True)
class Feed:
    """The inputs of an evaluation, beside those of training."""

    stats: Stats
    trained_stats: Stats
    trained_shapes: tuple[tuple[int, ...], ...]
    """Of one sample."""
    rows: int
    """Those that were compared."""
    overlap: float
    """The share of them that were trained on."""
    coverage: float
    """The share of the training rows that are among them."""
    duplicates: float
    shift: float | None = None
    """How far the median feature's mean has moved, in its deviations."""
    stretch: float | None = None
    """By how much the median feature's deviation has been multiplied."""
    channels: tuple[float, ...] = ()
    trained_channels: tuple[float, ...] = ()
    """The means of an image's colour channels."""
    overlap_by_class: tuple[tuple[int, float], ...] = ()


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
    feed: Feed | None = None
    answers: Answers | None = None
    renumbered_accuracy: float | None = None
    """What the accuracy would be with the classes numbered in the most favourable way, if that is another."""
    scored_at: Site | None = None
    in_training_mode: tuple[ModalLayer, ...] = ()
    drew: bool = False
    """The model drew random numbers."""
    repeated: bool = False
    """The same batch was run several times over, as for Monte Carlo estimates."""


@dataclass(frozen=True)
class BatchMetric(Record):
    """A metric that does not add up over batches was computed on each batch of one evaluation."""

    objective: int | None
    step: int
    name: str
    sites: tuple[Site, ...]
    batches: int
    mean: float
    whole: float


@dataclass(frozen=True)
class Accuracy(Record):
    """The program's own comparison of predictions with labels, where it may not be what it seems."""

    objective: int | None
    step: int
    sites: tuple[Site, ...]
    reported: float
    flaw: Literal["broadcast", "continuous", "one column"] | None = None
    """None for a trainer's own metric, of which only the value is known."""
    actual: float | None = None
    shapes: tuple[tuple[int, ...], ...] = ()
