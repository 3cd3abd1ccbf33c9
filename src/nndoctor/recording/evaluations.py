"""Adding up the program's own evaluation passes."""

from dataclasses import dataclass, field
from typing import Literal

from nndoctor.evidence.records import Evaluation
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.sites import Place, to_sites, user_places

Score = Literal["loss", "accuracy"]

EVERY_PAUSE_UP_TO = 40
SPACING = 1.08
MOST_PER_PAUSE = 8


@dataclass
class _Tally:
    calls: int = 0
    rows: int = 0
    scores: dict[Score, tuple[float, int]] = field(default_factory=dict)
    sources: dict[Score, str] = field(default_factory=dict)

    def mean(self, score: Score) -> float | None:
        total, rows = self.scores.get(score, (0.0, 0))
        return total / rows if rows else None


class EvaluationLog:
    """Collects what the model is asked between two training passes. Each calling line is its own evaluation."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._thinning = Thinning(EVERY_PAUSE_UP_TO, SPACING)
        self._wanted: bool | None = None
        self._tallies: dict[tuple[Place, ...], _Tally] = {}
        self._latest: _Tally | None = None

    def wanted(self) -> bool:
        """Whether this pause in training is followed."""
        if self._wanted is None:
            self._wanted = self._thinning() and self._recorder.sampler.affordable
        return self._wanted

    def call(self, rows: int) -> int:
        """Note a call of the model, and give the number made from this line so far."""
        places = user_places(3)
        if places not in self._tallies and len(self._tallies) >= MOST_PER_PAUSE:
            self._latest = _Tally()
        else:
            self._latest = self._tallies.setdefault(places, _Tally())
        self._latest.calls += 1
        self._latest.rows += rows
        return self._latest.calls

    def score(self, score: Score, mean: float, rows: int, *, source: str) -> None:
        """Add to the latest call's evaluation. Of several metrics, which cannot be averaged, the first counts."""
        if self._latest and self._latest.sources.setdefault(score, source) == source:
            total, counted = self._latest.scores.get(score, (0.0, 0))
            self._latest.scores[score] = (total + mean * rows, counted + rows)

    def flush(self) -> None:
        if self._wanted is None:
            return
        recorder = self._recorder
        for places, tally in self._tallies.items():
            scores = tally.mean("loss"), tally.mean("accuracy")
            recorder.emit(
                Evaluation(recorder.objective, recorder.step, to_sites(places), tally.calls, tally.rows, *scores)
            )
        self._tallies, self._latest, self._wanted = {}, None, None
