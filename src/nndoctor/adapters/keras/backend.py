"""The little that differs between Keras's backends."""

import importlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import keras

from nndoctor.recording.operations import Operation

Tensor = Any


class Backend(Protocol):
    traces: bool
    """`compile` runs the Python code once and not on each call."""

    def take_batch(self, function: Any, args: tuple[Any, ...], steps: int) -> tuple[tuple[Any, ...], Any]:
        """The first batch that a call of the train function would use, or None, and arguments that still yield it."""

    def weights(self, model: Any, state: Any) -> list[Tensor]:
        """The values of `variables(model)`. `state` is what `train_function` takes and gives, if anything."""

    def optimizer_state(self, model: Any, state: Any) -> list[Tensor]:
        """The values of `model.optimizer.variables`."""

    def is_ready(self, tensor: Tensor) -> bool:
        """Whether reading it would not wait for a step that is still running."""

    def wait(self, state: Any) -> None:
        """Until the steps that were queued have run. That time is the program's, not ours."""

    def own_random_stream(self) -> AbstractContextManager[object]:
        """Puts back the backend's global generator, if Keras draws from one."""

    def copy(self, tensor: Tensor) -> Tensor: ...

    def compile(self, function: Callable[..., Any], model: Any) -> Callable[..., Any]:
        """A version of `function` that leaves the backend's random streams and the model's state as they are."""

    def gradients(self, function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor]) -> list[Tensor]:
        """Zeros where there are none. For use inside a compiled function, while the program still runs."""

    def operations(
        self,
        function: Callable[..., Tensor],
        values: Sequence[Tensor],
        data: Any,
        model: Any,
        *,
        gradients: bool = False,
    ) -> list[Operation]:
        """Those of `function(values, data)`, with its result last."""

    def connected(self, function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor], model: Any) -> list[bool]:
        """Which of its arguments a gradient of `function` gets to at all."""


class UnsafeError(Exception):
    """An extra pass of this model would change something."""


def variables(model: Any) -> list[Any]:
    return [*model.trainable_variables, *model.non_trainable_variables]


def load_backend() -> Backend | None:
    name = keras.backend.backend()
    if name not in ("tensorflow", "jax", "torch"):
        return None
    backend: Backend = importlib.import_module(f"nndoctor.adapters.keras.on_{name}")
    return backend
