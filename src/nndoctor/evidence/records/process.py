"""How the program started and ended, and what could not be measured."""

from dataclasses import dataclass

from nndoctor.evidence.records.base import Record, Site


@dataclass(frozen=True)
class Launch(Record):
    command: tuple[str, ...]
    directory: str


@dataclass(frozen=True)
class Exit(Record):
    status: int
    """The exit status, or minus the signal that ended the program."""
    seconds: float


@dataclass(frozen=True)
class Attached(Record):
    framework: str
    version: str


@dataclass(frozen=True)
class Gap(Record):
    """A measurement that was turned off."""

    measurement: str
    reason: str
    of_probe: bool = False


@dataclass(frozen=True)
class End(Record):
    """Written by a watched process that had the time to."""

    steps: int
    own_seconds: float
    error: str | None = None
    error_site: Site | None = None
    cut_short: bool = False
    """An examination had seen enough, and stopped it."""


@dataclass(frozen=True)
class Source(Record):
    """A file of the user's that took part in training, without its comments and most of its strings."""

    file: str
    text: str
