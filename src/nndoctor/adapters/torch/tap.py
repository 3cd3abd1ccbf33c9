"""Seeing each torch function that the program calls, for as long as somebody listens."""

import sys
import threading
from collections.abc import Callable
from typing import Any

import torch
from torch import nn, overrides
from torch.utils._device import DeviceContext

from nndoctor.adapters.torch.relay import hide_relay, relayed
from nndoctor.recording.patches import RAISED

Listener = Callable[[Any, str, tuple[Any, ...], dict[str, Any], Any], bool | None]
"""Given an operation's function, name, arguments and result. It returns whether it wants to hear more."""

# The only ways in which a value leaves torch. Any other call that returns no tensor is of no interest.
ESCAPES = frozenset({"item", "tolist", "numpy", "__array__", "__float__"})
# In evaluation mode these take a fused path with other results, unless they notice a function mode.
FAST_PATHS = (nn.MultiheadAttention, nn.TransformerEncoderLayer, nn.TransformerEncoder)
_FAST_FORWARDS = frozenset(each.forward.__code__ for each in FAST_PATHS)


class Tap(overrides.TorchFunctionMode):
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._threads: set[int] = set()
        """Each thread has its own stack of modes."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if torch.compiler.is_compiling():
            return func(*args, **kwargs)
        caller = sys._getframe(1)
        if caller.f_code in _FAST_FORWARDS and not caller.f_locals["self"].training:
            # Reached through `forward` itself, with no module call to warn us. It has not yet looked for modes.
            self._leave_soon()
        call, call_args, call_kwargs = relayed(caller, func, args, kwargs)
        result = RAISED
        try:
            result = call(*call_args, **call_kwargs)
        except BaseException as error:
            hide_relay(error)
            raise
        finally:
            self._hear(func, args, kwargs, result)
        return result

    def _hear(self, func: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> None:
        name = getattr(func, "__name__", "call")
        if name == "__get__":
            if not isinstance(result, torch.Tensor):
                return
            name = getattr(getattr(func, "__self__", None), "__name__", name)
        elif isinstance(result, int | torch.Size):
            return
        with torch._C.DisableTorchFunction():
            if not self._listener(func, name, args, kwargs, result):
                self._leave_soon()

    def switch(self, on: bool) -> None:
        """Go beneath the program's own modes, whose blocks would pop us from the top. Never call it from a listener."""
        thread = threading.get_ident()
        if on == (thread in self._threads):
            return
        stack = [overrides._pop_mode() for _ in range(torch._C._len_torch_function_stack())][::-1]
        if on:
            self._threads.add(thread)
        elif self in stack:
            self._threads.discard(thread)
        stack = [mode for mode in stack if mode is not self]
        if on:
            # A default device insists on being the lowest.
            stack.insert(bool(stack) and isinstance(stack[0], DeviceContext), self)
        for mode in stack:
            overrides._push_mode(mode)

    def _leave_soon(self) -> None:
        """Torch takes a mode off its stack while that runs, and puts it back. So leave at the first call after."""

        def leave(*_: object) -> None:
            self.switch(False)
            if threading.get_ident() not in self._threads:
                sys.setprofile(None)

        if sys.getprofile() is None:
            sys.setprofile(leave)
