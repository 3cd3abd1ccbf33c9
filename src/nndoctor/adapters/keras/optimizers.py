"""An optimizer's settings, and what its state says of the rate and the gradients. No gradient pass is made."""

import math
from collections.abc import Sequence
from typing import Any

import keras

from nndoctor.adapters.keras.backend import Tensor
from nndoctor.adapters.keras.calls import births, spread_sample, to_array
from nndoctor.evidence.records import Optimizer, Rate, Schedule
from nndoctor.recording.arrays import Array, root_mean_square
from nndoctor.recording.undisturbed import undisturbed


def _unwrapped(optimizer: Any) -> Any:
    return getattr(optimizer, "inner_optimizer", optimizer)


def first_rate(optimizer: Any) -> float | None:
    """To be read before `fit`, during which JAX empties the variable. A schedule has no single rate."""
    rate = getattr(optimizer, "_learning_rate", None)
    return float(to_array(rate.value)) if isinstance(rate, keras.Variable) else None


def fresh_copy(optimizer: Any, with_decay: bool = True) -> Any:
    """Without state, and with a rate that can be set."""
    inner = _unwrapped(optimizer)
    # Reading the configuration reads the rate, whose variable JAX may have emptied.
    with undisturbed([inner], rewind_random=False):
        vars(inner)["_learning_rate"] = None
        config = inner.get_config() | ({} if with_decay else {"weight_decay": None})
    return type(inner).from_config(config | {"learning_rate": 1e-3})


def describe(optimizer: Any, known: int, step: int, parameters: Sequence[int], rate: float | None) -> Optimizer:
    inner = _unwrapped(optimizer)
    return Optimizer(
        known,
        step,
        type(inner).__name__,
        births.site(inner) or births.site(optimizer),
        tuple(parameters),
        rate,
        adaptive=not isinstance(inner, keras.optimizers.SGD),
        momentum=float(getattr(inner, "momentum", 0)),
        decay=float(inner.weight_decay or 0),
    )


class OptimizerState:
    """After one step."""

    def __init__(self, optimizer: Any, values: Sequence[Tensor]) -> None:
        self._values = dict(zip(map(id, optimizer.variables), values, strict=False))
        self._optimizer = inner = _unwrapped(optimizer)
        self.updates = int(to_array(self._values[id(inner._iterations)]))
        self._schedule = None
        rate = inner._learning_rate
        if isinstance(rate, keras.optimizers.schedules.LearningRateSchedule):
            self._schedule = rate
            with undisturbed([rate], rewind_random=False):
                rate = rate(keras.ops.convert_to_tensor(max(0, self.updates - 1)))
        rate = self._values.get(id(rate), rate)
        self.rate = None if callable(rate) else float(to_array(rate))

    def record(self, known: int, step: int) -> Rate | None:
        schedule = self._schedule and Schedule(type(self._schedule).__name__, births.site(self._schedule))
        return None if self.rate is None else Rate(known, step, self.rate, self.updates, schedule)

    def gradient(self, variable: Any, before: Array, after: Array) -> float | None:
        """Its root mean square: from the running mean of its square, or from the update of plain descent."""
        optimizer = self._optimizer
        if isinstance(optimizer, keras.optimizers.SGD):
            plain = self.rate and not (optimizer.momentum and self.updates > 1)
            return root_mean_square(after - before) / self.rate if plain and self.rate else None
        memory = getattr(optimizer, "beta_2", getattr(optimizer, "rho", None))
        index = optimizer._trainable_variables_indices.get(optimizer._var_key(variable))
        if not (hasattr(optimizer, "_velocities") and isinstance(memory, float) and self.updates) or index is None:
            return None
        squares = self._values.get(id(optimizer._velocities[index]))
        return None if squares is None else math.sqrt(spread_sample(squares, 1024).mean() / (1 - memory**self.updates))
