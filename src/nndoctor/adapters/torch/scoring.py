"""Following a model's outputs, during evaluation, to where they meet their labels."""

import math
from typing import Any

import torch
from torch import Tensor

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.tensors import is_readable, tensors_in
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.weak_table import WeakTable

OPERATIONS_PER_CALL = 64


class Scoring:
    def __init__(self, log: EvaluationLog) -> None:
        self._log = log
        self._predictions: WeakTable[None] = WeakTable()
        self.operations_left = 0

    def follow(self, result: object) -> None:
        self._mark(result)
        self.operations_left = OPERATIONS_PER_CALL

    def stop(self) -> None:
        self.operations_left = 0
        self._predictions.clear()

    def _mark(self, result: object) -> None:
        for tensor in tensors_in(result):
            self._predictions[tensor] = None

    def operation(self, name: str, args: tuple[Any, ...], result: Any) -> None:
        self.operations_left -= 1
        operands = tensors_in(args)
        predicted = [each for each in operands if each in self._predictions]
        operation = ops.plain_name(name)
        if not predicted or not tensors_in(result):
            return
        pair = len(operands) >= 2 and sum(each in self._predictions for each in operands[:2]) == 1
        if not (pair and isinstance(result, Tensor) and self._score(operation, operands[0], operands[1], result)):
            self._mark(result)

    def _score(self, operation: str, first: Tensor, second: Tensor, result: Tensor) -> bool:
        if not all(is_readable(each) and each.ndim and each.numel() for each in (first, second)):
            return False
        first, second, result = first.detach(), second.detach(), result.detach()
        paired = first.numel() == second.numel() == result.numel()
        if operation in ops.LOSSES:
            self._add("loss", result, len(first), operation)
            if ops.LOSSES[operation][0] == "categorical" and first.ndim == second.ndim + 1:
                hits = (first.argmax(1) == second)[second >= 0]
                self._add("accuracy", hits, len(first), operation)
        elif operation in ("eq", "ne") and paired:
            self._add("accuracy", result if operation == "eq" else ~result, result.numel(), operation)
        elif operation == "sub" and paired and result.is_floating_point():
            self._add("loss", result.square(), len(result), operation)
        else:
            return False
        return True

    def _add(self, score: Any, values: Tensor, rows: int, source: str) -> None:
        if math.isfinite(mean := values.to(torch.float32).mean().item()):
            self._log.score(score, mean, rows, source=source)
