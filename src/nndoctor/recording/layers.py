"""Turning the outputs of layers, as any adapter sees them, into `Layer` records."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nndoctor.evidence.records import Layer, LayerKind, Site
from nndoctor.recording.arrays import Array, root_mean_square

MOST_LAYERS = 64
MOST_UNITS = 96
# A unit that fires for one row in ten is silent for this many by chance once in thirty times.
ROWS_FOR_DEAD = 32
RECTIFIERS = frozenset({"relu", "relu6"})
# Beyond these outputs, the slope is under a tenth of its peak.
FLAT = {"sigmoid": (0.025, 0.975), "tanh": (-0.95, 0.95)}
LARGEST_RECURRENT = 512


@dataclass(eq=False)
class LayerOutput:
    name: str
    kind: LayerKind
    sites: tuple[Site, ...]
    parameter: int | None
    fan_in: int
    units: int
    depth: int = 1
    hidden: bool = False
    straight: bool = False
    normalised: bool = False
    activation: str | None = None
    activation_sites: tuple[Site, ...] = ()
    values: Array = field(default_factory=lambda: np.empty((0, 0)))
    """Cut by `few_units`, with the units last."""
    time_steps: int = 1
    recurrent_matrix: Array | None = None


def few_units(shape: Sequence[int]) -> tuple[slice, ...]:
    """A few thousand elements of an output that has its units last: some rows, and places from all over each."""
    places = [slice(size // 6, None, -(-size // 3) or 1) for size in shape[1:-1]]
    rows = [slice(ROWS_FOR_DEAD // max(1, len(places)))] if len(shape) > 1 else []
    return (*rows, *places, slice(MOST_UNITS))


class LayerMeter:
    def __init__(self) -> None:
        self._fired: dict[object, deque[tuple[int, Array]]] = defaultdict(lambda: deque(maxlen=8))

    @np.errstate(all="ignore")
    def measure(self, key: object, seen: LayerOutput) -> Layer:
        values = seen.values.reshape(-1, seen.values.shape[-1])
        flat = FLAT.get(seen.activation or "")
        return Layer(
            name=seen.name,
            kind=seen.kind,
            sites=seen.sites,
            parameter=seen.parameter,
            depth=seen.depth,
            fan_in=seen.fan_in,
            units=seen.units,
            hidden=seen.hidden,
            straight=seen.straight,
            normalised=seen.normalised,
            activation=seen.activation,
            activation_sites=seen.activation_sites,
            scale=root_mean_square(values),
            distinct=_distinct(values),
            dead=self._dead((key, values.shape[1]), values) if seen.activation in RECTIFIERS else None,
            saturated=float(((values < flat[0]) | (values > flat[1])).mean()) if flat else None,
            time_steps=seen.time_steps,
            carry=None if seen.recurrent_matrix is None else _spectral_radius(seen.recurrent_matrix),
        )

    def _dead(self, key: object, values: Array) -> float | None:
        """Small batches are added up over samples."""
        history = self._fired[key]
        history.appendleft((len(values), (values != 0).any(0)))
        rows, fired = 0, np.zeros(values.shape[1], bool)
        for count, each in history:
            rows, fired = rows + count, fired | each
            if rows >= ROWS_FOR_DEAD:
                return float(1 - fired.mean())
        return None


def _distinct(values: Array) -> float:
    totals = np.sort(values.sum(0, dtype=np.float64))
    # Silent units are alike without being copies, unless all are silent.
    totals = totals[totals != 0] if totals.any() else totals
    return (1 + np.count_nonzero(~(np.diff(totals) <= 1e-5 * np.abs(totals[1:])))) / len(totals)


def _spectral_radius(matrix: Array, rounds: int = 24) -> float:
    """By power iteration, which is far cheaper than the eigenvalues."""
    vector, growth = np.sin(np.arange(1.0, len(matrix) + 1)), []
    for _ in range(rounds):
        vector = matrix @ (vector / np.linalg.norm(vector))
        growth.append(np.log(np.linalg.norm(vector)))
    return math.exp(min(50, np.mean(growth[rounds // 3 :])))
