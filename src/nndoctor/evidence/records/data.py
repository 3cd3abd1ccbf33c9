"""What the model is fed."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site, Stats


@dataclass(frozen=True)
class Inputs(Record):
    """The data where it meets the first weights, on one sampled step."""

    absent = "the inputs of the first layer were not seen"

    objective: int
    index: int
    step: int
    layer: str
    sites: tuple[Site, ...]
    """Where the data is handed to the model, then the layer."""
    stats: Stats
    tokens: bool
    largest_feature: int
    largest_scale: float
    median_scale: float
    """A feature's scale is the magnitude that a quarter of its values reach, so outliers do not set it."""
    normalised_after: bool
    """A normalisation layer takes that layer's output."""
