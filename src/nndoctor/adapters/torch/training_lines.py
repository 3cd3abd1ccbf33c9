"""Telling the calls that train a model from those that score it with gradients left on."""

from collections import defaultdict

from torch import Tensor

from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.tensors import tensors_in
from nndoctor.recording.evaluations import EvaluationLog, Tally
from nndoctor.recording.patches import Finish
from nndoctor.recording.sites import Place

Line = tuple[int, tuple[Place, ...]]
MOST_LINES = 4096


class TrainingLines:
    def __init__(self, evaluations: EvaluationLog) -> None:
        self._evaluations = evaluations
        self._known: set[Line] = set()
        self._models: set[int] = set()
        self._newcomers: set[int] = set()
        self._doubted: dict[Line, set[int]] = defaultdict(set)
        self._tallies: dict[Line, Tally] = {}

    def is_unusual(self, model: int, places: tuple[Place, ...]) -> bool:
        """Whatever calls a model before its first backward pass is taken to train it."""
        if (model, places) in self._known or len(self._known) >= MOST_LINES:
            return False
        if model not in self._models:
            self._newcomers.add(model)
            self._known.add((model, places))
        return model in self._models

    def doubting(self, model: int, places: tuple[Place, ...], follow: Finish | None) -> Finish | None:
        tally = self._evaluations.latest
        if tally is None:
            return follow
        self._tallies[model, places] = tally

        def finish(result: object) -> None:
            self._doubted[model, places].update(
                each.grad_fn._sequence_nr() for each in tensors_in(result) if each.grad_fn
            )
            if follow:
                follow(result)

        return finish

    def settle(self, loss: Tensor | None) -> None:
        """A call whose result is in the graph of the loss was training after all."""
        if self._newcomers:
            self._models |= self._newcomers
            self._newcomers.clear()
        if not self._tallies:
            return
        in_graph = set() if loss is None else {node._sequence_nr() for node in LiveGraph(loss).nodes}
        for line, sequences in self._doubted.items():
            if not in_graph.isdisjoint(sequences):
                self._known.add(line)
                self._tallies[line].calls = 0
        self._doubted.clear()
        self._tallies.clear()
