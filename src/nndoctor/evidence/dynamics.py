"""How an objective's weights and gradients developed over its samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from nndoctor.evidence.records import Matrix, Weights


@dataclass(frozen=True)
class Dynamics:
    """Figures are the median matrix's, as multiples of its first size. Those that start at zero are left out."""

    samples: Sequence[Weights]

    @cached_property
    def first(self) -> dict[int, Matrix]:
        return {each.parameter: each for sample in reversed(self.samples) for each in sample.matrices}

    @cached_property
    def last(self) -> dict[int, Matrix]:
        return {each.parameter: each for sample in self._finite for each in sample.matrices}

    @cached_property
    def _finite(self) -> list[Weights]:
        return [each for each in self.samples if all(matrix.size < float("inf") for matrix in each.matrices)]

    def _relative(self, matrices: Sequence[Matrix], field: str) -> list[float]:
        return [getattr(each, field) / size for each in matrices if (size := self.first[each.parameter].size) > 0]

    @cached_property
    def paces(self) -> list[tuple[int, float]]:
        """The change for each step up to a sample. Across a gap, steps partly cancel, so it is then a lower bound."""
        return [
            (now.step, median(changes) / max(1, now.step - before.step))
            for before, now in pairwise(self._finite)
            if (changes := self._relative(now.matrices, "change"))
        ]

    @property
    def pace(self) -> float | None:
        return max((pace for _, pace in self.paces), default=None)

    @property
    def drift(self) -> float | None:
        return median(self._relative(list(self.last.values()), "drift") or [0]) if self.paces else None

    @property
    def growth(self) -> float | None:
        return median(self._relative(list(self.last.values()), "size") or [1]) if self.paces else None

    @property
    def least_growth(self) -> float:
        """Of the matrix that shrank most."""
        return min(self._relative(list(self.last.values()), "size"), default=1.0)

    @cached_property
    def gradients(self) -> list[tuple[int, float]]:
        """The largest of each sample."""
        sizes = ((each.step, [m.gradient for m in each.matrices if m.gradient is not None]) for each in self.samples)
        return [(step, max(known)) for step, known in sizes if known]
