"""The read-only view of one process that rules are given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, cast

from nndoctor.evidence.records import (
    End,
    Evaluation,
    LoopEvent,
    Losses,
    LossTerm,
    Movement,
    Objective,
    Optimizer,
    Parameter,
    Record,
    Source,
)
from nndoctor.evidence.source import Program
from nndoctor.evidence.training import Training

R = TypeVar("R", bound=Record)


class Run:
    def __init__(self, records: Iterable[Record], *, finished: bool) -> None:
        self.finished = finished
        """False while the program runs: what has not happened may yet."""
        self._records: dict[type[Record], list[Record]] = defaultdict(list)
        for record in records:
            self._records[type(record)].append(record)

    def all(self, kind: type[R]) -> Sequence[R]:
        return cast("list[R]", self._records.get(kind, []))

    def __iter__(self) -> Iterator[Record]:
        return (each for records in self._records.values() for each in records)

    @cached_property
    def steps(self) -> int:
        return max(
            [
                *(end.steps for end in self.all(End)),
                *(max(losses.steps, default=0) for losses in self.all(Losses)),
                *(event.step for event in self.all(LoopEvent)),
            ],
            default=0,
        )

    @cached_property
    def completed(self) -> bool:
        """The program came to its end by itself, so what has not happened was never going to."""
        return any(end.error is None and not end.cut_short for end in self.all(End))

    @cached_property
    def cut_short(self) -> bool:
        return any(end.cut_short for end in self.all(End))

    @cached_property
    def program(self) -> Program:
        return Program(self.all(Source))

    @cached_property
    def evaluations(self) -> int:
        """How many were followed as far as their labels."""
        return sum(each.loss is not None or each.accuracy is not None for each in self.all(Evaluation))

    @cached_property
    def trainings(self) -> list[Training]:
        own: dict[int | None, list[Record]] = defaultdict(list)
        for record in self:
            own[getattr(record, "objective", -1)].append(record)
        return [Training(self, each, own[each.id]) for each in self.all(Objective)]

    def terms(self) -> Iterator[list[LossTerm]]:
        """The samples of each loss term, in the order of their steps."""
        for training in self.trainings:
            yield from training.terms

    @cached_property
    def parameters(self) -> dict[int, Parameter]:
        return {parameter.id: parameter for parameter in self.all(Parameter)}

    @cached_property
    def optimizers(self) -> dict[int, Optimizer]:
        return {optimizer.id: optimizer for optimizer in self.all(Optimizer)}

    @cached_property
    def moved(self) -> dict[int, int]:
        """For each parameter that has changed, the step by which it had."""
        return {parameter: movement.step for movement in self.all(Movement) for parameter in movement.parameters}

    @cached_property
    def windows(self) -> list[list[LoopEvent]]:
        windows = defaultdict(list)
        for event in self.all(LoopEvent):
            windows[event.window].append(event)
        return list(windows.values())

    def names(self, parameters: Iterable[int]) -> list[str]:
        return [self.parameters[each].name for each in sorted(parameters) if each in self.parameters]
