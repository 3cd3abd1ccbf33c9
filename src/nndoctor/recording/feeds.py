"""Fingerprints of the rows that a model is trained on, and how the rows of an evaluation compare with them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from nndoctor.evidence.records import Batches, Feed, Site
from nndoctor.recording.arrays import Array, as_table, fingerprints, summarise
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.sites import to_sites, user_places
from nndoctor.recording.variables import is_array, user_variables

MOST_COLUMNS = 192
MOST_BATCHES = 512
MOST_ROWS = 1 << 15
MOST_ROWS_PER_BATCH = 1 << 13
KEPT_ROWS = 512
# With rows drawn at random, this many in a row that were all seen before leave about 1% unseen.
SEEN_ROWS_FOR_COMPLETE = 256
FEWEST_BATCHES = 32
MOST_MODELS = 4


@dataclass
class Rows:
    """A batch, cut by `few_columns`."""

    values: Array
    shape: tuple[int, ...]


Reader = Callable[[Any], Rows | None]


@lru_cache(maxsize=64)
def few_columns(shape: tuple[int, ...]) -> tuple[slice, ...]:
    """Features from all over each row. Short axes, such as colour channels, stay whole."""
    strides = [1] * len(shape[1:])

    def sizes() -> list[int]:
        return [-(-size // stride) for size, stride in zip(shape[1:], strides, strict=True)]

    while math.prod(kept := sizes()) > MOST_COLUMNS and max(kept) > 4:
        axis = kept.index(max(kept))
        strides[axis] += 1 + strides[axis] // 8
    return (slice(MOST_ROWS_PER_BATCH), *(slice(stride // 2, None, stride) for stride in strides))


def _bits(table: Array) -> float:
    """The entropies of the columns, added up."""
    ordered = np.sort(table.T, axis=1)
    starts = np.flatnonzero(np.diff(ordered, axis=1, prepend=np.nan) != 0)
    shares = np.diff(starts, append=ordered.size) / len(table)
    return float(-(shares * np.log2(shares)).sum())


def _channels(values: Array) -> tuple[float, ...]:
    axis = next((axis for axis in (1, 3) if values.ndim == 4 and values.shape[axis] == 3), None)
    return () if axis is None else tuple(np.moveaxis(values, axis, 0).reshape(3, -1).mean(1).tolist())


class Trained:
    """One objective's first batches."""

    def __init__(self, objective: int) -> None:
        self.open = True
        self.record: Batches | None = None
        self._objective = objective
        self._sites: tuple[Site, ...] = ()
        self._rows: set[int] = set()
        self._batches: list[int] = []
        self._repeats = self._largest = self._seen_rows = 0
        self._shapes: dict[tuple[int, ...], None] = {}
        self._kept: list[tuple[Array, Array | None]] = []
        self._due = Thinning(1, 4)

    def add(self, rows: Rows, labels: Array | None) -> bool:
        """Whether its record is worth writing again."""
        prints = fingerprints(rows.values).tolist()
        known, batch = len(self._rows), sum(prints)
        self._rows.update(prints)
        repeated = self._batches[-1:] == [batch]
        self._repeats += repeated
        self._batches.append(batch)
        self._largest = max(self._largest, rows.shape[0])
        self._seen_rows = 0 if len(self._rows) > known else self._seen_rows + len(prints) * (not repeated)
        if len(self._shapes) < 8:
            self._shapes[rows.shape[1:]] = None
        if len(self._rows) > known and (not self._kept or self._kept[0][0].shape[1:] == rows.values.shape[1:]):
            # A few from every batch, because the data may be sorted.
            share = slice(None, None, 1 + len(prints) * len(self._kept) // KEPT_ROWS)
            self._kept.append((rows.values[share].copy(), None if labels is None else labels[share]))
        count = len(self._batches)
        self.open = count < MOST_BATCHES and len(self._rows) < MOST_ROWS
        self.open = self.open and not (count >= FEWEST_BATCHES and self._is_complete())
        self._sites = self._sites or to_sites(user_places(2))
        return self._due() or not self.open

    def _is_complete(self) -> bool:
        return self._seen_rows >= SEEN_ROWS_FOR_COMPLETE or self._repeats == len(self._batches) - 1 > 0

    def _some_rows(self) -> Array:
        rows = np.concatenate([values for values, _ in self._kept])
        return rows[:: 1 + len(rows) // KEPT_ROWS]

    @np.errstate(all="ignore")
    def describe(self, step: int, read: Reader | None) -> Batches:
        count, earlier = len(self._batches), self.record
        if earlier is None or len(self._rows) > earlier.distinct_rows:
            rows = self._some_rows()
            rows = rows[:: 1 + len(rows) // 64]
            shape = (self._largest, *next(iter(self._shapes)))
            earlier = Batches(self._objective, 0, self._sites, 0, 0, 0, 0, 0, False, 0.0, summarise(rows, shape))
            earlier = replace(earlier, bits=_bits(as_table(rows)), larger=self.record.larger if self.record else None)
        stuck = read is not None and count >= 16 and self._repeats >= 0.8 * count and earlier.larger is None
        self.record = replace(
            earlier,
            step=step,
            count=count,
            distinct=len(set(self._batches)),
            repeats=self._repeats,
            rows=self._largest,
            distinct_rows=len(self._rows),
            complete=self._is_complete(),
            larger=self._larger(read) if stuck and read else earlier.larger,
        )
        return self.record

    def _larger(self, read: Reader) -> tuple[str, int] | None:
        """The shortest of the user's arrays that is longer than a batch, and has rows that were trained on."""
        found = []
        for name, value in user_variables():
            shape = tuple(value.shape) if is_array(value) else ()
            like = next((each for each in self._shapes if math.prod(each) == math.prod(shape[1:])), None)
            if like is None or shape[:1] <= (self._largest,):
                continue
            if type(value) is np.ndarray and value.dtype.kind in "biuf":
                value = value[:MOST_ROWS_PER_BATCH].reshape(-1, *like)
                rows: Rows | None = Rows(value[few_columns(value.shape)], shape)
            else:
                rows = read(value)
            if rows and not self._rows.isdisjoint(fingerprints(rows.values).tolist()):
                found.append((shape[0], name))
        return min(found)[::-1] if found else None

    @np.errstate(all="ignore")
    def compare(self, batches: Sequence[Rows], labels: Array | None) -> Feed:
        values = np.concatenate([each.values for each in batches if each.shape[1:] == batches[0].shape[1:]])
        prints = fingerprints(values).tolist()
        shared = np.array([each in self._rows for each in prints])
        trained, some = self._some_rows(), values[:: 1 + len(values) // KEPT_ROWS]
        feed = Feed(
            stats=summarise(some[:: 1 + len(some) // 64], batches[0].shape),
            trained_stats=summarise(trained[:: 1 + len(trained) // 64]),
            trained_shapes=tuple(self._shapes),
            rows=len(prints),
            overlap=float(shared.mean()),
            coverage=len(self._rows.intersection(prints)) / len(self._rows),
            duplicates=1 - len(set(prints)) / len(prints),
            channels=_channels(some),
            trained_channels=_channels(trained),
        )
        if labels is not None and len(labels) == len(shared) and shared.any():
            by_class = [(each, float(shared[labels == each].mean())) for each in np.unique(labels)[:32].tolist()]
            feed = replace(feed, overlap_by_class=tuple(by_class))
        before, now = as_table(trained), as_table(some)
        deviations = before.std(0)
        varied = deviations > 0.1 * np.median(deviations)
        if trained.shape[1:] != some.shape[1:] or not varied.any():
            return feed
        return replace(
            feed,
            shift=float(np.median((np.abs(now.mean(0) - before.mean(0)) / deviations)[varied])),
            stretch=float(np.median((now.std(0) / deviations)[varied])),
        )

    @np.errstate(all="ignore")
    def nearest_classes(self, values: Array) -> Array | None:
        """For each row, the class whose training rows it is closest to: a stand-in where predictions are not seen."""
        labelled = [(rows, labels) for rows, labels in self._kept if labels is not None]
        if not labelled or labelled[0][0].shape[1:] != values.shape[1:]:
            return None
        rows, labels = (np.concatenate(each) for each in zip(*labelled, strict=True))
        classes = np.unique(labels)[:64]
        centres = np.stack([as_table(rows)[labels == each].mean(0) for each in classes])
        return np.asarray(classes[((centres**2).sum(1) - 2 * as_table(values) @ centres.T).argmin(1)])


class FeedLog:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._trained: dict[int, Trained] = {}
        self._retired: set[int] = set()

    def wanted(self, objective: int) -> bool:
        return self._trained[objective].open if objective in self._trained else objective not in self._retired

    def add(self, objective: int, rows: Rows, labels: Array | None, read: Reader) -> None:
        if objective not in self._trained:
            if len(self._trained) >= MOST_MODELS:
                self.flush()
                self._retired.add(oldest := next(iter(self._trained)))
                del self._trained[oldest]
            self._trained[objective] = Trained(objective)
        if self._trained[objective].add(rows, labels):
            self._recorder.emit(self._trained[objective].describe(self._recorder.step, read))

    def of(self, objective: int | None) -> Trained | None:
        return self._trained.get(objective or 0)

    def flush(self) -> None:
        for trained in self._trained.values():
            if trained.open:
                self._recorder.emit(trained.describe(self._recorder.step, None))
