"""Counting the classes in labels and predictions."""

import numpy as np

from nndoctor.evidence.records import Answers
from nndoctor.recording.arrays import Array

MOST_CLASSES = 128
MOST_RUNS = 12


def as_classes(values: Array) -> Array | None:
    """One class number for each row, from class numbers, a column of them, or one-hot rows."""
    if values.dtype.kind not in "biuf" or not values.size or not values.ndim:
        return None
    if values.ndim == 2 and values.shape[1] > 1 and (np.count_nonzero(values, axis=1) == 1).all():
        return np.asarray(values.argmax(1))
    if values.size != len(values) or not (np.abs(values * 1.0) < 1e6).all() or (values != np.rint(values)).any():
        return None
    return values.ravel().astype(np.int64)


def _counted(classes: Array) -> tuple[tuple[int, int], ...]:
    return tuple(zip(*(each.tolist() for each in np.unique(classes, return_counts=True)), strict=True))


def count_answers(labels: Array, predicted: Array | None) -> Answers | None:
    counts = _counted(labels)
    if not 0 < len(counts) <= MOST_CLASSES:
        return None
    runs = labels[np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))[:MOST_RUNS]]
    if predicted is None or len(predicted) != len(labels):
        return Answers(counts, (), tuple(runs.tolist()))
    hits = _counted(labels[labels == predicted])
    return Answers(counts, _counted(predicted)[:MOST_CLASSES], tuple(runs.tolist()), hits)


def renumbered_accuracy(labels: Array, predicted: Array) -> float | None:
    """Pairs each label with one predicted class, the commonest pairs first. None if that gains next to nothing."""
    pairs, counts = np.unique((labels << 32) + (predicted & 0xFFFFFFFF), return_counts=True)
    taken: set[tuple[bool, int]] = set()
    hits = 0
    for count, pair in sorted(zip(counts.tolist(), pairs.tolist(), strict=True), reverse=True):
        sides = {(True, pair >> 32), (False, pair & 0xFFFFFFFF)}
        if taken.isdisjoint(sides):
            taken |= sides
            hits += count
    return hits / len(labels) if hits / len(labels) > (labels == predicted).mean() + 0.1 else None
