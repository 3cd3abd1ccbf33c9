"""The `Backend` for TensorFlow."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_callbacks

from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables
from nndoctor.recording.operations import Journal, Operation
from nndoctor.recording.sites import user_places

traces = True
own_random_stream = contextlib.nullcontext
_EFFECTS = ("Assign", "ResourceScatter", "ResourceStridedSliceAssign", "Print", "PyFunc", "EagerPyFunc", "Rng", "Write")


def take_batch(function: Any, args: tuple[Any, ...], steps: int) -> tuple[tuple[Any, ...], Any]:
    (iterator,) = args
    if isinstance(iterator, tf.distribute.DistributedIterator) and not isinstance(iterator, tf.data.Iterator):
        return args, None
    if not isinstance(iterator, tf.data.Iterator):
        batches = [batch for _, batch in zip(range(steps), iterator, strict=False)]
        return (iter(batches),), batches[0] if batches else None
    # With several steps, and in older versions, a graph reads the iterator itself. Fed from here, another would run.
    if steps > 1 or "get_next_as_optional" not in getattr(getattr(function, "__code__", None), "co_names", ()):
        return args, None
    batch = iterator.get_next_as_optional()
    if not batch.has_value():
        raise StopIteration
    batch = batch.get_value()
    return (iter([batch]),), batch


def weights(model: Any, state: Any) -> list[Tensor]:
    return [variable.value.value() for variable in variables(model)]


def optimizer_state(model: Any, state: Any) -> list[Tensor]:
    return [variable.value for variable in model.optimizer.variables]


def is_ready(tensor: Tensor) -> bool:
    return True


def wait(state: Any) -> None:
    """A graph has run by the time that its call returns."""


def copy(tensor: Tensor) -> Tensor:
    # Tensors are immutable: a variable copies its buffer before it writes to one that is shared.
    return tensor


def compile(function: Callable[..., Any], model: Any) -> Callable[..., Any]:
    """Always a graph of its own: run eagerly, a random operation would advance the program's stream."""
    graphs: list[Any] = []

    def run(*args: Any) -> Any:
        args = tf.nest.map_structure(lambda each: each if each is None else _as_tensor(each), args)
        if not graphs:
            # Behind a lambda, since a graph would insist on being given the defaults of other parameters too.
            graphs.append(tf.function(lambda *given: function(*given), autograph=False).get_concrete_function(*args))
            effects = {op.type for op in graphs[0].graph.get_operations() if op.type.startswith(_EFFECTS)}
            if effects:
                graphs.clear()
                raise UnsafeError(f"an extra pass of the model would repeat its {min(effects)}")
        return graphs[0](*args)

    return run


def _as_tensor(value: Any) -> Tensor:
    return value if tf.is_tensor(value) and not isinstance(value, tf.Variable) else tf.convert_to_tensor(value)


def gradients(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor]) -> list[Tensor]:
    with tf.GradientTape() as tape:
        tape.watch(at)
        result = function(at)
    return [tf.convert_to_tensor(each) for each in tape.gradient(result, at, unconnected_gradients="zero")]


def operations(
    function: Callable[..., Tensor], values: Sequence[Tensor], data: Any, model: Any, *, gradients: bool = False
) -> list[Operation]:
    journal, tensors = Journal(np.asarray), list(map(_as_tensor, values))

    def dense(parts: Any) -> list[Tensor]:
        return [
            each for each in tf.nest.flatten(parts) if isinstance(each, tf.Tensor) and each.dtype.is_numpy_compatible
        ]

    def note(kind: str | bytes, inputs: Any, _attributes: Any, outputs: Any, *_: Any, **__: Any) -> None:
        name = tf.compat.as_str(kind).lower().removesuffix("v2").removeprefix("real")
        journal.note(name, user_places(2), dense(inputs), dense(outputs))

    op_callbacks.add_op_callback(note)
    try:
        with tf.GradientTape() as tape:
            tape.watch([each for each in tensors if each.dtype.is_floating])
            result = function(tensors, data)
    finally:
        op_callbacks.remove_op_callback(note)
    journal.note("", (), [result], [result])
    floating = [at for at, each in enumerate(journal.tensors) if each.dtype.is_floating and gradients]
    found = tape.gradient(result, [journal.tensors[at] for at in floating]) if floating else []
    for at, gradient in zip(floating, found, strict=True):
        journal.operations[at].gradient = None if gradient is None else np.asarray(tf.convert_to_tensor(gradient))
    return journal.operations


def connected(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor], model: Any) -> list[bool]:
    found: list[bool] = []

    def trace(*arguments: Tensor) -> None:
        with tf.GradientTape() as tape:
            tape.watch(arguments)
            result = function(arguments)
        found.extend(each is not None for each in tape.gradient(result, arguments))

    tf.function(trace, autograph=False).get_concrete_function(*at)
    return found
