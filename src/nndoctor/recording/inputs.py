"""Measuring the data where it meets the first weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nndoctor.evidence.records import Inputs, Site
from nndoctor.recording.arrays import MOST_ELEMENTS, Array, summarise

MOST_ENTRIES = 4


@dataclass
class Entry:
    layer: str
    sites: tuple[Site, ...]
    values: Array
    """The leading rows."""
    shape: Sequence[int]
    tokens: bool
    normalised_after: bool = False
    channel_axis: int | None = None
    """Of a convolution's input."""


def leading_rows(shape: Sequence[int]) -> int:
    return max(2, 4 * MOST_ELEMENTS // max(1, int(np.prod(shape[1:]))))


@np.errstate(all="ignore")
def measure_inputs(objective: int, index: int, step: int, entry: Entry) -> Inputs:
    values = np.atleast_2d(entry.values)
    values = values[: max(2, MOST_ELEMENTS // 2 // max(1, values[0].size))]
    rows = values.reshape(len(values), -1)[:64, :: 1 + values[0].size // 1024]
    # Tables and sequences have their features last. An image's pixels share one scale, and many are background.
    tabular = values.ndim <= 3
    columns = values.reshape(-1, values.shape[-1]) if tabular else values[values != 0].reshape(-1, 1)[:MOST_ELEMENTS]
    magnitudes = np.sort(np.abs(np.nan_to_num(columns, posinf=0, neginf=0)), axis=0)
    scales = magnitudes[(len(magnitudes) - 1) * 3 // 4] if len(magnitudes) else np.zeros(1)
    return Inputs(
        objective=objective,
        index=index,
        step=step,
        layer=entry.layer,
        sites=entry.sites,
        stats=summarise(values, entry.shape),
        tokens=entry.tokens,
        largest_feature=int(scales.argmax()),
        largest_scale=float(scales.max()),
        median_scale=float(np.median(scales)),
        normalised_after=entry.normalised_after,
        variation=float(np.quantile(rows.std(0), 0.9, method="higher")) if len(rows) >= 4 else None,
        blank=float((rows == rows[:, :1]).all(1).mean()) if rows.shape[1] > 1 else 0.0,
        roughness=_roughness(values, entry.channel_axis) if index == 0 and entry.channel_axis else None,
    )


def _roughness(images: Array, channel_axis: int) -> float | None:
    """Tries the layouts that a reshape could have been made from: channels at the other end, or height and width."""
    if images.ndim not in (3, 4) or (images.ndim == 3 and channel_axis != 1):
        return None
    images = images[: max(2, MOST_ELEMENTS // 4 // images[0].size)]
    first = np.moveaxis(images, channel_axis, 1)
    count, channels, *sides = first.shape
    others = []
    if channels > 1 and channel_axis == 1:
        others.append(np.moveaxis(images.reshape(count, *sides, channels), -1, 1))
    elif channels > 1:
        others.append(images.reshape(first.shape))
    if len(set(sides)) > 1:
        others.append(np.ascontiguousarray(first).reshape(count, channels, *sides[::-1]))
    if not others or min(sides) < 4:
        return None

    def rough(candidate: Array) -> float:
        return max(float(np.square(np.diff(candidate, axis=axis)).mean()) for axis in range(2, candidate.ndim))

    smoothest = min(map(rough, others))
    return rough(first) / smoothest if smoothest > 0 else None
