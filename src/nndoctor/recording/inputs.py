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


def leading_rows(shape: Sequence[int]) -> int:
    return max(2, 4 * MOST_ELEMENTS // max(1, int(np.prod(shape[1:]))))


@np.errstate(all="ignore")
def measure_inputs(objective: int, index: int, step: int, entry: Entry) -> Inputs:
    values = np.atleast_2d(entry.values)
    values = values[: max(2, MOST_ELEMENTS // 2 // max(1, values[0].size))]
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
    )
