"""Whether two tensors agree, allowing for rounding and for the order of their axes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from nndoctor.comparing.steps import Side, Step
from nndoctor.recording.arrays import Array

Layout = Callable[[Array], Array]
# 0.5 is more likely exact than rounded to one decimal.
FEWEST_DECIMALS = 2


def decimals_of(array: Array) -> int | None:
    """None for numbers that look computed and not written down."""
    with np.errstate(all="ignore"):
        limit = np.finfo(array.dtype).precision - 1
        return next((each for each in range(min(limit, 11)) if (np.round(array, each) == array).all()), None)


@dataclass(frozen=True)
class Distance:
    error: float
    """The largest difference, as a share of the largest value."""
    agrees: bool
    worst: tuple[tuple[int, ...], float, float]
    """Where that is, and the two values there."""
    factor: float | None = None
    """What the first must be multiplied by to give the second, if that is all."""


@dataclass(frozen=True)
class Yardstick:
    tolerance: float
    decimals: tuple[int | None, int | None]

    @classmethod
    def between(cls, first: Side, second: Side, tolerance: float | None) -> "Yardstick":
        chosen = max(first.tolerance, second.tolerance) if tolerance is None else tolerance
        return cls(chosen, (first.decimals, second.decimals))

    def _rounding(self, first: Array, second: Array) -> float:
        """A whole unit in the last place, and not half: who works by hand goes on with the rounded values."""
        unit = 0.0
        for array, most in zip((first, second), self.decimals, strict=True):
            if most is not None and (own := decimals_of(array)) is not None:
                unit = max(unit, 10.0 ** -(own if own >= FEWEST_DECIMALS else max(most, FEWEST_DECIMALS)))
        return unit

    @np.errstate(all="ignore")
    def measure(self, first: Array, second: Array, scale: float = 0.0) -> Distance:
        """Of one shape. `scale` is for a tensor that may be nothing but the rounding error of larger ones."""
        rounding = self._rounding(first, second)
        first, second = (np.atleast_1d(each).astype(np.float64) for each in (first, second))
        scale = max(scale, largest(first), largest(second)) or 1.0
        gaps = np.where(first == second, 0, np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf))
        at = tuple(map(int, np.unravel_index(gaps.argmax(), gaps.shape)))
        allowed = self.tolerance * scale + rounding
        factor = float((first * second).sum() / (first * first).sum())
        scaled = np.count_nonzero(first) > 2 and factor and np.abs(first * factor - second).max() <= allowed
        worst = at, float(first[at]), float(second[at])
        return Distance(float(gaps[at] / scale), bool(gaps[at] <= allowed), worst, factor if scaled else None)

    def closest(self, first: Step, second: Step) -> tuple[Distance, Layout] | None:
        """With the layout that turns the second's tensors into the first's. None where no layout fits the shapes."""
        found = None
        for layout in _layouts(first, second):
            distance = self.measure(first.value, layout(second.value))
            if distance.agrees:
                return distance, layout
            if found is None or distance.error < found[0].error:
                found = distance, layout
        return found


def largest(array: Array) -> float:
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def channel_orders(shape: tuple[int, ...]) -> list[Array]:
    """The positions in a flattened image of this shape, read with its channels at the other end."""
    positions = np.arange(math.prod(shape)).reshape(shape)
    return [np.moveaxis(positions, *move).ravel() for move in ((0, -1), (-1, 0))]


def _layouts(first: Step, second: Step) -> Iterator[Layout]:
    shape, other = first.value.shape, second.value
    if other.size != first.value.size or not other.size:
        return
    # As it is; channels first against channels last; time first, or samples in columns.
    for source, target in ((0, 0), (1, -1), (-1, 1), (0, 1))[: 4 if other.ndim > 1 else 1]:
        if np.moveaxis(np.atleast_1d(other), source, target).squeeze().shape == first.value.squeeze().shape:
            yield _moving(source, target, shape)
    if other.shape == shape and (image := second.image_shape or first.image_shape):
        for order in channel_orders(image):
            yield _reordering(order if second.image_shape else np.argsort(order))


def _moving(source: int, target: int, shape: tuple[int, ...]) -> Layout:
    return lambda array: np.moveaxis(np.atleast_1d(array), source, target).reshape(shape)


def _reordering(columns: Array) -> Layout:
    return lambda array: array[:, columns]
