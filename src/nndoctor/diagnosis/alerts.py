"""Telling of a fault while the run goes on."""

from collections.abc import Callable, Collection
from time import perf_counter

from nndoctor.diagnosis.report import diagnose
from nndoctor.evidence.reader import RunReader
from nndoctor.findings import Finding
from nndoctor.rules.rule import all_rules

# The rules wait this many times as long as they took, since they share the machine with the training.
REST = 400
# Most faults show in the first steps, so a young run is not kept waiting for more than this share of its age.
LONGEST_REST = 0.2


class Alerts:
    def __init__(self, reader: RunReader, ignored: Collection[str], tell: Callable[[Finding], None]) -> None:
        self._reader = reader
        self._ignored = ignored
        self._tell = tell
        self._told: set[object] = set()
        self._born = self._next = perf_counter()

    def poll(self) -> None:
        """Tell of each new finding, once."""
        started = perf_counter()
        if started < self._next or not self._reader.refresh():
            return
        for finding in diagnose(self._reader, self._ignored).findings:
            key = (finding.rule, finding.sites[:1])
            if finding.level != "note" and all_rules()[finding.rule].live and key not in self._told:
                self._told.add(key)
                self._tell(finding)
        self._next = started + min(REST * (perf_counter() - started), LONGEST_REST * (started - self._born))
