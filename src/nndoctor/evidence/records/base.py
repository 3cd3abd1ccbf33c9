"""What all records share."""

from dataclasses import dataclass
from typing import ClassVar


class Record:
    """One line of a run file. The class's name is its tag on disk, so renaming one changes the format."""

    types: ClassVar[dict[str, type["Record"]]] = {}
    absent: ClassVar[str] = "no training was seen"
    """Why a rule that needs this record cannot be checked in a run that has none."""

    def __init_subclass__(cls) -> None:
        Record.types[cls.__name__] = cls


@dataclass(frozen=True)
class Site:
    """A line of the user's source, as it read when it ran."""

    file: str
    line: int
    text: str = ""


@dataclass(frozen=True)
class Stats:
    """A tensor in summary. All figures but `non_finite` describe its finite values."""

    shape: tuple[int, ...]
    minimum: float
    maximum: float
    mean: float
    std: float
    whole: bool
    non_finite: int = 0
    values: tuple[float, ...] | None = None
    """The distinct values, where they are few."""
