"""Testing a gradient against central differences, one direction at a time."""

import math
from collections.abc import Callable

import numpy as np

from nndoctor.recording.arrays import Array

STEP = 1e-6
# Float64 has sixteen digits, of which a sum over a batch loses a few.
ROUNDING = 1e-13


def direction(gradient: Array, generator: np.random.Generator) -> Array:
    """Of length 1, and half along the gradient: at right angles to it, both slopes would drown in rounding."""
    noise, length = generator.standard_normal(gradient.shape), float(np.linalg.norm(gradient))
    mixed = noise / np.linalg.norm(noise) + (0.9 * gradient / length if 0 < length < math.inf else 0)
    return np.asarray(mixed / np.linalg.norm(mixed))


def compare_slopes(value: Callable[[Array], float], centre: float, gradient: Array, along: Array) -> tuple[float, ...]:
    """The slope by the gradient, the slope by differences, and their relative error beyond kinks and rounding."""
    ahead, behind = (value(STEP * along) - centre) / STEP, (centre - value(-STEP * along)) / STEP
    analytic, numeric = float((gradient * along).sum()), (ahead + behind) / 2
    if not math.isfinite(numeric):
        return analytic, numeric, 0.0
    doubt = 2 * abs(ahead - behind) + ROUNDING * max(1.0, abs(centre)) / STEP
    excess = abs(analytic - numeric) - doubt
    if not math.isfinite(analytic):
        return analytic, numeric, 1.0
    return analytic, numeric, excess / max(abs(analytic), abs(numeric)) if excess > 0 else 0.0
