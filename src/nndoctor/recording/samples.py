"""Writing a full sample of one pass."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from nndoctor.evidence.records import Layer, Movement, Reach, Site
from nndoctor.recording.arrays import Array
from nndoctor.recording.inputs import MOST_ENTRIES, Entry, measure_inputs
from nndoctor.recording.layers import LayerMeter, LayerOutput
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.terms import Comparison, TermMeter
from nndoctor.recording.weights import WeightMeter

MOST_TERMS = 8


class SampleLog:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._terms = TermMeter()
        self._layers = LayerMeter()
        self._matrices = WeightMeter()
        self._reach: dict[int, tuple[int, ...]] = {}
        self._first_values: dict[int, Hashable] = {}
        self._moved: set[int] = set()

    def wiring(self, objective: int, step: int, comparisons: Sequence[Comparison], entries: Sequence[Entry]) -> None:
        entries = entries[:MOST_ENTRIES]
        for index, entry in enumerate(entries):
            self._recorder.emit(measure_inputs(objective, index, step, entry))
        inputs = [entry.values for entry in entries]
        for index, comparison in enumerate(comparisons[:MOST_TERMS]):
            if comparison.prediction.size and comparison.target.size:
                self._recorder.emit(self._terms.measure(objective, index, step, comparison, inputs))

    def layers(self, objective: int, outputs: Sequence[LayerOutput]) -> tuple[Layer, ...]:
        return tuple(self._layers.measure((objective, at), each) for at, each in enumerate(outputs) if each.values.size)

    def matrices(self, objective: int, step: int, samples: Mapping[int, Array], gradients: Mapping[int, float]) -> None:
        if samples:
            self._recorder.emit(self._matrices.measure(objective, step, samples, gradients))

    def reach(self, objective: int, parameters: Iterable[int], frozen_at: Site | None = None) -> None:
        reached = tuple(sorted(parameters))
        if self._reach.get(objective) != reached:
            self._reach[objective] = reached
            self._recorder.emit(Reach(objective, self._recorder.step, reached, frozen_at))

    def weights(self, step: int, parameters: Iterable[int], fingerprint: Callable[[int], Hashable]) -> None:
        """Compare the weights after `step` with their first sight. Those that have moved are not read again."""
        waiting = {each: fingerprint(each) for each in parameters if each not in self._moved}
        compared = [each for each in waiting if each in self._first_values]
        moved = [each for each in compared if self._first_values[each] != waiting[each]]
        self._moved.update(moved)
        self._first_values = waiting | self._first_values
        if compared or not waiting:
            self._recorder.emit(
                Movement(step, tuple(moved), tuple(each for each in compared if each not in self._moved))
            )

    def has_moved(self, parameter: int) -> bool:
        return parameter in self._moved
