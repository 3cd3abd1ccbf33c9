"""The `Backend` for JAX."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables
from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Journal, Operation, require_room
from nndoctor.recording.sites import is_users

traces = True
own_random_stream = contextlib.nullcontext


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


def gradients(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor]) -> list[Tensor]:
    return list(jax.grad(function)(list(at)))


def operations(
    function: Callable[..., Tensor], values: Sequence[Tensor], data: Any, model: Any, *, gradients: bool = False
) -> list[Operation]:
    """The jaxpr is run once more, with a zero added to each result: the gradient of that zero is the result's."""
    traced = jax.make_jaxpr(function)(list(values), data)
    program = traced.jaxpr
    made = [each for equation in program.eqns for each in equation.outvars]
    require_room(sum(each.aval.size for each in made))
    floating = [each for each in made if gradients and jax.numpy.issubdtype(each.aval.dtype, np.floating)]
    given = [*program.constvars, *program.invars]

    def run(zeros: list[Tensor], leaves: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        added, known = dict(zip(floating, zeros, strict=True)), dict(zip(given, [*traced.consts, *leaves], strict=True))
        for equation in program.eqns:
            operands = [each.val if hasattr(each, "val") else known[each] for each in equation.invars]
            results = equation.primitive.bind(*operands, **equation.primitive.get_bind_params(equation.params))
            results = results if equation.primitive.multiple_results else [results]
            known |= {k: v + added[k] if k in added else v for k, v in zip(equation.outvars, results, strict=True)}
        return known[program.outvars[0]].sum(), [known[each] for each in (*given, *made)]

    zeros = [np.zeros(each.aval.shape, each.aval.dtype) for each in floating]
    found, results = jax.jit(jax.grad(run, has_aux=True))(zeros, jax.tree.leaves((list(values), data)))
    tensors = dict(zip((*given, *made), map(_read, results), strict=True))
    journal = Journal(np.asarray)
    for equation in program.eqns:
        frames = equation.source_info.traceback.frames if equation.source_info.traceback else ()
        places = tuple((each.file_name, each.line_num) for each in frames if is_users(each.file_name))[:2]
        operands = [np.array(each.val) if hasattr(each, "val") else tensors[each] for each in equation.invars]
        name = equation.params.get("name") or equation.primitive.name
        journal.note(name, places, operands, [tensors[each] for each in equation.outvars])
    by_tensor = {id(tensors[each]): np.asarray(gradient) for each, gradient in zip(floating, found, strict=True)}
    for operation, tensor in zip(journal.operations, journal.tensors, strict=True):
        operation.gradient = by_tensor.get(id(tensor))
    journal.note("", (), [tensors[program.outvars[0]]], [tensors[program.outvars[0]]])
    return journal.operations


def _read(tensor: Tensor) -> Array:
    is_key = jax.dtypes.issubdtype(tensor.dtype, jax.dtypes.prng_key)
    return np.array(jax.random.key_data(tensor) if is_key else tensor)


def connected(function: Callable[[Sequence[Tensor]], Tensor], at: Sequence[Tensor], model: Any) -> list[bool]:
    """JAX gives zeros where others give nothing, so ask which gradients are computed from the incoming one."""
    program = jax.make_jaxpr(lambda incoming: jax.vjp(function, list(at))[1](incoming))(np.float32(1)).jaxpr
    derived = set(map(id, program.invars))
    for equation in program.eqns:
        if not derived.isdisjoint(map(id, equation.invars)):
            derived.update(map(id, equation.outvars))
    return [id(each) in derived for each in program.outvars]
