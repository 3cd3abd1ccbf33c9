"""Calling a torch function from a mode as if the program had called it."""

from collections.abc import Callable
from types import FrameType
from typing import Any

from torch import overrides

from nndoctor.recording.stand_ins import STAND_IN, stand_in

_DISPATCH = overrides.handle_torch_function.__code__


def relayed(
    caller: FrameType, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
    """The call to make. It goes through stand-ins for the callers' frames, so that warnings name the same lines."""
    frame: FrameType | None = caller
    depth = 1
    if caller.f_code is _DISPATCH and caller.f_back:
        kwargs = _with_dropped_arguments(caller.f_back, function, args, kwargs)
        frame, depth = caller.f_back.f_back, 3
    for _ in range(depth):
        if frame is None:
            break
        relay = stand_in(frame.f_code.co_filename, frame.f_lineno or 0, frame.f_globals)
        function, args, kwargs, frame = relay, (function, args, kwargs), {}, frame.f_back
    return function, args, kwargs


def _with_dropped_arguments(
    own: FrameType, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> dict[str, Any]:
    """Some functions do not pass every argument on to a mode. `l1_loss` would lose its `weight`."""
    code = own.f_code
    if code is not getattr(function, "__code__", None):
        return kwargs
    names = code.co_varnames[min(len(args), code.co_argcount) : code.co_argcount + code.co_kwonlyargcount]
    return {name: own.f_locals[name] for name in names if name not in kwargs} | kwargs


def hide_relay(error: BaseException) -> None:
    """Drop the mode's frame and the stand-ins from a traceback, before a bare `raise`."""
    traceback = error.__traceback__ and error.__traceback__.tb_next
    while traceback and traceback.tb_frame.f_code.co_name == STAND_IN:
        traceback = traceback.tb_next
    error.__traceback__ = traceback


def hide_dispatch(error: BaseException) -> None:
    """Drop the two frames by which a Python function handed itself to the mode, once they have unwound."""
    entry = error.__traceback__
    while entry and (own := entry.tb_next):
        dispatch = own.tb_next
        again = dispatch and dispatch.tb_next
        if (
            dispatch
            and again
            and dispatch.tb_frame.f_code is _DISPATCH
            and again.tb_frame.f_code is own.tb_frame.f_code
        ):
            entry.tb_next = again
        entry = entry.tb_next
