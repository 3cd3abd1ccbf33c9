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
    variation: float | None = None
    """The standard deviation from row to row, in the features that vary most."""
    blank: float = 0.0
    """The share of rows that hold one value throughout."""
    roughness: float | None = None
    """For an image: how much neighbours differ, as a multiple of how much they do with a reshape undone."""


@dataclass(frozen=True)
class Batches(Record):
    """What an objective's first batches have in common, by fingerprints of their rows. A later record replaces this."""

    absent = "the batches were not seen step by step"

    objective: int
    step: int
    sites: tuple[Site, ...]
    count: int
    distinct: int
    repeats: int
    """How many held the same rows as the one before."""
    rows: int
    """In the largest."""
    distinct_rows: int
    complete: bool
    """The latest batches brought no new row, so all of the training data has been seen."""
    bits: float
    """At most this much information is in a row."""
    given: Stats
    """The inputs as the model is given them, before any layer of its own."""
    larger: tuple[str, int] | None = None
    """Where batches repeat: the name and length of a longer data set that has these rows."""


@dataclass(frozen=True)
class Loader(Record):
    """A data loader that feeds training. Written again as its passes add up."""

    absent = "no data loader was seen"

    step: int
    site: Site
    length: int | None
    """Of its data set."""
    workers: int
    passes: int
    """For which its workers were started anew."""
    streams: bool
    """Each worker runs through the data set by itself."""
    copied_generator: str | None = None
    """A random generator of the data set's own that each worker gets a copy of, and does not seed anew."""
    fixed_seed: Site | None = None
    """The workers' set-up, where it seeds a generator that the data set uses in the same way on every pass."""
