"""The distinct rows that the program was seen to train on, and new batches of them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import Batch

# Fewer rows than this are all needed for training, and would give too noisy a score.
ROWS_FOR_HOLDING_OUT = 200
HELD_OUT = 0.2


def row_keys(fields: Sequence[Array]) -> list[int]:
    parts = [
        map(repr, each.tolist()) if each.dtype == object else map(np.ndarray.tobytes, each[:, None]) for each in fields
    ]
    return [hash(row) for row in zip(*parts, strict=True)]


def _like(values: Array, old: Array) -> Array:
    scaled_integers = values.dtype.kind == "f" and old.dtype.kind != "f"
    return values.astype(np.float32 if scaled_integers else old.dtype)


@dataclass(frozen=True)
class Pool:
    fields: Batch
    batch_size: int
    """Every batch has this many rows, repeated if need be: loss code may rely on it, and compiled steps do."""

    @classmethod
    def of(cls, batches: Sequence[Batch]) -> "Pool":
        joined = [np.concatenate(each) for each in zip(*batches, strict=True)]
        distinct = list({key: row for row, key in enumerate(row_keys(joined))}.values())
        return cls(joined, len(batches[0][0])).only(np.random.default_rng(0).permutation(distinct))

    def __len__(self) -> int:
        return len(self.fields[0])

    def only(self, rows: Array | slice) -> "Pool":
        return Pool([each[rows] for each in self.fields], self.batch_size)

    def replacing(self, changed: dict[int, Array]) -> "Pool":
        fields = [_like(changed[at], each) if at in changed else each for at, each in enumerate(self.fields)]
        return Pool(fields, self.batch_size)

    def split(self) -> tuple["Pool", "Pool | None"]:
        """For training, and held out."""
        cut = round(len(self) * (1 - HELD_OUT))
        return (
            (self.only(slice(cut)), self.only(slice(cut, None))) if len(self) >= ROWS_FOR_HOLDING_OUT else (self, None)
        )

    def _batch(self, rows: Array) -> Batch:
        return self.only(np.resize(rows, self.batch_size)).fields

    def in_order(self) -> Iterator[Batch]:
        for start in range(0, len(self), self.batch_size):
            yield self._batch(np.arange(start, start + self.batch_size) % len(self))

    def shuffled(self) -> Iterator[Batch]:
        """Without end."""
        if len(self) <= self.batch_size:
            yield from itertools.repeat(next(self.in_order()))
        generator = np.random.default_rng(0)
        while True:
            yield from self.only(generator.permutation(len(self))).in_order()
