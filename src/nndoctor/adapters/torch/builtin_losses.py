"""Reading the call of one of torch's own losses."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor

from nndoctor.adapters.torch import operations as ops
from nndoctor.adapters.torch.tape import Node, Tape
from nndoctor.adapters.torch.tensors import is_readable, to_array
from nndoctor.recording.arrays import Array, corner, sums_to_one


@dataclass
class LossCall:
    """Copied when the loss is called: a language model's scores are too large to keep until the backward pass."""

    operation: str
    prediction: Node
    target: Node
    predicted: Array
    wanted: Array
    swapped: bool
    ignored: float | None
    class_weights: Array | None
    weighted: bool


def read_loss_call(tape: Tape, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> LossCall | None:
    given = [*args, *(kwargs[name] for name in ("input", "target") if name in kwargs)][:2]
    if len(given) < 2 or not all(isinstance(each, Tensor) and is_readable(each) and each.ndim for each in given):
        return None
    kind, _ = ops.LOSSES[operation]
    swapped = given[1].requires_grad and not given[0].requires_grad
    nodes = [tape.node(each) for each in given]
    if kwargs.get("log_target"):
        given[1] = given[1].detach().exp()
    if swapped:
        given.reverse()
        nodes.reverse()
    prediction, target = given
    dense = prediction.shape == target.shape
    axis = _class_axis(kind, target if dense else None, prediction.ndim)
    prediction = prediction.detach().movedim(axis, -1)
    part = corner(prediction.shape)
    if dense:
        target = target.detach().movedim(axis, -1)[part]
    elif target.is_floating_point() and target.numel() != prediction.numel():
        target = target[corner(target.shape)]
    weight = kwargs.get("weight")
    by_class = kind == "categorical" and not dense
    return LossCall(
        operation,
        prediction=nodes[0],
        target=nodes[1],
        predicted=to_array(prediction[part]),
        wanted=to_array(target),
        swapped=swapped and kind not in ("squared", "distance"),
        ignored=kwargs.get("ignore_index") if by_class else None,
        class_weights=to_array(weight) if by_class and isinstance(weight, Tensor) else None,
        weighted=weight is not None and not by_class,
    )


def _class_axis(kind: str, dense_target: Tensor | None, rank: int) -> int:
    if kind == "categorical":
        return min(1, rank - 1)
    if kind == "divergence" and dense_target is not None and rank > 2:
        # `kl_div` is told no axis, so the target has to show it.
        return 1 if sums_to_one(to_array(dense_target[:1]), 1) else -1
    return -1
