"""What every probe works with: the replica, its rows, what watching saw, and the time that is left."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from time import perf_counter

import numpy as np

from nndoctor.evidence.records import Inputs, Replicated
from nndoctor.evidence.training import Training
from nndoctor.probes.pool import Pool
from nndoctor.probes.task import Task
from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import Replica, Setting, UnfitError

SCORED_ROWS = 512
SCORED_BATCHES = 64
REPRODUCTIONS = 4


class Bench:
    def __init__(self, replica: Replica, training: Training, seconds: float) -> None:
        self.replica = replica
        self.training = training
        self.objective = training.objective.id
        self.pool = Pool.of(replica.recorded.batches)
        self.batch = replica.recorded.batches[0]
        self.rows_are_samples = True
        self.step_seconds = 0.0
        self._deadline = perf_counter() + seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - perf_counter()

    def reproduce(self) -> Replicated:
        """The first step again. With dropout, it has to lie as near to the program's as to its own repeats."""
        replica, seconds = self.replica, []
        losses: list[float] = []
        while len(losses) < REPRODUCTIONS:
            replica.start(Setting(replica.rate))
            started = perf_counter()
            losses.append(replica.step(self.batch))
            seconds.append(perf_counter() - started)
            if len(losses) > 1 and math.isclose(losses[0], replica.loss, rel_tol=1e-3):
                break
        self.step_seconds = min(seconds)
        if not abs(np.mean(losses) - replica.loss) <= 0.01 * abs(replica.loss) + 6 * np.ptp(losses):
            raise UnfitError(f"the replica's first loss is {losses[0]:.4g}, and the program's was {replica.loss:.4g}")
        return Replicated(self.objective, replica.loss, replica.rate, len(self.pool))

    @cached_property
    def target(self) -> int:
        if self.replica.target is None or not self.training.supervised:
            raise UnfitError("the loss was not seen to compare predictions with fixed targets")
        return self.replica.target

    @cached_property
    def task(self) -> Task:
        targets = self.batch[self.target]
        classifies = self.training.terms[0][0].kind not in ("squared", "distance")
        if not self.rows_are_samples:
            raise UnfitError("the rows of a batch depend on each other, so they cannot be regrouped")
        return Task.of(self.replica.predict(self.batch), targets, classifies=classifies)

    def holds_numbers(self, field: int) -> bool:
        """And not token ids or text."""
        kind = self.batch[field].dtype.kind
        return kind == "f" or (kind in "biu" and not any(each.tokens for each in self.training.all(Inputs)))

    def answers(self, pool: Pool) -> tuple[Array, Array]:
        """The replica's for some of the pool's rows, and the right ones."""
        pool = pool.only(slice(max(pool.batch_size, min(SCORED_ROWS, SCORED_BATCHES * pool.batch_size))))
        answers = [self.task.answers(self.replica.predict(each), each[self.target]) for each in pool.in_order()]
        return np.concatenate(answers)[: len(pool)], self.task.truths(pool.fields[self.target])

    def skill(self, pool: Pool) -> float:
        return self.task.skill(*self.answers(pool))

    def program_skill(self, pool: Pool) -> float:
        self.replica.load("last")
        return self.skill(pool.split()[0])

    @cached_property
    def final_skill(self) -> float:
        return self.program_skill(self.pool)

    def losses(self, pool: Pool, steps: int) -> Iterator[float]:
        """Train on, until the steps or the time are used up, or the loss is no longer finite."""
        for batch in islice(pool.shuffled(), steps):
            if self.seconds_left <= 0:
                return
            yield (loss := self.replica.step(batch))
            if not math.isfinite(loss):
                return
