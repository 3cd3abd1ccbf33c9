"""What a watch needs besides when it is an examination: a limit, and replicas to probe at its end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

from nndoctor.evidence.records import Record
from nndoctor.recording.replica import Replica

# Each keeps a model alive that the program may have let go.
MOST_REPLICAS = 3
# An examination is not left on, so it can afford more samples than a watch.
BUDGET = 0.05


@dataclass
class Checking:
    steps: float
    seconds: float
    on_limit: Callable[[], None] = lambda: None
    on_first_pass: Callable[[], None] = lambda: None
    replicas: dict[int, Replica] = field(default_factory=dict)
    """By objective."""
    records: list[Record] = field(default_factory=list)
    trained_seconds: float = 0.0
    _started: float | None = None

    def offer(self, objective: int, replica: Replica) -> None:
        """The first models stay, and the latest."""
        if len(self.replicas) >= MOST_REPLICAS:
            self.replicas.popitem()
        self.replicas[objective] = replica

    def after_pass(self, step: int) -> None:
        if self._started is None:
            self._started = perf_counter()
            self.on_first_pass()
        self.trained_seconds = perf_counter() - self._started
        if step >= self.steps or self.trained_seconds >= self.seconds:
            self.on_limit()
