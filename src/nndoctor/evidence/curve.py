"""A loss curve, and the figures that tell a trend from batch noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Curve:
    steps: NDArray[np.int64]
    values: NDArray[np.float64]
    peaks: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.steps)

    def _select(self, which: slice | NDArray[np.bool_]) -> "Curve":
        return Curve(self.steps[which], self.values[which], self.peaks[which])

    @cached_property
    def finite(self) -> "Curve":
        return self._select(np.isfinite(self.values))

    def part(self, start: float, stop: float) -> "Curve":
        """The stretch between two shares of the run, and at least one point."""
        first, span = self.steps[0], self.steps[-1] - self.steps[0]
        begin = min(int(np.searchsorted(self.steps, first + start * span)), len(self) - 1)
        end = int(np.searchsorted(self.steps, first + stop * span, side="right"))
        return self._select(slice(begin, max(end, begin + 1)))

    @property
    def level(self) -> float:
        return float(np.median(self.values))

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def noise(self) -> float:
        """The standard deviation from step to step, unmoved by a trend or by a few spikes."""
        # For normal noise, the median absolute difference of neighbours is 0.954 standard deviations.
        return float(np.median(np.abs(np.diff(self.values)))) / 0.954 if len(self) > 1 else 0.0

    @property
    def uncertainty(self) -> float:
        """The standard error of `level`."""
        return float(1.25 * self.noise / np.sqrt(len(self)))

    @cached_property
    def broken_from(self) -> int | None:
        """The step from which the loss was never finite again."""
        finite = np.flatnonzero(np.isfinite(self.values))
        first = finite[-1] + 1 if len(finite) else 0
        return int(self.steps[first]) if first < len(self) else None
