"""Small NumPy copies of the program's tensors, and their summaries."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nndoctor.evidence.records import Stats

Array = NDArray[Any]

MOST_ELEMENTS = 1 << 15
FEW_VALUES = 32


def corner(shape: Sequence[int], limit: int = MOST_ELEMENTS) -> tuple[slice, ...]:
    """Slices of all axes but the last that bring a tensor near `limit` elements, and keep a few rows of each."""
    sizes = list(shape)
    for axis in range(len(sizes) - 1):
        others = max(1, math.prod(sizes) // max(1, sizes[axis]))
        sizes[axis] = min(sizes[axis], max(4, limit // others))
    return tuple(slice(size) for size in sizes[:-1])


def both_expand(first: Sequence[int], second: Sequence[int]) -> bool:
    """Two shapes of one size that broadcast to something larger, as (N, 1) does with (N,) or (1, N)."""
    pairs = list(zip(reversed(first), reversed(second), strict=False))
    return (
        (len(first) != len(second) or math.prod(first) == max(first, default=1))
        and math.prod(first) == math.prod(second)
        and all(one == other or 1 in (one, other) for one, other in pairs)
        and any(one != other for one, other in pairs)
    )


def summarise(array: Array, shape: Sequence[int] | None = None) -> Stats:
    shape = tuple(int(size) for size in (array.shape if shape is None else shape))
    finite = array[np.isfinite(array)].astype(np.float64)
    if not finite.size:
        return Stats(shape, math.nan, math.nan, math.nan, math.nan, whole=False, non_finite=array.size)
    # Sorting everything is the costly part, and a small look rules it out for most tensors.
    few = len(np.unique(finite[: 8 * FEW_VALUES])) <= FEW_VALUES
    distinct = np.unique(finite) if few else finite
    return Stats(
        shape,
        float(finite.min()),
        float(finite.max()),
        float(finite.mean()),
        float(finite.std()),
        whole=bool((distinct == np.rint(distinct)).all()),
        non_finite=array.size - finite.size,
        values=tuple(distinct.tolist()) if len(distinct) <= FEW_VALUES else None,
    )


def log_softmax(scores: Array, axis: int = -1) -> Array:
    shifted = scores - scores.max(axis, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis, keepdims=True)))


def sigmoid(scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-scores)))


def sums_to_one(array: Array, axis: int = -1) -> bool:
    # Wide enough for bfloat16.
    return bool((array >= 0).all() and (np.abs(array.sum(axis) - 1) < 0.02).all())


def cosine(first: Array, second: Array) -> float:
    first, second = first.ravel().astype(np.float64), second.ravel().astype(np.float64)
    lengths = math.sqrt((first * first).sum() * (second * second).sum())
    return float((first * second).sum() / lengths) if 0 < lengths < math.inf else 0.0


def root_mean_square(array: Array) -> float:
    flat = array.ravel().astype(np.float64)
    return math.sqrt(flat @ flat / max(1, flat.size))


def spread_stride(length: int, size: int = 256) -> int:
    """For about `size` elements from all over a flattened tensor. Being odd, it does not keep to one column."""
    return 1 if length <= size else length // size | 1


def as_table(values: Array) -> Array:
    return np.ascontiguousarray(values, dtype=np.float32).reshape(len(values), -1)


@lru_cache(maxsize=8)
def _multipliers(count: int) -> Array:
    return np.random.default_rng(0).integers(1 << 63, size=count, dtype=np.uint64) | np.uint64(1)


def fingerprints(values: Array) -> Array:
    """One for each row, in whole numbers, because a sum of floats can differ with the size of the batch."""
    table = as_table(values).view(np.uint32)
    return np.asarray(table @ _multipliers(table.shape[1]))
