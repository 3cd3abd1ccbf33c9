"""What a rule reports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from nndoctor.evidence.records import Site

Level = Literal["fault", "suspect", "note"]
LEVELS: tuple[Level, ...] = ("fault", "suspect", "note")


@dataclass(frozen=True)
class Finding:
    level: Level
    step: int
    sites: tuple[Site, ...]
    """The line to change comes first."""
    summary: str
    remedy: str
    evidence: Mapping[str, object] = field(default_factory=dict)
    objective: int | None = None
    """Findings about different objectives do not explain each other."""
    independent: bool = False
    """It would be a fault whatever else is wrong, so no other cause explains it."""
    last_resort: bool = False
    """Only an experiment points to it, so any other cause explains it."""
    by_trial: bool = False
    """It became a fault when its remedy helped. That of a side effect helps too, so this does not make it the cause."""
    rule: str = ""
    symptoms: tuple[str, ...] = ()

    def at_least(self, level: Level) -> bool:
        return LEVELS.index(self.level) <= LEVELS.index(level)


def known(sites: Iterable[Site | None]) -> tuple[Site, ...]:
    """The sites that were found, each once. Stored source is abridged, so the fullest text of a line is kept."""
    found: dict[tuple[str, int], Site] = {}
    for site in filter(None, sites):
        found[site.file, site.line] = max(
            found.get((site.file, site.line), site), site, key=lambda each: len(each.text)
        )
    return tuple(found.values())
