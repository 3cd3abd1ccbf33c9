"""Collecting the loss of every step, in a size that stays small on a run of any length."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

from nndoctor.evidence.records import Losses, Record

# Every step is kept up to here. Beyond, a point covers one more step for each further stretch of this length.
EXACT_STEPS = 2000
FLUSH_SECONDS = 0.5
# Writing ever more rarely bounds the number of lines, and a kill loses at most this share of the run.
FLUSH_SHARE = 0.005


@dataclass
class _Pending:
    count: int = 0
    bucket: list[float] = field(default_factory=list)
    step: int = 0
    points: list[tuple[int, float, float]] = field(default_factory=list)

    def close_bucket(self) -> None:
        if self.bucket:
            self.points.append((self.step, sum(self.bucket) / len(self.bucket), max(self.bucket)))
            self.bucket = []


class CurveLog:
    def __init__(self, emit: Callable[[Record], None]) -> None:
        self._emit = emit
        self._pending: dict[int, _Pending] = defaultdict(_Pending)
        self._started = self._next_flush = perf_counter()

    def add(self, objective: int, step: int, value: float) -> None:
        pending = self._pending[objective]
        if pending.bucket and math.isfinite(value) != math.isfinite(pending.bucket[0]):
            pending.close_bucket()
        pending.count += 1
        pending.step = step
        pending.bucket.append(value)
        if len(pending.bucket) > pending.count // EXACT_STEPS:
            pending.close_bucket()

    def flush_if(self, wanted: bool) -> bool:
        now = perf_counter()
        if not wanted and now < self._next_flush:
            return False
        self._next_flush = now + max(FLUSH_SECONDS, FLUSH_SHARE * (now - self._started))
        self.flush()
        return True

    def flush(self) -> None:
        for objective, pending in self._pending.items():
            pending.close_bucket()
            if pending.points:
                self._emit(Losses(objective, *zip(*pending.points, strict=True)))
                pending.points = []
