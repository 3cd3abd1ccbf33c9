"""What `compare` returns."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from nndoctor.reports.terminal import text


@dataclass(frozen=True)
class Row:
    """Two values that were paired. Differences are shares of the largest value, and None where none was measured."""

    a: str
    b: str
    output: float | None
    gradient: float | None
    weight_gradient: float | None


@dataclass(frozen=True, repr=False)
class Comparison:
    """True where the two agree, so that `assert result, result` is a whole test."""

    layers: tuple[str | None, str | None]
    """The first that differs, by its name in `a` and in `b`. None for a side that has no such layer."""
    direction: Literal["forward", "backward"] | None
    paired: bool
    """False where the difference is that the layers could not be paired."""
    went_backward: bool
    summary: str
    rows: Sequence[Row]
    notes: Sequence[str]
    """What was copied, assumed or left out."""

    @property
    def same(self) -> bool:
        return self.direction is None

    @property
    def layer(self) -> str | None:
        """The first layer that differs, by its name in `a` if it has one there."""
        return self.layers[0] or self.layers[1]

    def __bool__(self) -> bool:
        return self.same

    def __repr__(self) -> str:
        table: list[tuple[str, ...]] = [("a", "b", "output", "gradient", "weight gradient")]
        for row in self.rows:
            a, b, *errors = astuple(row)
            table.append((text(a).plain, text(b).plain, *("-" if x is None else f"{x:.1e}" for x in errors)))
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
        return "\n".join([text(self.summary).plain, "", *lines, "", *(text(x).plain for x in self.notes)]).rstrip()
