"""Deciding which passes get a full sample."""

from collections.abc import Callable
from time import perf_counter, process_time

FIRST_PASSES = 3
# Samples lie at growing distances, so the run folder grows with the logarithm of the run's length.
SPACING = 1.25
# Even with the budget spent: verdicts on how a run ended need a sample from near its end.
WIDEST_SPACING = 1.8
# Runs of a few seconds would get no samples at all from a share of their time.
ALLOWANCE_SECONDS = 0.1
FREE_REQUESTS = 8


class Sampler:
    """The first passes of a model, then as the time budget allows, and at once when something looks wrong."""

    def __init__(self, budget: float) -> None:
        self.due = True
        self._budget = budget
        self._started, self._started_working = perf_counter(), process_time()
        self._left = FIRST_PASSES
        self._free = True
        self._requests = 0
        self._age = 0
        self._next = self._latest = 0.0
        self._spent = 0.0
        self._own_seconds = 0.0

    @property
    def affordable(self) -> bool:
        # Time spent waiting, as for input, earns no samples.
        worked = min(perf_counter() - self._started, process_time() - self._started_working)
        return self._spent <= ALLOWANCE_SECONDS + self._budget * worked

    def advance(self, own_seconds: float, objectives_in_turn: Callable[[], int]) -> None:
        if self.due and not self._free:
            self._spent += own_seconds - self._own_seconds
        self._own_seconds = own_seconds
        self._age += 1
        self._left = max(0, self._left - 1)
        if not self._left and self._age >= self._next and (self.affordable or self._age >= self._latest):
            self._left, self._free = objectives_in_turn(), False
            self._next, self._latest = (self._age * each + self._left for each in (SPACING, WIDEST_SPACING))
        self.due = self._left > 0

    def request(self) -> bool:
        """Sample the passes that follow. Past a few requests, only if the budget allows."""
        self._requests += 1
        self._free = self._requests <= FREE_REQUESTS
        granted = self._free or self.affordable
        if granted:
            self._left = max(self._left, FIRST_PASSES)
        return granted

    def postpone(self) -> None:
        """This pass could not be sampled, so take the next."""
        self._left += 1

    def restart(self) -> None:
        """For a new model. An adapter may notice it twice in its first pass."""
        if (self._age == 0 and self.due) or self.request():
            self.due, self._age, self._next, self._latest = True, 0, 0.0, 0.0


class Thinning:
    """Says yes to the first calls, then ever more rarely."""

    def __init__(self, first: int, spacing: float) -> None:
        self._first = first
        self._spacing = spacing
        self._count = 0
        self._next = 0.0

    def __call__(self) -> bool:
        self._count += 1
        if self._count > self._first and self._count < self._next:
            return False
        self._next = self._count * self._spacing
        return True
