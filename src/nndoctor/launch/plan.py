"""What `nndoctor check` tells the program's process to do."""

from dataclasses import dataclass

from nndoctor.evidence.records import Start


@dataclass(frozen=True)
class Plan:
    steps: int
    seconds: float
    probe_seconds: float | None = None
    """None for as long as the program was watched. Zero for no probes."""
    earlier: Start | None = None
