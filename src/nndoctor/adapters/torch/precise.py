"""Running a recorded step in float64."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.overrides import TorchFunctionMode

from nndoctor.adapters.torch.steps import Constant, Step
from nndoctor.adapters.torch.tensors import tensors_in, to_array
from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import JITTER, Part, Precise, require_room_for_float64
from nndoctor.recording.sites import is_users, last_line, to_sites

_NARROW = (torch.float32, torch.float16, torch.bfloat16)
_NARROWING = (Tensor.float, Tensor.half, Tensor.bfloat16)


def _widened(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.double() if value.dtype in _NARROW else value
    return torch.float64 if isinstance(value, torch.dtype) and value in _NARROW else value


class _Widening(TorchFunctionMode):
    """Models cast to float32 by name, and keep tensors of their own in it."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        func = Tensor.double if func in _NARROWING else func
        return func(*map(_widened, args), **{name: _widened(each) for name, each in (kwargs or {}).items()})


@contextlib.contextmanager
def in_float64(
    step: Step, given: Mapping[Constant, Tensor], trained: Mapping[int, Tensor], state: Sequence[Tensor]
) -> Iterator[Precise]:
    """`trained` is in the order of the graph, from the loss backwards."""
    require_room_for_float64(sum(each.numel() for each in state))

    def loss() -> Tensor:
        with torch.random.fork_rng(devices=[]), _Widening():
            return step.run({each: _widened(tensor).clone() for each, tensor in given.items()}, autocast=False)[
                0
            ].mean()

    def value(parameter: int, nudge: Array) -> float:
        tensor = trained[parameter]
        kept, tensor.data = tensor.data, tensor.data + torch.as_tensor(nudge, device=tensor.device)
        with torch.no_grad():
            result, tensor.data = loss().item(), kept
        return result

    narrow, default = [(each, each.data) for each in state], torch.get_default_dtype()
    try:
        torch.set_default_dtype(torch.float64)
        for tensor in state:
            tensor.grad, tensor.data = None, _widened(tensor.data)
        for tensor in trained.values():
            tensor.data = tensor.data + JITTER * torch.randn_like(tensor)
        with torch.enable_grad():
            found = torch.autograd.grad(loss(), list(trained.values()), allow_unused=True)
        pairs = zip(trained, found, strict=True)
        gradients = {known: to_array(each.to_dense()) for known, each in pairs if each is not None}
        del found, pairs
        yield Precise(gradients, value, partial(_own_functions, loss))
    finally:
        torch.set_default_dtype(default)
        for tensor, data in narrow:
            tensor.data = data


def _own_functions(run: Callable[[], Tensor]) -> list[Part]:
    """The user's autograd functions, each with the arguments of its last call."""
    calls: dict[Any, tuple[Any, ...]] = {}

    def listening(kind: Any, forward: Callable[..., Any]) -> Any:
        def listen(*args: Any) -> Any:
            calls[kind] = args[isinstance(args[0], torch.autograd.function.FunctionCtx) :]
            return forward(*args)

        return staticmethod(listen)

    with contextlib.ExitStack() as undo, torch.no_grad():
        for kind in Function.__subclasses__():
            if "forward" in vars(kind) and is_users(getattr(kind.backward, "__code__", run.__code__).co_filename):
                undo.callback(setattr, kind, "forward", vars(kind)["forward"])
                kind.forward = listening(kind, kind.forward)  # type: ignore[method-assign]
        run()
    return [
        _part(kind, args, at)
        for kind, args in reversed(calls.items())
        for at, each in enumerate(args)
        if isinstance(each, Tensor) and each.is_floating_point()
    ]


def _part(kind: Any, args: tuple[Any, ...], at: int) -> Part:
    def apply(given: Tensor) -> Tensor:
        with torch.random.fork_rng(devices=[]):
            return tensors_in(kind.apply(*args[:at], given.clone(), *args[at + 1 :]))[0]

    def tensor(values: Array) -> Tensor:
        return torch.tensor(values, device=args[at].device)

    def backward(incoming: Array) -> Array | None:
        given = args[at].detach().requires_grad_()
        with torch.enable_grad():
            (gradient,) = torch.autograd.grad(apply(given), given, tensor(incoming), allow_unused=True)
        return None if gradient is None else to_array(gradient)

    sites = to_sites([last_line(kind.backward.__code__)])
    return Part(
        kind.__name__, sites, to_array(args[at]), lambda values: to_array(apply(tensor(values))), backward, argument=at
    )
