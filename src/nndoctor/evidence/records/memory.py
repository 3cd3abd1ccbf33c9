"""What takes up memory."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Holder:
    """A variable of the program's that keeps tensors, or a sum that keeps their graphs."""

    name: str
    items: int
    size: int
    """In bytes, without any graphs."""
    with_graph: bool


@dataclass(frozen=True)
class Memory(Record):
    """In bytes, on one sampled step."""

    absent = "memory was not measured"

    step: int
    used: int
    available: int
    oldest_graph: int | None = None
    """The earliest sampled step whose graph is still alive."""
    holders: tuple[Holder, ...] = ()
    """Only looked for once memory has grown, or a graph has outlived its step."""


@dataclass(frozen=True)
class OutOfMemory(Record):
    """The program ended because an allocation failed. Sizes are in bytes."""

    step: int
    sites: tuple[Site, ...]
    """Where it failed, then the calls that led there."""
    capacity: int
    """What the process may use, less what the framework itself takes."""
    weights: int = 0
    optimizer: int = 0
    """Gradients and the optimizer's state, as they are once training is under way."""
    duplicates: int = 0
    data: int = 0
    rows: int | None = None
    """Of the batch that was running."""
    activations: int | None = None
    """What that batch needs."""
    with_gradients: bool = True
