"""What the training loop does with gradients and weights."""

from dataclasses import dataclass
from typing import Literal

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class LoopEvent(Record):
    """One event of an audited stretch of the loop. Within a `window`, none is missing."""

    absent = "no hand-written training loop was seen"

    window: int
    step: int
    kind: Literal["backward", "update", "clear"]
    site: Site | None
    parameters: tuple[int, ...]
    """Those whose finite, non-zero gradient was made, read or removed."""
    objective: int | None = None
    optimizer: int | None = None
    """None in an update made by hand."""
    rewritten: bool = False
    """The update read gradients that the program had put there itself."""
    ascent: float | None = None
    """The cosine between an update and its gradient: negative on the way down."""


@dataclass(frozen=True)
class Reach(Record):
    """The parameters that an objective's gradient gets to. Written when they change."""

    objective: int
    step: int
    parameters: tuple[int, ...]
    frozen_at: Site | None = None
    """The line that froze the model, where nothing is left to train."""


@dataclass(frozen=True)
class Movement(Record):
    """Parameters that now differ, for the first time, from when they were first seen."""

    absent = "the weights were not compared over a step"

    step: int
    parameters: tuple[int, ...]
    still: tuple[int, ...] | None = None
    """Those that were compared, and have not changed."""


@dataclass(frozen=True)
class Cut(Record):
    """The result of these parameters reaches the loss, but without its graph."""

    objective: int
    step: int
    parameters: tuple[int, ...]
    operation: str
    sites: tuple[Site, ...]


@dataclass(frozen=True)
class Graph(Record):
    """The path from the parameters to the loss was followed, so any `Cut` or `DetachedTerm` was found."""

    absent = "the operations of a step could not be followed"

    objective: int
    step: int
    teachers: tuple[int, ...] = ()
    """Parameters that get a gradient only because they make the targets."""


@dataclass(frozen=True)
class Clipping(Record):
    """A call that clips gradients, in an audited stretch of the loop."""

    step: int
    site: Site | None
    after: Literal["backward", "update", "clear"]
    """What had last happened to the gradients. With several models, "backward" while any still await their update."""
    scaled: bool
    """A loss scaler's factor was still in them."""


@dataclass(frozen=True)
class StaleSnapshot(Record):
    """A model's state that shares storage with its weights was used after these had been updated."""

    step: int
    taken: int
    parameter: int
    use: Literal["saved", "loaded back", "loaded elsewhere"]
    sites: tuple[Site, ...]
    """Where it was taken, then where it was used."""
