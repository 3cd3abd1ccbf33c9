"""Following a model's outputs, during evaluation, to where they meet their labels."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.modes import modal_layers
from nndoctor.adapters.torch.tensors import is_readable, read_rows, tensors_in, to_array
from nndoctor.evidence.records import Accuracy
from nndoctor.recording.answers import as_classes
from nndoctor.recording.arrays import both_expand
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import Finish
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import Place, to_sites, user_places
from nndoctor.recording.weak_table import WeakTable

OPERATIONS_PER_CALL = 64
MOST_FOLLOWED_CALLS = 128
MOST_ANSWERS = 1 << 16
MOST_FLAWS = 16


class Scoring:
    def __init__(self, recorder: Recorder, inventory: Inventory, log: EvaluationLog) -> None:
        self._recorder = recorder
        self._inventory = inventory
        self._log = log
        self._predictions: WeakTable[tuple[Place, ...]] = WeakTable()
        """With the line, if any, that took the largest of a single column."""
        self._flaws = 0
        self.operations_left = 0

    def call(
        self, model: nn.Module, inputs: Tensor | None, places: tuple[Place, ...], *, doubtful: bool
    ) -> Finish | None:
        """Count a call that is about to be made. What it gives follows the result."""
        tally = self._log.begin(places)
        if tally is None:
            return None
        tally.calls += 1
        tally.rows += len(inputs) if inputs is not None and inputs.ndim > 1 and not inputs.is_nested else 1
        tally.doubtful = doubtful
        if tally.wants_inputs and (rows := read_rows(inputs)):
            tally.batches.append(rows)
        if tally.calls > 1 or not tally.detailed:
            return self.follow if tally.calls <= MOST_FOLLOWED_CALLS else None
        if model.training:
            tally.in_training_mode = tuple(each for each in modal_layers(model, self._inventory.place) if each.training)
        before = torch.get_rng_state()

        def finish(result: object) -> None:
            tally.drew = not torch.equal(before, torch.get_rng_state())
            self.follow(result)

        return finish

    def follow(self, result: object) -> None:
        self._mark(result, ())
        self.operations_left = OPERATIONS_PER_CALL

    def stop(self) -> None:
        self.operations_left = 0
        self._predictions.clear()

    def _mark(self, result: object, collapsed_at: tuple[Place, ...]) -> None:
        for tensor in tensors_in(result):
            self._predictions[tensor] = collapsed_at

    def operation(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> None:
        self.operations_left -= 1
        operands = tensors_in(args)
        predicted = [each for each in operands if each in self._predictions]
        operation = ops.plain_name(name)
        if not predicted or not tensors_in(result):
            return
        pair = len(operands) >= 2 and sum(each in self._predictions for each in operands[:2]) == 1
        if pair and isinstance(result, Tensor) and self._score(operation, operands[0], operands[1], result):
            return
        axis = kwargs.get("dim", kwargs.get("axis", args[1] if len(args) > 1 else None))
        if operation in ("argmax", "max") and type(axis) is int and axis and predicted[0].shape[1:] == (1,):
            self._mark(result, ())
            self._mark(tensors_in(result)[-1], user_places(1))
        else:
            self._mark(result, self._predictions.get(predicted[0]) or ())

    def _score(self, operation: str, first: Tensor, second: Tensor, result: Tensor) -> bool:
        prediction, labels = (first, second) if first in self._predictions else (second, first)
        # What carries a graph is no label: there, the model's output is itself a target.
        if labels.requires_grad or not all(
            is_readable(each) and each.ndim and each.numel() for each in (first, second)
        ):
            return False
        collapsed_at = self._predictions.get(prediction) or ()
        prediction, labels, result = prediction.detach(), labels.detach(), result.detach()
        paired = first.numel() == second.numel() == result.numel()
        if operation in ops.LOSSES:
            self._add("loss", result, len(first), operation)
            if ops.LOSSES[operation][0] == "categorical" and prediction.ndim == labels.ndim + 1:
                kept = labels >= 0
                guesses, labels = prediction.argmax(1)[kept], labels[kept]
                self._add("accuracy", guesses == labels, len(first), operation)
                self._add_answers(guesses, labels, operation)
        elif operation in ("eq", "ne"):
            self._compare(prediction, labels, result if operation == "eq" else ~result, collapsed_at)
        elif operation == "sub" and paired and result.is_floating_point():
            self._add("loss", result.square(), len(result), operation)
        else:
            return False
        return True

    def _compare(self, prediction: Tensor, labels: Tensor, hits: Tensor, collapsed_at: tuple[Place, ...]) -> None:
        shapes = tuple(prediction.shape), tuple(labels.shape)
        if both_expand(*shapes):
            actual = (prediction.reshape(-1) == labels.reshape(-1)).float().mean().item()
            self._flaw("broadcast", hits, (), actual=actual, shapes=shapes)
        elif collapsed_at:
            self._flaw("one column", hits, collapsed_at)
        elif prediction.is_floating_point() and (prediction != prediction.round()).any() and not hits.all():
            self._flaw("continuous", hits, ())
        elif prediction.numel() == labels.numel() == hits.numel():
            self._add("accuracy", hits, hits.numel(), "eq")
            self._add_answers(prediction.reshape(-1), labels.reshape(-1), "eq")

    def _flaw(self, flaw: Any, hits: Tensor, places: tuple[Place, ...], **more: Any) -> None:
        recorder, tally = self._recorder, self._log.latest
        if self._flaws < MOST_FLAWS and tally and tally.detailed and tally.sources.get("flaw") is None:
            self._flaws, tally.sources["flaw"] = self._flaws + 1, flaw
            sites = to_sites((*places, *user_places(1)))
            recorder.emit(Accuracy(recorder.objective, recorder.step, sites, hits.float().mean().item(), flaw, **more))

    def _add_answers(self, guesses: Tensor, labels: Tensor, source: str) -> None:
        if (tally := self._log.latest) and tally.detailed and labels.numel() <= MOST_ANSWERS:
            tally.add_answers(as_classes(to_array(labels)), as_classes(to_array(guesses)), source=source)

    def _add(self, score: Any, values: Tensor, rows: int, source: str) -> None:
        if math.isfinite(mean := values.to(torch.float32).mean().item()):
            self._log.score(score, mean, rows, source=source)
