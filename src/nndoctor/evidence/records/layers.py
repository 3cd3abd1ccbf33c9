"""What the layers compute, and how their weights move."""

from dataclasses import dataclass
from typing import Literal

from nndoctor.evidence.records.base import Record, Site

LayerKind = Literal["dense", "convolution", "recurrent", "lookup", "other"]


@dataclass(frozen=True)
class Layer:
    """One use of a weight matrix, measured after the normalisation and the activation that follow it."""

    name: str
    kind: LayerKind
    sites: tuple[Site, ...]
    parameter: int | None
    """Its matrix, unless that is frozen."""
    depth: int
    """How many such layers lie on the longest path from the data, itself included."""
    fan_in: int
    units: int
    hidden: bool
    """More weights follow."""
    straight: bool
    """Nothing non-linear lies between it and the layer before."""
    normalised: bool
    activation: str | None
    activation_sites: tuple[Site, ...]
    scale: float
    """The root mean square of its output."""
    distinct: float
    """The share of its units that are no copy of another."""
    dead: float | None = None
    """For a rectifier: the share of its units that were silent for every recent row."""
    saturated: float | None = None
    """For a sigmoid or tanh: the share of its outputs that lie in the flat region."""
    time_steps: int = 1
    carry: float | None = None
    """For a recurrent layer without gates: by how much one step back in time can multiply a gradient."""


@dataclass(frozen=True)
class ModalLayer:
    """Dropout or batch normalisation, which do one thing in training and another in inference."""

    kind: Literal["dropout", "batch normalisation"]
    sites: tuple[Site, ...]
    training: bool
    rate: float = 0.0
    by_call: bool = False
    """Its mode is set by a call in the user's model, and so need not be the model's."""


@dataclass(frozen=True)
class Layers(Record):
    """The layers that fed the loss on one sampled step, in the order in which they ran."""

    absent = "the layers were not seen one by one"

    objective: int
    step: int
    layers: tuple[Layer, ...]
    modal: tuple[ModalLayer, ...] = ()
    inference_mode: bool = False
    """The model as a whole was in inference mode."""
    mode_sites: tuple[Site, ...] = ()
    """Where the model's mode was last set, then where it was called."""
    draws: bool = False
    """The model draws random numbers for something else than dropout."""


@dataclass(frozen=True)
class Matrix:
    """Root mean squares, over a sample of its elements."""

    parameter: int
    size: float
    gradient: float | None
    change: float
    """Since the objective's previous `Weights`."""
    drift: float
    """Since its first."""
    uniform: bool = False
    """All its elements are equal."""


@dataclass(frozen=True)
class Weights(Record):
    """The matrices that an objective trains, before the update of one sampled step."""

    absent = "the weights were not measured"

    objective: int
    step: int
    matrices: tuple[Matrix, ...]
