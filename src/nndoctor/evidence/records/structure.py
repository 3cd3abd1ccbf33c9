"""What is trained, by what, and towards what."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Objective(Record):
    """One loss of one model. A GAN has two, and cross-validation has one for each fold."""

    id: int
    step: int
    model: str
    sites: tuple[Site, ...]
    """Where training is driven: the call of `backward` or `fit`."""


@dataclass(frozen=True)
class Parameter(Record):
    id: int
    name: str
    shape: tuple[int, ...]
    site: Site | None
    in_layer: bool = True
    """False for a bare tensor, which may as well be an input."""
    registered: bool = True
    """False where its layer runs inside a model that does not list it."""
    loaded: bool = False
    """Its values came from a checkpoint or a copy, not from an initialiser."""


@dataclass(frozen=True)
class Optimizer(Record):
    """Written again, with the same id, when it is given more parameters."""

    id: int
    step: int
    kind: str
    site: Site | None
    parameters: tuple[int, ...]
    rate: float | None
    adaptive: bool = False
    """It divides by the gradient's size, so the rate alone sets the size of an update."""
    momentum: float = 0.0
    decay: float = 0.0
    continues: bool = False
    """It took over its parameters as the optimizer before it had left them."""


@dataclass(frozen=True)
class WeightsRestored(Record):
    """The program put earlier weights back, as early stopping does."""

    step: int
