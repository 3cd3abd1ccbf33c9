"""How predictions and targets meet in the loss."""

import math
from dataclasses import dataclass
from typing import Literal

from nndoctor.evidence.records.base import Record, Site, Stats

LossKind = Literal["categorical", "divergence", "binary", "squared", "distance", "other"]
Expects = Literal["logits", "probabilities", "log-probabilities", "values"]
Encoding = Literal["indices", "one-hot", "distribution", "multi-hot", "values"]


@dataclass(frozen=True)
class Activation:
    name: str
    sites: tuple[Site, ...]
    low: float = -math.inf
    high: float = math.inf
    """With `low`, the range of its output after any rescaling that follows."""
    axis: int | None = None
    length: int | None = None
    """Of the axis that it normalises."""


@dataclass(frozen=True)
class Fit:
    """How good one batch's predictions are, by our own formula: cross-entropy, squared or absolute error."""

    rows: int
    error: float
    constant_error: float
    """Of the best constant answer, over all the targets seen so far."""
    uninformed_error: float
    """Of a uniform guess, or of zero."""
    variation: float
    """How much predictions differ from row to row, as a share of how much the targets do."""
    noise: float
    """The standard error of `error`: how much it would change with another batch."""
    accuracy: float | None = None
    majority: float | None = None
    linear_error: float | None = None
    linear_accuracy: float | None = None
    """Of a linear model fitted to earlier batches. Only measured for a poor fit."""
    neighbours_skill: float | None = None
    """Of asking each row's nearest neighbours, from 0 for a constant answer to 1. Measured now and then."""


@dataclass(frozen=True)
class Padding:
    share: float
    counted: float
    """The share of padded positions that the loss counts."""
    target: float


@dataclass(frozen=True)
class Extremes:
    """One batch's squared error, split between its extreme targets and the rest."""

    rows: int
    error: float
    rest_error: float
    rest_variance: float
    largest: float
    median: float


@dataclass(frozen=True)
class Answers:
    """The classes in some labels, and in the predictions for them. Pairs are a class and its count."""

    labels: tuple[tuple[int, int], ...]
    predicted: tuple[tuple[int, int], ...]
    runs: tuple[int, ...]
    """The class of each of the first stretches of equal labels, in the order of the rows."""
    hits: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Leak:
    """The input column that says most about the target."""

    column: int
    correlation: float
    runner_up: float


@dataclass(frozen=True)
class LossTerm(Record):
    """One comparison of predictions with targets, on one sampled step."""

    absent = "no comparison of predictions with targets was recognised in the loss"

    objective: int
    index: int
    step: int
    function: str
    kind: LossKind
    expects: Expects
    sites: tuple[Site, ...]
    output_sites: tuple[Site, ...]
    """Of the last layer with weights."""
    head: tuple[Activation, ...]
    """The activations between that layer and the loss, in order."""
    head_complete: bool
    """Nothing else lies between them."""
    prediction: Stats
    target: Stats
    classes: int
    """The length of the axis that the loss treats as classes or columns."""
    encoding: Encoding
    normalised: bool
    """The predictions, or their exponentials, sum to one along that axis."""
    unreachable: float
    """The share of targets that lie outside the head's range."""
    pull: float | None
    """1 where the gradient moves predictions towards their targets, -1 away from them. None if unknown or mixed."""
    evenly_weighted: bool = True
    sliced: bool = False
    learned_target: bool = False
    """A model made the targets, as in distillation or bootstrapping."""
    paired_rows: bool = False
    """Row i's target is class i, as in a contrastive loss."""
    swapped: bool = False
    broadcast: bool = False
    recovers_logits: bool = False
    """The framework skips the last activation and reads the scores behind it."""
    fit: Fit | None = None
    padding: Padding | None = None
    extremes: Extremes | None = None
    class_order: float | None = None
    """For whole-number targets: how much farther apart the inputs of distant targets lie than those of neighbours."""
    answers: Answers | None = None
    leak: Leak | None = None

    @property
    def activation(self) -> Activation | None:
        return self.head[-1] if self.head else None

    @property
    def head_sites(self) -> tuple[Site, ...]:
        """Where the prediction is made, then where it is scored."""
        made = self.activation.sites if self.activation else self.output_sites
        return (*made[:1], *self.sites)


@dataclass(frozen=True)
class DetachedTerm(Record):
    """A value that depends on the parameters was added to the loss as a constant."""

    objective: int
    step: int
    operation: str
    value: float | None
    sites: tuple[Site, ...]
