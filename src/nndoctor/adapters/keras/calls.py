"""An extra, stateless pass of a model, and the layer calls that it makes."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Tensor, variables
from nndoctor.evidence.records import Site
from nndoctor.recording.answers import as_classes
from nndoctor.recording.arrays import Array, spread_stride
from nndoctor.recording.feeds import MOST_ROWS_PER_BATCH, Rows, few_columns
from nndoctor.recording.sites import Births, Place, is_users, last_line, to_sites, user_places
from nndoctor.recording.stand_ins import stand_in

# This outlives a session: a forked child starts a new one with its parent's models.
births = Births()


@dataclass(eq=False)
class Call:
    layer: Any
    inputs: list[Tensor]
    outputs: list[Tensor]
    caller: Place | None
    """The line of a user's own `call` method that made it."""

    @property
    def is_container(self) -> bool:
        return _is_container(self.layer)

    @property
    def weighted(self) -> bool:
        """It has a kernel or a table of its own. The vectors of a normalisation layer do not count."""
        if self.is_container:
            own = [*self.layer._trainable_variables, *self.layer._non_trainable_variables]
        else:
            own = getattr(self.layer, "weights", [])
        return any(len(each.shape) > 1 for each in own)

    @property
    def sites(self) -> tuple[Site, ...]:
        """Where its result is made: the end of a user's own `call`, or the line that made a library's layer."""
        code = getattr(self.layer.call, "__code__", None)
        own = last_line(code) if code and is_users(code.co_filename) else None
        return to_sites(place for place in (own, births.place(self.layer)) if place)


def _is_container(layer: Any) -> bool:
    """Inside Keras's own layers, calls may run in a loop from which no tensor can be taken."""
    is_layer = isinstance(layer, keras.Layer)
    return isinstance(layer, keras.Model) or (is_layer and not type(layer).__module__.startswith("keras."))


def to_array(tensor: Tensor) -> Array:
    array = np.array(keras.ops.convert_to_numpy(tensor))
    return array if array.dtype.kind in "biuUSO" or array.dtype == np.float64 else array.astype(np.float32, copy=False)


def tensors_in(value: object) -> list[Tensor]:
    return [each for each in keras.tree.flatten(value) if hasattr(each, "shape") and hasattr(each, "dtype")]


def spread_sample(tensor: Tensor, size: int = 256) -> Array:
    """In NumPy, because a backend would compile the slicing for each shape."""
    flat = np.ravel(keras.ops.convert_to_numpy(tensor))
    return flat[:: spread_stride(len(flat), size)].astype(np.float32)


def _dense_numbers(value: object) -> Array | None:
    """The first part of a batch that is one, with the features before any bare vector."""
    parts = [each for each in tensors_in(value) if isinstance(each, np.ndarray) or keras.ops.is_tensor(each)]
    dense = [each for each in parts if not any(word in type(each).__name__ for word in ("Sparse", "Ragged", "BCOO"))]
    tensor = min(dense, key=lambda each: len(each.shape) < 2, default=None)
    array = tensor if tensor is None or isinstance(tensor, np.ndarray) else keras.ops.convert_to_numpy(tensor)
    return array if array is not None and np.ndim(array) and array.size and array.dtype.kind in "biuf" else None


def read_rows(inputs: object) -> Rows | None:
    array = _dense_numbers(inputs)
    return None if array is None else Rows(array[few_columns(array.shape)].astype(np.float32), array.shape)


def read_labels(targets: object) -> Array | None:
    array = _dense_numbers(targets) if len(tensors_in(targets)) == 1 else None
    return None if array is None else as_classes(array[:MOST_ROWS_PER_BATCH])


def activation_name(layer: Any) -> str | None:
    function = getattr(layer, "activation", None)
    name = getattr(function, "__name__", "") if getattr(function, "__module__", "").startswith("keras.") else None
    return "exp" if name == "exponential" else name


def is_float(tensor: Tensor) -> bool:
    return bool(keras.backend.is_float_dtype(tensor.dtype))


@dataclass
class Pass:
    outputs: Any = None
    calls: list[Call] = field(default_factory=list)
    """In the order in which they finished."""
    added_losses: list[tuple[Tensor, tuple[Place, ...]]] = field(default_factory=list)
    """What the user's own code gave to `add_loss`, and on which line."""


def stateless_pass(
    model: Any, values: Sequence[Tensor], inputs: Any, alter: Callable[[int, Any], Any] | None = None
) -> Pass:
    """Run the model in training mode. `alter` may replace the result of each call, given its position."""
    scope = keras.StatelessScope(list(zip(variables(model), values, strict=True)), initialize_variables=False)
    with scope, tapped(alter) as made:
        made.outputs = model(inputs, training=True) if model._call_has_training_arg else model(inputs)
    return made


@contextlib.contextmanager
def tapped(alter: Callable[[int, Any], Any] | None) -> Iterator[Pass]:
    made = Pass()
    calls = made.calls
    stack: list[Any] = []
    thread = threading.get_ident()
    outside = user_places(1)

    def tap(original: Callable[..., Any]) -> Callable[..., Any]:
        def call(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
            if threading.get_ident() != thread or (stack and (stack[-1] is layer or not _is_container(stack[-1]))):
                return original(layer, *args, **kwargs)
            stack.append(layer)
            try:
                result = original(layer, *args, **kwargs)
            finally:
                stack.pop()
            result = alter(len(calls), result) if alter else result
            places = user_places(1)
            caller = places[0] if places and places != outside else None
            calls.append(Call(layer, tensors_in(args or kwargs), tensors_in(result), caller))
            return result

        return call

    def tap_loss(original: Callable[..., Any]) -> Callable[..., Any]:
        def add_loss(layer: Any, loss: Any) -> Any:
            if threading.get_ident() == thread and is_users(sys._getframe(1).f_code.co_filename):
                made.added_losses.append((loss, user_places(1)))
            return original(layer, loss)

        return add_loss

    # An operation of `keras.ops` in a functional model is called like a layer, and is not one.
    taps = [(keras.Layer, "__call__", tap), (keras.Operation, "__call__", tap), (keras.Layer, "add_loss", tap_loss)]
    with contextlib.ExitStack() as undo:
        for owner, name, wrap in taps:
            undo.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, wrap(vars(owner)[name]))
        yield made


@contextlib.contextmanager
def at_their_lines() -> Iterator[None]:
    """Call each layer as if from the line that made it, so that its operations can be blamed on that line."""
    original = vars(keras.Layer)["__call__"]

    def call(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
        place = None if isinstance(layer, keras.Model) else births.place(layer)
        return stand_in(*place)(original, (layer, *args), kwargs) if place else original(layer, *args, **kwargs)

    keras.Layer.__call__ = call
    try:
        yield
    finally:
        keras.Layer.__call__ = original
