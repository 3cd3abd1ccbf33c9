"""Recognising the activations between the last weights and the loss, by name or else by what they compute."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nndoctor.evidence.records import Activation, Site
from nndoctor.recording.arrays import Array, log_softmax, sigmoid

RANGES = {
    "softmax": (0.0, 1.0),
    "log_softmax": (-math.inf, 0.0),
    "sigmoid": (0.0, 1.0),
    "hard_sigmoid": (0.0, 1.0),
    "log_sigmoid": (-math.inf, 0.0),
    "tanh": (-1.0, 1.0),
    "softsign": (-1.0, 1.0),
    "relu": (0.0, math.inf),
    "relu6": (0.0, 6.0),
    "softplus": (0.0, math.inf),
    "exp": (0.0, math.inf),
    "abs": (0.0, math.inf),
    "elu": (-1.0, math.inf),
    "selu": (-1.7581, math.inf),
    "gelu": (-0.17, math.inf),
    "silu": (-0.2785, math.inf),
}
NORMALISING = ("softmax", "log_softmax")
_ELEMENTWISE: dict[str, Callable[[Array], Array]] = {
    "sigmoid": sigmoid,
    "log_sigmoid": lambda scores: -np.logaddexp(0, -scores),
    "tanh": np.tanh,
    "relu": lambda scores: np.maximum(scores, 0),
    "softplus": lambda scores: np.logaddexp(0, scores),
}


@dataclass(frozen=True)
class Stage:
    """One operation on the way from the last weights to the loss, and its output."""

    values: Array | None
    sites: tuple[Site, ...]
    activation: str | None = None
    """A key of `RANGES`, where the framework names it."""
    axis: int | None = None
    length: int | None = None
    rearranges: bool = False
    """It only moves, casts or selects values."""


def read_head(stages: Sequence[Stage]) -> tuple[tuple[Activation, ...], bool]:
    """The activations after `stages[0]`, as far back from the loss as they can be read, and whether that is all."""
    head: list[Activation] = []
    scale, shift = 1.0, 0.0
    at = len(stages) - 1
    while at > 0:
        stage, before = stages[at], stages[at - 1]
        if not stage.activation and (stage.rearranges or _same_values(before.values, stage.values)):
            at -= 1
        elif found := _named(stage, at) or _computed(stages, at):
            activation, at = found
            low, high = sorted((activation.low * scale + shift, activation.high * scale + shift))
            head.insert(0, Activation(activation.name, stage.sites, low, high, activation.axis, activation.length))
            scale, shift = 1.0, 0.0
        elif line := _affine(before.values, stage.values):
            scale, shift, at = scale * line[0], shift + scale * line[1], at - 1
        else:
            break
    return tuple(head), at == 0


def _named(stage: Stage, at: int) -> tuple[Activation, int] | None:
    if not stage.activation:
        return None
    return Activation(stage.activation, (), *RANGES[stage.activation], stage.axis, stage.length), at - 1


def _computed(stages: Sequence[Stage], at: int) -> tuple[Activation, int] | None:
    """A formula may take several operations, so its input can be any earlier stage."""
    output = stages[at].values
    if output is None:
        return None
    for start in reversed(range(at)):
        scores = stages[start].values
        if scores is None or scores.shape != output.shape:
            continue
        for axis in reversed(range(scores.ndim)):
            logs = log_softmax(scores, axis)
            for name, expected in zip(NORMALISING, (np.exp(logs), logs), strict=True):
                if _close(output, expected):
                    return Activation(name, (), *RANGES[name], axis, scores.shape[axis]), start
        if computed := elementwise_activation(scores, output):
            return Activation(computed, (), *RANGES[computed]), start
    return _clamp(stages[at - 1].values, output, at)


@np.errstate(all="ignore")
def elementwise_activation(scores: Array, output: Array) -> str | None:
    return next((name for name, function in _ELEMENTWISE.items() if _close(output, function(scores))), None)


def _clamp(scores: Array | None, output: Array, at: int) -> tuple[Activation, int] | None:
    low, high = float(output.min()), float(output.max())
    if scores is None or scores.shape != output.shape or low == high or not _close(output, scores.clip(low, high)):
        return None
    return Activation(
        "clamp", (), low if scores.min() < low else -math.inf, high if scores.max() > high else math.inf
    ), at - 1


def _close(first: Array, second: Array) -> bool:
    return bool((np.abs(first - second) <= 1e-6 + 1e-4 * np.abs(second)).all())


def _same_values(before: Array | None, after: Array | None) -> bool:
    if before is None or after is None or before.size != after.size:
        return False
    return _close(np.sort(after, axis=None), np.sort(before, axis=None))


def _affine(before: Array | None, after: Array | None) -> tuple[float, float] | None:
    if before is None or after is None or before.shape != after.shape or before.size < 3 or not before.std() > 0:
        return None
    scale = float(((before - before.mean()) * (after - after.mean())).mean() / before.var())
    shift = float(after.mean() - scale * before.mean())
    exact = np.abs(scale * before + shift - after).max() <= 1e-3 * after.std()
    return (scale, shift) if scale and exact else None
