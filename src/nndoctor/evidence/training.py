"""Everything recorded about one objective."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from nndoctor.evidence.curve import Curve
from nndoctor.evidence.dynamics import Dynamics
from nndoctor.evidence.records import (
    Answers,
    Batches,
    Evaluation,
    Fit,
    Inputs,
    Layers,
    LoopEvent,
    Losses,
    LossTerm,
    Objective,
    Optimizer,
    Reach,
    Record,
    Site,
    Weights,
)

if TYPE_CHECKING:
    from nndoctor.evidence.run import Run

R = TypeVar("R", bound=Record)

# An agent calls its model many times before the first update; a check of shapes calls it once or twice.
ROLLOUT_CALLS = 8
LATE_ROWS = 100


class Training:
    def __init__(self, run: "Run", objective: Objective, records: Sequence[Record]) -> None:
        self.objective = objective
        self._records = records
        self._run = run

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in self._records if isinstance(record, kind)]

    @cached_property
    def curve(self) -> Curve:
        stretches = self.all(Losses)
        return Curve(
            np.array([step for each in stretches for step in each.steps], dtype=np.int64),
            np.array([value for each in stretches for value in each.values], dtype=np.float64),
            np.array([peak for each in stretches for peak in each.peaks], dtype=np.float64),
        )

    @property
    def last_step(self) -> int:
        return int(self.curve.steps[-1]) if len(self.curve) else self.objective.step

    @property
    def steps(self) -> int:
        return self.last_step - self.objective.step + 1

    def broken_from(self, finished: bool) -> int | None:
        """The first non-finite step, where the run does not get over it. A few that leave no trace do not count."""
        bad = ~np.isfinite(self.curve.values)
        lasting = self.curve.broken_from
        if lasting is not None and (finished or bad[-3:].sum() == 3):
            return lasting
        return int(self.curve.steps[bad.argmax()]) if len(bad) >= 20 and bad.mean() >= 0.1 else None

    @cached_property
    def terms(self) -> list[list[LossTerm]]:
        terms = defaultdict(list)
        for sample in self.all(LossTerm):
            terms[sample.index, sample.function].append(sample)
        return list(terms.values())

    @cached_property
    def reached(self) -> set[int]:
        return {parameter for reach in self.all(Reach) for parameter in reach.parameters}

    @property
    def sites(self) -> tuple[Site, ...]:
        """Where the loss is computed, then where training is driven."""
        return (*(self.terms[0][0].sites[:1] if self.terms else ()), *self.objective.sites)

    @property
    def fed_at(self) -> tuple[Site, ...]:
        """Where the model is handed its data, then where the loss is."""
        fed = [site for each in self.all(Inputs)[:1] for site in each.sites[:1]]
        return tuple(dict.fromkeys((*fed, *self.sites)))

    @property
    def labelled_at(self) -> tuple[Site, ...]:
        """Where the targets come in: with the inputs where a trainer takes both, and otherwise in the loss."""
        return self.fed_at if self.fed_at[:1] == self.objective.sites[:1] else self.sites

    @cached_property
    def dynamics(self) -> Dynamics:
        return Dynamics(self.all(Weights))

    @cached_property
    def layers(self) -> list[Layers]:
        return [each for each in self.all(Layers) if each.layers]

    @cached_property
    def batches(self) -> Batches | None:
        return next(reversed(self.all(Batches)), None)

    @cached_property
    def optimizer(self) -> Optimizer | None:
        """The latest that owned some of its weights while it was trained."""
        own = [each for each in self._run.optimizers.values() if not self.reached.isdisjoint(each.parameters)]
        return next((each for each in reversed(own) if each.step <= self.last_step), None)

    @cached_property
    def evaluations(self) -> list[list[Evaluation]]:
        """Those made from each line, in the order of their steps."""
        by_line = defaultdict(list)
        for each in self.all(Evaluation):
            by_line[each.sites].append(each)
        return list(by_line.values())

    @cached_property
    def held_out_accuracy(self) -> float | None:
        """The lowest of the accuracies that the program took at the end."""
        late = [each[-1] for each in self.evaluations if each[-1].step >= self.last_step - 0.2 * self.steps]
        return min((each.accuracy for each in late if each.accuracy is not None), default=None)

    @cached_property
    def contested(self) -> bool:
        """Another objective is trained in turns with this one, through some of the same weights."""
        return any(
            other is not self
            and other.objective.step < self.last_step
            and self.objective.step < other.last_step
            and other.reached & self.reached
            for other in self._run.trainings
        )

    @cached_property
    def acts(self) -> bool:
        """The model is run without labels before or between most steps, so it may be making its own data."""
        unscored = [
            each
            for each in self._run.all(Evaluation)
            if each.step <= self.last_step and each.loss is None and each.accuracy is None
        ]
        between = [each.step for each in unscored if each.rows <= each.calls]
        return any(each.step < self.objective.step and each.calls >= ROLLOUT_CALLS for each in unscored) or (
            len(between) >= ROLLOUT_CALLS and float(np.median(np.diff(between))) <= ROLLOUT_CALLS
        )

    @cached_property
    def only_measures(self) -> bool:
        """No update goes with its gradients, as when they are taken for a saliency map or a trial adaptation."""
        updates = [each.step for each in self._run.all(LoopEvent) if each.kind == "update"]
        return bool(self.all(LoopEvent)) and not any(self.objective.step <= step < self.last_step for step in updates)

    @cached_property
    def drives_updates(self) -> bool:
        """Its gradients are read by an update before they are cleared, unlike those of an attack on the inputs."""
        followers = [
            then.kind
            for window in self._run.windows
            for event, then in pairwise(
                each for each in window if each.kind != "backward" or each.objective == self.objective.id
            )
            if event.kind == "backward"
        ]
        return "update" in followers or not self.all(LoopEvent)

    @cached_property
    def supervised(self) -> bool:
        """It compares predictions with fixed targets, so its loss is meant to fall."""
        fixed = any(not term[-1].learned_target and any(each.fit for each in term) for term in self.terms)
        return fixed and not self.contested and not self.acts

    @cached_property
    def outcome(self) -> Fit | None:
        """How the best-fitted term did on its last samples."""
        return max(filter(None, map(late_fit, self.terms)), key=skill, default=None)

    @cached_property
    def improved_since_sampled(self) -> bool:
        """The loss has fallen since the samples behind `outcome`, which therefore understates how the run ended."""
        then, now = self._since_sampled()
        return then.mean - now.mean > max(0.1 * abs(then.mean), 2 * now.uncertainty)

    def _since_sampled(self) -> tuple[Curve, Curve]:
        curve, term = self.curve.finite, self.terms[0]
        share = (term[-min(2, len(term))].step - curve.steps[0]) / max(1, curve.steps[-1] - curve.steps[0])
        return curve.part(share - 0.1, share + 0.1), curve.part(0.9, 1)

    @property
    def skill(self) -> float | None:
        return max(skill(self.outcome), self._balanced_skill) if self.outcome else None

    @cached_property
    def _balanced_skill(self) -> float:
        """With class weights, a sound model names a rare class too often, and is less accurate than a constant."""
        late = [each.answers for each in self.terms[0][len(self.terms[0]) // 2 :] if each.answers]
        labels, predicted, hits = (added(late, field) for field in ("labels", "predicted", "hits"))
        common, count = (labels.most_common(1) or [(0, 0)])[0]
        if len(labels) < 2 or count < 0.7 * labels.total() or predicted[common] > count:
            return -math.inf
        return (sum(hits[each] / rows for each, rows in labels.items()) - 1) / (len(labels) - 1)

    @cached_property
    def baseline_skill(self) -> float | None:
        """The better of a linear model and nearest neighbours, on the sampled batches."""
        fits = [each.fit for term in self.terms[:1] for each in term if each.fit]
        found = [each.neighbours_skill for each in fits if each.neighbours_skill is not None][-1:]
        return max((*found, *filter(None, [self.linear_skill])), default=None)

    @property
    def linear_skill(self) -> float | None:
        fit = self.outcome
        if fit and fit.linear_accuracy is not None and fit.majority is not None and fit.majority < 1:
            return (fit.linear_accuracy - fit.majority) / (1 - fit.majority)
        return 1 - fit.linear_error / fit.constant_error if fit and fit.linear_error is not None else None

    @cached_property
    def final_skill(self) -> float:
        """`skill`, with credit for how far the loss fell after the samples behind it, and for a last evaluation."""
        fit = self.outcome
        if fit is None or not len(self.curve.finite):
            return 0.0
        then, now = self._since_sampled()
        fallen = now.mean / then.mean if self.improved_since_sampled and now.mean > 0 else 1.0
        scored = self.held_out_accuracy if fit.accuracy is not None and (fit.majority or 1) < 0.7 else None
        accuracy = max(filter(None, (fit.accuracy, scored)), default=fit.accuracy)
        return max(skill(replace(fit, error=fit.error * fallen, accuracy=accuracy)), self._balanced_skill)


def late_fit(term: Sequence[LossTerm]) -> Fit | None:
    """The last samples of a term as one: more of them where batches are small."""
    fits: list[Fit] = []
    for sample in reversed(term):
        enough = len(fits) >= 2 and sum(fit.rows for fit in fits) >= LATE_ROWS
        if enough or len(fits) > len(term) / 4:
            break
        if fit := sample.fit:
            # Where one or two rows make up a batch's error, it says little about the model.
            one_row = fit.rows >= 16 and fit.noise > fit.error / 2
            fits.append(replace(fit, error=max(0.0, fit.error - fit.noise)) if one_row else fit)
    if not fits:
        return None

    def mean(field: str) -> float | None:
        known = [(getattr(fit, field), fit.rows) for fit in fits if getattr(fit, field) is not None]
        return sum(value * rows for value, rows in known) / sum(rows for _, rows in known) if known else None

    return Fit(
        rows=sum(fit.rows for fit in fits),
        error=mean("error") or 0.0,
        constant_error=fits[0].constant_error,
        uninformed_error=fits[0].uninformed_error,
        variation=max(fit.variation for fit in fits),
        noise=mean("noise") or 0.0,
        accuracy=mean("accuracy"),
        majority=fits[0].majority,
        linear_error=mean("linear_error"),
        linear_accuracy=mean("linear_accuracy"),
    )


def skill(fit: Fit) -> float:
    """0 for a constant answer, 1 for a perfect one; by the error or by accuracy, whichever is kinder."""
    by_error = 1 - fit.error / fit.constant_error
    if fit.accuracy is None or fit.majority is None or fit.majority >= 1:
        return by_error
    return max(by_error, (fit.accuracy - fit.majority) / (1 - fit.majority))


def added(samples: Iterable[Answers], field: str = "labels") -> Counter[int]:
    return sum((Counter(dict(getattr(each, field))) for each in samples), Counter())


def distinct_targets(term: Sequence[LossTerm]) -> list[float] | None:
    """In order, or None where they are many."""
    samples = [each.target.values for each in term if each.target.minimum <= each.target.maximum]
    values = sorted({value for each in samples for value in each or ()})
    return None if None in samples or len(values) > 32 else values
