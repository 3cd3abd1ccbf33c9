"""Checking gradients that were written by hand, as in a network built from scratch in NumPy."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nndoctor.errors import NndoctorError
from nndoctor.probes.slopes import compare_slopes, direction
from nndoctor.recording.arrays import Array
from nndoctor.recording.undisturbed import undisturbed

DIRECTIONS = 3
Path = tuple[Any, ...]


@dataclass(frozen=True)
class ArrayCheck:
    name: str
    path: Path
    """The keys and indices that lead to it."""
    analytic: float
    numeric: float
    error: float


@dataclass(frozen=True)
class GradientReport:
    """True if every gradient is right."""

    arrays: tuple[ArrayCheck, ...]
    """From the loss backwards."""
    tolerance: float

    @property
    def first_wrong(self) -> ArrayCheck | None:
        """The nearest to the loss. Those before it only inherit its mistake."""
        return next((each for each in self.arrays if each.error > self.tolerance), None)

    def __bool__(self) -> bool:
        return self.first_wrong is None

    def __repr__(self) -> str:
        wrong = self.first_wrong
        verdict = f"From the loss backwards, the first wrong gradient is that of {wrong.name}." if wrong else None
        width = max(len(each.name) for each in self.arrays)
        rows = [
            f"  {each.name:{width}}  slope {each.analytic:<12.6g} by differences {each.numeric:<12.6g} "
            + (f"wrong by {each.error:.2%}" if each.error > self.tolerance else "right")
            for each in self.arrays
        ]
        return "\n".join([verdict or "All gradients agree with central differences.", *rows])


def _arrays(tree: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(tree, Mapping | list | tuple):
        for key, branch in tree.items() if isinstance(tree, Mapping) else enumerate(tree):
            yield from _arrays(branch, (*path, key))
    else:
        yield path, tree


def _rebuilt(tree: Any, arrays: Mapping[Path, Array], path: Path = ()) -> Any:
    if isinstance(tree, Mapping):
        return {key: _rebuilt(each, arrays, (*path, key)) for key, each in tree.items()}
    if isinstance(tree, list | tuple):
        branches = [_rebuilt(each, arrays, (*path, at)) for at, each in enumerate(tree)]
        return getattr(type(tree), "_make", type(tree))(branches)
    return arrays[path].copy()


def _name(path: Path) -> str:
    return "parameters" + "".join(f"[{key!r}]" for key in path)


def _as_float64(path: Path, values: Any) -> Array:
    try:
        return np.asarray(values).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError, RuntimeError):
        raise NndoctorError(
            f"{_name(path)} or its gradient is a {type(values).__name__}, not an array of numbers"
        ) from None


def gradcheck(
    loss: Callable[[Any], Any], parameters: Any, gradients: Any, *, tolerance: float = 1e-4
) -> GradientReport:
    """Compare `gradients` with central differences of `loss(parameters)`, in float64.

    `parameters` is an array, or lists, tuples and dicts of arrays, from the input to the output. It is not changed.
    `gradients` has the same structure, or is a function of the parameters that gives it.
    """
    arrays = {path: _as_float64(path, each) for path, each in _arrays(parameters)}
    if not arrays:
        raise NndoctorError("there are no parameters to check")

    def call(function: Callable[[Any], Any], changed: Mapping[Path, Array]) -> Any:
        # Each call draws the same random numbers, so dropout does not get in the way.
        with undisturbed(()):
            return function(_rebuilt(parameters, {**arrays, **changed}))

    def value(path: Path, nudge: Array | float) -> float:
        result = np.asarray(call(loss, {path: np.asarray(arrays[path] + nudge)}))
        if result.size != 1 or result.dtype != np.float64:
            raise NndoctorError(
                f"the loss must be one number in float64, and is {result.dtype} of shape {result.shape}"
            )
        return float(result.item())

    given = dict(_arrays(call(gradients, {}) if callable(gradients) else gradients))
    centre, again = (value(next(iter(arrays)), 0.0) for _ in range(2))
    if centre != again:
        raise NndoctorError(f"the loss must be finite and repeatable, and two calls gave {centre} and {again}")
    generator, checks = np.random.default_rng(0), []
    for path, array in reversed(arrays.items()):
        if path not in given:
            raise NndoctorError(f"there is no gradient for {_name(path)}: both must have the same keys")
        gradient = _as_float64(path, given[path])
        if gradient.shape != array.shape:
            raise NndoctorError(f"{_name(path)} has shape {array.shape}, and its gradient {gradient.shape}")
        directions = [direction(gradient, generator) for _ in range(DIRECTIONS)]
        slopes = [compare_slopes(partial(value, path), centre, gradient, each) for each in directions]
        checks.append(ArrayCheck(_name(path), path, *max(slopes, key=lambda each: each[-1])))
    if not any(each.numeric for each in checks) and any(each.analytic for each in checks):
        raise NndoctorError(
            "the loss does not change with its argument: it must compute from the parameters it is given"
        )
    return GradientReport(tuple(checks), tolerance)
