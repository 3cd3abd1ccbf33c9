"""`compare`: trying the readings that shapes leave open, and keeping the one that agrees furthest."""

import math
from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

from nndoctor.comparing.closeness import channel_orders
from nndoctor.comparing.result import Comparison
from nndoctor.comparing.sides import Implementation, begins_with_convolution
from nndoctor.comparing.trial import Task, Trial
from nndoctor.comparing.weights import Reading, shown_by_shapes
from nndoctor.comparing.wording import describe
from nndoctor.errors import NndoctorError
from nndoctor.recording.transcripts import Loss


def compare(
    a: Any,
    b: Any,
    inputs: Any = None,
    *,
    loss: Loss | tuple[Loss | None, Loss | None] | None = None,
    copy_weights: bool = True,
    batch_statistics: bool = False,
    tolerance: float | None = None,
    b_inputs: Any = None,
) -> Comparison:
    """Run two implementations of a network, forward and backward, and name the first layer that differs.

    Each is a PyTorch or Keras model, a dict of each layer's values, or a function of the inputs that returns such a
    dict. A layer's entry is its output, or a dict of `output` and any of `grad`, `weights` and `weight_grads`.

    `inputs` is an array, or a tuple or dict of them; `b_inputs` replaces it for `b`. `loss` takes the first model's
    result and gives one number, and a pair of them gives each side its own. Models run in inference mode, but with
    `batch_statistics` batch normalisation uses the batch. `tolerance` is a share of each tensor's largest value.
    Neither argument is changed: copied weights are used for this comparison only.
    """
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 <= tolerance < math.inf):
        raise NndoctorError(f"`tolerance` must be a number of at least 0, and is {tolerance!r}")
    one = Implementation("a", a, inputs, batch_statistics)
    other = Implementation("b", b, inputs if b_inputs is None else b_inputs, batch_statistics)
    losses = _losses(loss, one, other)
    if one.is_model and not other.is_model:
        task = Task((other, one), (losses[1], losses[0]), copy_weights, tolerance)
    else:
        task = Task((one, other), losses, copy_weights, tolerance)
    best = Trial(task, Reading(), task.implementations[1].move)
    while best.blame and (better := next((x for x in _alternatives(best) if x.progress > best.progress), None)):
        best = better
    return describe(best)


def _losses(loss: Any, a: Implementation, b: Implementation) -> tuple[Loss | None, Loss | None]:
    both = tuple(loss) if isinstance(loss, tuple | list) else (loss, None) if a.is_model else (None, loss)
    if len(both) != 2 or not all(each is None or callable(each) for each in both):
        raise NndoctorError(f"`loss` must be a function of the model's result, or a pair of them, and is {loss!r}")
    for each, implementation in zip(both, (a, b), strict=True):
        if each is not None and not implementation.is_model:
            raise NndoctorError(f"{implementation.name} is no model and cannot use a `loss`: hand over its gradients")
    return both[0], both[1]


def _alternatives(trial: Trial) -> Iterator[Trial]:
    task, reading, move = trial.task, trial.reading, trial.moves[1]
    # For all square kernels at once. Turning a single one would hide the commonest of mistakes.
    for kind in {kind for each in trial.links for kind in each.guessed} - shown_by_shapes(trial.links).keys():
        yield Trial(task, replace(reading, outputs_first=reading.outputs_first ^ {kind}), move)
    for step in (each.steps[1] for each in trial.links if each.steps[1].index not in reading.orders):
        image = step.sources[0].image_shape if step.sources else None
        for order in channel_orders(image) if image else ():
            yield Trial(task, replace(reading, orders={**reading.orders, step.index: order}), move)
    # An image may fit a model either way round, as when it has as many channels as rows.
    second = task.implementations[1]
    if (
        move is None
        and begins_with_convolution(second.side)
        and not any(x.agrees and x.second.weights for x in trial.pairs)
    ):
        yield from (Trial(task, reading, each) for each in ((1, -1), (-1, 1)) if second.run_if_it_fits(each))
