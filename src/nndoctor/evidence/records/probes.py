"""What experiments on a replica of the training step showed.

A skill is 0 for a constant answer and 1 for a perfect one, by accuracy or by the explained share of the variance.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from nndoctor.evidence.records.base import Record, Site

Change = Literal[
    "nothing",
    "a lower rate",
    "a higher rate",
    "scaled inputs",
    "scaled targets",
    "rescaled weights",
    "no regularisation",
    "more steps",
    "the opposite sign",
    "no extreme targets",
    "one column shuffled",
    "permuted labels",
    "a linear model",
    "a small network",
]


class Probed(Record):
    absent: ClassVar[str] = "it needs the probes of `nndoctor check`"


@dataclass(frozen=True)
class Replicated(Probed):
    """The replica gave the program's own loss, so the probes can be trusted."""

    objective: int
    loss: float
    rate: float
    rows: int
    """How many distinct ones the probes have."""


@dataclass(frozen=True)
class Trial(Probed):
    """Training from the first weights with one thing changed, or another model on the same rows."""

    objective: int
    change: Change
    steps: int
    skill: float
    held_out_skill: float | None
    program_skill: float
    """Of the weights that the program ended with, on the rows behind `skill`."""
    rate: float | None = None
    complete: bool = True
    """False where time ran out first."""


@dataclass(frozen=True)
class TinyFit(Probed):
    """An attempt to memorise a few rows, with Adam and no regularisation."""

    objective: int
    rows: int
    steps: int
    fitted: bool
    stalled: bool
    """At each rate tried, the loss stopped falling. Otherwise it may only have needed more time."""
    loss: float
    conflicts: int = 0
    """How many of the rows have the inputs of another, and a different target."""


@dataclass(frozen=True)
class Mixing(Probed):
    """How one sample's output depends on the other samples of its batch, in inference mode."""

    objective: int
    share: float
    """Of the largest change in any output, when one sample is replaced: how much of it shows in another's."""
    operation: str | None = None
    """The first that combines two samples."""
    scrambled_by: str | None = None
    """An earlier one, after which no axis is the samples' any more."""
    sites: tuple[Site, ...] = ()


@dataclass(frozen=True)
class Influence(Probed):
    """How the output depends on one input. Changes are shares of the output's size."""

    objective: int
    name: str
    change: float
    """When each sample is given another's values. The larger of the figures for the first and the last weights."""
    positions: int = 0
    """For a sequence: how many stretches of its time steps vary between samples."""
    heeded: tuple[int, ...] = ()
    """The first time step of each stretch that changes the output."""
    padding: float = 0.0
    """The share of a sequence's time steps that are trailing padding."""
    sites: tuple[Site, ...] = ()
    operation: str | None = None
    """With `sites`, where the input's trail ends, if it does. None if nothing uses the input."""


@dataclass(frozen=True)
class Slope:
    """Of the loss along one direction in one array of weights."""

    parameter: int
    analytic: float
    numeric: float
    error: float
    """Their difference, less what a kink or rounding can explain, as a share of the larger."""


@dataclass(frozen=True)
class HandWritten:
    """A piece of the model that may bring its own derivative, tested by itself."""

    name: str
    sites: tuple[Site, ...]
    error: float
    flat: float
    """The share of its outputs that do not move with its input."""
    identical: float
    """The share that move exactly as its input does."""
    passes_through: bool
    """Its backward pass hands the gradient on as it came, or times one number."""
    composite: bool = False
    """It has weights or layers, behind which a deliberate reversal would not show as one."""
    argument: int = 0
    """The position of the one whose gradient was tested."""


@dataclass(frozen=True)
class GradientCheck(Probed):
    """Gradients beside central differences, in float64."""

    objective: int
    slopes: tuple[Slope, ...]
    """From the loss backwards."""
    parts: tuple[HandWritten, ...] = ()


@dataclass(frozen=True)
class Alignment(Probed):
    """How dense targets lie on their inputs."""

    objective: int
    rows: int
    flipped: float
    shifted: float
    """The shares of the rows that match well only after a flip or turn, or after a shift."""
    matching: float
    """The share that match well as they are."""


@dataclass(frozen=True)
class Start(Probed):
    """Digests of how training began."""

    absent = "it needs the second start of `nndoctor check --repeat`"

    objective: int
    weights: str
    batch: str
    generators: tuple[tuple[str, str], ...]
    """The name and state of each global generator that had been used."""
    earlier: bool = False
    """It is from the other start."""
