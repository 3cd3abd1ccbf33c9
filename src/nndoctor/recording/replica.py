"""What an adapter offers to the probes: one training step that can be run again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from nndoctor.evidence.records import Site
from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Operation

Batch = list[Array]
"""Its fields: inputs, targets and the like, each with one row for each sample."""

MOST_ROWS = 4096
MOST_BYTES = 64 << 20
MOST_BATCHES = 256
# In float64, weights and gradients take as much memory as all of training does.
MOST_PRECISE_WEIGHTS = 30_000_000
# Added to the weights for a gradient check: zero biases put units exactly on their kinks, and a zero head hides
# the rest.
JITTER = 1e-3


class UnfitError(Exception):
    """This probe cannot be run on this program. The message says why."""


def require_room_for_float64(weights: int) -> None:
    if weights > MOST_PRECISE_WEIGHTS:
        raise UnfitError(f"{weights:,} weights in float64 would take too much memory")


@dataclass(frozen=True)
class Setting:
    rate: float
    adam: bool = False
    """In place of the program's optimizer."""
    regularised: bool = True
    gains: Mapping[int, float] = field(default_factory=dict)
    """Factors for the first values of some parameters."""


@dataclass
class Part:
    """A piece of the model that is the user's own, as a function of one of its arguments in float64."""

    name: str
    sites: tuple[Site, ...]
    given: Array
    forward: Callable[[Array], Array]
    backward: Callable[[Array], Array | None]
    """From a gradient of its result to one of `given`, if it gives one."""
    composite: bool = False
    argument: int = 0


@dataclass
class Precise:
    """A number that the model computes, without randomness and in float64."""

    gradients: dict[int, Array]
    """By parameter, from the loss backwards."""
    value: Callable[[int, Array], float]
    """With an array added to one parameter."""
    parts: Callable[[], Sequence[Part]]


class Recorded:
    """The first batches of one shape."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self.offered = 0
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        rows = sum(len(each[0]) for each in self.batches)
        return rows >= MOST_ROWS or self._bytes >= MOST_BYTES or self.offered >= MOST_BATCHES

    def add(self, batch: Batch) -> None:
        if not self.batches or [each.shape[1:] for each in batch] == [each.shape[1:] for each in self.batches[0]]:
            self.batches.append(batch)
            self._bytes += sum(each.nbytes for each in batch)


class Replica(Protocol):
    """Its methods take batches shaped like the first recorded one, and work only after `take_over`."""

    recorded: Recorded
    inputs: dict[int, str]
    """The fields that the model is given, and their names."""
    target: int | None
    loss: float
    """The program's own, on the first batch."""
    rate: float
    rows_first: bool
    """It is known that the first axis counts the samples, and not the time steps."""

    def take_over(self) -> None:
        """The program is done with its model. Using that very one saves a copy, which not every model allows."""

    def first_weights(self) -> Sequence[Array]: ...

    def load(self, weights: Literal["first", "last"]) -> None: ...

    def start(self, setting: Setting) -> None:
        """Go back to the first weights, with a new optimizer."""

    def step(self, batch: Batch) -> float:
        """Update the weights, and give the loss from before."""

    def predict(self, batch: Batch) -> Array:
        """What meets the target, with the batch's own statistics and without dropout."""

    def infer(self, batch: Batch) -> list[Array]:
        """The model's outputs, in inference mode."""

    def operations(self, batch: Batch) -> list[Operation]:
        """Those of `infer`."""

    def precise(self, batch: Batch) -> AbstractContextManager[Precise]: ...
