"""The `Backend` for JAX."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables

traces = True


def take_batch(function: Any, args: tuple[Any, ...], steps: int) -> tuple[tuple[Any, ...], Any]:
    state, iterator = args
    # Several steps arrive stacked, or as a list at the end of an epoch. The watcher reads the data given to `fit`.
    if steps > 1:
        return args, None
    batch = next(iterator)
    return (state, iter([batch])), batch


def weights(model: Any, state: Any) -> list[Tensor]:
    # During `fit` the variables are emptied, and their values travel in the state.
    return [variable.value for variable in variables(model)] if state is None else [*state[0], *state[1]]


def optimizer_state(model: Any, state: Any) -> list[Tensor]:
    return [variable.value for variable in model.optimizer.variables] if state is None else list(state[2])


def is_ready(tensor: Tensor) -> bool:
    return not isinstance(tensor, jax.Array) or bool(tensor.is_ready())


def wait(state: Any) -> None:
    jax.block_until_ready(state)


def copy(tensor: Tensor) -> Tensor:
    # The step is given the buffers to overwrite. Copying through NumPy needs no compilation for each shape.
    return np.array(tensor)


def compile(function: Callable[..., Any], model: Any) -> Callable[..., Any]:
    programs: list[Any] = []

    def run(*args: Any) -> Any:
        if not programs:
            traced = jax.jit(function).trace(*args)
            if traced.jaxpr.effects:
                raise UnsafeError("an extra pass of the model would repeat its callbacks")
            programs.append(traced.lower().compile())
        return programs[0](*args)

    return run


def gradient(function: Callable[[Tensor], Tensor], at: Tensor) -> Tensor:
    return jax.grad(function)(at)


def connected(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor], model: Any) -> list[bool]:
    """JAX gives zeros where others give nothing, so ask which gradients are computed from the incoming one."""
    program = jax.make_jaxpr(lambda incoming: jax.vjp(function, list(at))[1](incoming))(np.float32(1)).jaxpr
    derived = set(map(id, program.invars))
    for equation in program.eqns:
        if not derived.isdisjoint(map(id, equation.invars)):
            derived.update(map(id, equation.outvars))
    return [id(each) in derived for each in program.outvars]
