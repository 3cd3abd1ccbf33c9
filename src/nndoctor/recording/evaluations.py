"""Adding up the program's own evaluation passes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from nndoctor.evidence.records import Evaluation, ModalLayer, Site
from nndoctor.recording.answers import count_answers, renumbered_accuracy
from nndoctor.recording.arrays import Array
from nndoctor.recording.feeds import MOST_ROWS_PER_BATCH, FeedLog, Rows
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.sites import Place, to_sites, user_places, user_site

Score = Literal["loss", "accuracy"]

EVERY_PAUSE_UP_TO = 40
SPACING = 1.08
# Even with the budget spent: overfitting shows only between an early evaluation and a late one.
WIDEST_SPACING = 1.5
MOST_PER_PAUSE = 8
MOST_LINES = 256
MOST_BATCHES = 256


@dataclass
class Tally:
    """What one calling line has asked of the model in one pause."""

    detailed: bool = False
    """Its inputs and labels are kept, to compare them with those of training."""
    calls: int = 0
    rows: int = 0
    scores: dict[Score, tuple[float, int]] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    scored_at: Site | None = None
    batches: list[Rows] = field(default_factory=list)
    labels: list[Array] = field(default_factory=list)
    predicted: list[Array] = field(default_factory=list)
    in_training_mode: tuple[ModalLayer, ...] = ()
    drew: bool = False
    doubtful: bool = False
    """It may be part of training, unless its accuracy is taken, or its loss after the last step."""

    @property
    def wants_inputs(self) -> bool:
        return self.detailed and len(self.batches) < MOST_BATCHES and _length(self.batches) < MOST_ROWS_PER_BATCH

    def mean(self, score: Score) -> float | None:
        total, rows = self.scores.get(score, (0.0, 0))
        return total / rows if rows else None

    def add_answers(self, labels: Array | None, predicted: Array | None, *, source: str) -> None:
        if labels is not None and self.sources.setdefault("answers", source) == source:
            self.labels.append(labels)
            self.predicted += [] if predicted is None else [predicted]


def _length(batches: list[Rows]) -> int:
    return sum(each.shape[0] for each in batches)


class EvaluationLog:
    """Collects what the model is asked between two training passes. Each calling line is its own evaluation."""

    def __init__(self, recorder: Recorder) -> None:
        self.feeds = FeedLog(recorder)
        self.latest: Tally | None = None
        self.on_flush: list[Callable[[], None]] = []
        self._recorder = recorder
        self._widest_thinning = Thinning(1, WIDEST_SPACING)
        self._thinning = Thinning(EVERY_PAUSE_UP_TO, SPACING)
        self._wanted: bool | None = None
        self._tallies: dict[tuple[Place, ...], Tally] = {}
        self._details: dict[object, Thinning] = {}

    def begin(self, places: tuple[Place, ...] | None = None) -> Tally | None:
        """The tally for a call that is about to be made, if it is followed. A line's first evaluation always is."""
        if self._wanted is None:
            overdue = self._widest_thinning()
            self._wanted = (self._thinning() and self._recorder.sampler.affordable) or overdue
        places = places or user_places(3)
        if places not in self._tallies and len(self._tallies) < MOST_PER_PAUSE:
            line = places, self._recorder.objective
            new = line not in self._details and len(self._details) < MOST_LINES
            if new:
                self._details[line] = Thinning(1, 3)
            if new or self._wanted:
                self._tallies[places] = Tally(detailed=line in self._details and self._details[line]())
        self.latest = self._tallies.get(places)
        return self.latest

    def score(self, score: Score, mean: float, rows: int, *, source: str) -> None:
        """Add to the latest call's evaluation. Of several metrics, which cannot be averaged, the first counts."""
        if (tally := self.latest) and tally.sources.setdefault(score, source) == source:
            total, counted = tally.scores.get(score, (0.0, 0))
            tally.scores[score] = (total + mean * rows, counted + rows)
            if not counted and (score == "accuracy" or not tally.scored_at):
                tally.scored_at = user_site()

    def flush(self, *, training_follows: bool = True) -> None:
        if self._wanted is None:
            return
        for action in self.on_flush:
            self._recorder.attempt("metrics", action)
        for places, tally in self._tallies.items():
            believed = "accuracy" in tally.scores or (tally.scores and not training_follows)
            if tally.calls and (believed or not tally.doubtful):
                self._write(places, tally)
        self._tallies, self.latest, self._wanted = {}, None, None

    def close(self) -> None:
        self.flush(training_follows=False)
        self.feeds.flush()

    def _write(self, places: tuple[Place, ...], tally: Tally) -> None:
        recorder = self._recorder
        record = Evaluation(
            recorder.objective,
            recorder.step,
            to_sites(places),
            tally.calls,
            tally.rows,
            tally.mean("loss"),
            tally.mean("accuracy"),
            scored_at=tally.scored_at,
            in_training_mode=tally.in_training_mode,
            drew=tally.drew,
        )
        detailed = recorder.attempt("evaluation data", self._detail, record, tally) if tally.detailed else None
        recorder.emit(detailed or record)

    def _detail(self, record: Evaluation, tally: Tally) -> Evaluation:
        trained = self.feeds.of(record.objective)
        labels = np.concatenate(tally.labels) if tally.labels else None
        predicted = np.concatenate(tally.predicted) if tally.predicted else None
        if tally.batches:
            repeats = Counter(each.values[:8].tobytes() for each in tally.batches)
            feed = trained.compare(tally.batches, labels) if trained else None
            record = replace(record, feed=feed, repeated=max(repeats.values()) >= 3)
        if labels is None or not (answers := count_answers(labels, predicted)):
            return record
        if predicted is None and trained and len({each.shape[1:] for each in tally.batches}) == 1:
            predicted = trained.nearest_classes(np.concatenate([each.values for each in tally.batches]))
        paired = predicted is not None and len(predicted) == len(labels)
        renumbered = renumbered_accuracy(labels, predicted) if paired and predicted is not None else None
        return replace(record, answers=answers, renumbered_accuracy=renumbered)
